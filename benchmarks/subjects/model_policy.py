"""A switch that the rules allow, and the guidance after it."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook

OPTIONS = {"model-policy.deny": ["opus", "[1m]"], "model-policy.guidance": {"sonnet": "Be brief."}}


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("model-policy", options=OPTIONS)
    before, after = box.payload("PreModelSwitch"), box.payload("PostModelSwitch")
    yield installed_hook("PreModelSwitch", box, before, at_most=1.6)
    yield installed_hook(
        "PostModelSwitch", box, after, at_most=1.6, worked=lambda out: "Be brief." in out
    )
    box = new_box()
    box.install("model-policy", options={"model-policy.deny": [f"model-{n}" for n in range(20)]})
    yield installed_hook("ten times the rules", box, box.payload("PreModelSwitch"), at_most=1.6)
