"""A form is answered from the options, and a harmless reply passes."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook

OPTIONS = {"elicitation-policy.servers": {"demo": {"environment": "staging"}}}


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("elicitation-policy", options=OPTIONS)
    form, reply = box.payload("Elicitation"), box.payload("ElicitationResult")
    yield installed_hook("Elicitation", box, form, at_most=1.6, worked=lambda out: "staging" in out)
    yield installed_hook("ElicitationResult", box, reply, at_most=1.6)
    box = new_box()
    box.install("elicitation-policy")
    call = box.payload("PostToolUse", tool_name="mcp__demo__ask")
    yield installed_hook("PostToolUse, with no notice waiting", box, call, at_most=1.6)
    call = box.payload("PostToolUse", tool_name="mcp__demo__ask", tool_response="A line.\n" * 5000)
    yield installed_hook("the same, a result of 40 kB", box, call, at_most=1.6)
    call = box.payload("PostToolUseFailure", tool_name="mcp__demo__ask")
    yield installed_hook("PostToolUseFailure", box, call, at_most=1.6)
