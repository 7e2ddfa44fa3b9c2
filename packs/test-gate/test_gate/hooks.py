"""Note where a turn starts, and see at its end whether anything needs testing."""

from __future__ import annotations

import os
import time

from hookpack.runtime.paths import relative, work_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply

_TRANSCRIPT_TAIL = 32 << 10
_FINISHED = ("completed", "failed", "killed", "stopped", "cancelled")


def on_prompt(event: Event) -> None:
    _begin(event, "")


def on_subagent_start(event: Event) -> None:
    if event.pack.options["subagents"]:
        _begin(event, event.data.get("agent_id") or "subagent")


def _begin(event: Event, agent: str) -> None:
    from test_gate.ledger import Ledger, write_record

    ledger = Ledger(event, agent)
    current = ledger.base is not None and ledger.turn == ledger.turn_began()
    if current and (event.data.get("prompt") or "").startswith("<task-notification>"):
        ledger.open = True  # What the background task wrote belongs to the turn that began it.
    elif current and ledger.open and not _was_interrupted(event):
        ledger.blocks = {}  # A queued prompt: the work so far is still to be tested.
    else:
        ledger.turn = time.time()
        write_record(ledger.clock, began=ledger.turn)
        ledger.base, ledger.open, ledger.blocks = ledger.look(), True, {}
    ledger.save()


def _was_interrupted(event: Event) -> bool:
    """Whether the user cut the last turn short, which ends it with no Stop."""
    try:
        with open(event.data.get("transcript_path") or "", "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _TRANSCRIPT_TAIL))
            tail = file.read()
    except OSError:
        return False
    return tail.rfind(b'"[Request interrupted by user') > tail.rfind(b'"type":"assistant"')


def after_edit(event: Event) -> None:
    """Outside git, remember the file: it may lie beyond the bounded walk."""
    root = work_root(event.cwd, event.pack.project)
    name = event.tool_input.get("file_path") or event.tool_input.get("notebook_path")
    if os.access(f"{root}/.git", os.F_OK) or not isinstance(name, str):
        return
    if path := relative(event.path(name), root):
        from test_gate.ledger import Ledger

        with open(Ledger(event).file("edits"), "ab") as file:
            file.write(path.encode("utf-8", "surrogateescape") + b"\0")


def on_stop(event: Event) -> Reply | None:
    tasks = event.data.get("background_tasks") or []
    if any(task.get("status") not in _FINISHED for task in tasks):
        return None  # The turn stays open, to be tested at the Stop after they end.
    return _check(event, "", "stop")


def on_subagent_stop(event: Event) -> Reply | None:
    # A compaction ends as a subagent with no type.
    if not event.pack.options["subagents"] or not event.data.get("agent_type"):
        return None
    return _check(event, event.data.get("agent_id") or "subagent", "stop")


def on_task_completed(event: Event) -> Reply | None:
    if not event.pack.options["tasks"]:
        return None
    return _check(event, "", f"task {event.data.get('task_id')}")


def _check(event: Event, agent: str, budget: str) -> Reply | None:
    from test_gate.ledger import Ledger

    ledger = Ledger(event, agent)
    if event.data.get("permission_mode") == "plan":
        ledger.open = False
        ledger.save()
        return None
    now = ledger.look()
    reply = None
    if changes := ledger.changes(now):
        from test_gate.gate import Gate

        gate = Gate(event, ledger, now, changes)
        reply, now = gate.decide(budget), gate.now
    if event.name == "TaskCompleted" or (reply and reply.block):
        ledger.save()
    else:
        ledger.settle(now)
    return reply


HOOKS = {
    "UserPromptSubmit": on_prompt,
    "PostToolUse": after_edit,
    "Stop": on_stop,
    "SubagentStart": on_subagent_start,
    "SubagentStop": on_subagent_stop,
    "TaskCompleted": on_task_completed,
}
