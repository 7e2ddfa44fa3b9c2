"""Follow a turn, and see at its end whether anything needs testing."""

from __future__ import annotations

from hookpack.runtime._turns import calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply

_TEST_WORDS = ("pytest", "rspec", "ctest", " test", " unit", "make check", "just check")


def on_prompt(event: Event) -> None:
    from hookpack.runtime._turns import turn

    turn.begin(event)


def on_subagent_start(event: Event) -> None:
    if event.pack.options["subagents"]:
        on_prompt(event)


def after_call(event: Event) -> None:
    calls.note(event)
    if event.tool_name == "Bash" and _may_run_tests(event):
        from test_gate import own_runs

        own_runs.note(event)


def _may_run_tests(event: Event) -> bool:
    command, options = str(event.tool_input.get("command")), event.pack.options
    configured = (options["command"], *options["commands"].values())
    if any(each and str(each) in command for each in configured):
        return True
    # Only a command on its own is credited, so the others are spared the import.
    has_set_up = command.startswith(("cd ", "cmake --build "))
    alone = command.rpartition(" && ")[2] if has_set_up else command
    is_alone = not any(sign in alone for sign in ("&&", ";", "| head", "| grep"))
    return is_alone and any(word in alone for word in _TEST_WORDS) and not calls.only_reads(alone)


def on_stop(event: Event) -> Reply | None:
    from hookpack.runtime._turns import turn

    changes = turn.current(event).changes()
    if not changes:
        return None
    from test_gate.gate import Gate

    return Gate(event, changes).decide()


def on_subagent_stop(event: Event) -> Reply | None:
    # A compaction ends as a subagent with no type.
    is_wanted = event.pack.options["subagents"] and event.data.get("agent_type")
    return on_stop(event) if is_wanted else None


def on_task_completed(event: Event) -> Reply | None:
    return on_stop(event) if event.pack.options["tasks"] else None


HOOKS = {
    "UserPromptSubmit": on_prompt,
    "PostToolUse": after_call,
    "PostToolUseFailure": calls.note,
    "Stop": on_stop,
    "SubagentStart": on_subagent_start,
    "SubagentStop": on_subagent_stop,
    "TaskCompleted": on_task_completed,
}
