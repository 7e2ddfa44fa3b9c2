"""One turn of one agent in one working copy: what it changed, and how often it was sent back.

A pack gives `begin` UserPromptSubmit, gives `calls.note` PostToolUse and PostToolUseFailure, and
asks for `current` at a Stop. However many packs do so, the work is done once for an event.
"""

from __future__ import annotations

import os
import time

from hookpack.runtime import state
from hookpack.runtime._turns import calls
from hookpack.runtime.paths import work_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._turns.changes import Changes
    from hookpack.runtime.event import Event

FORMAT = 1
_MAX_JOURNAL = 1 << 20
_TRANSCRIPT_TAIL = 32 << 10
_current: Turn | None = None


class Turn:
    """`began` is 0 if the start was not seen. While `is_open`, a prompt only adds to the turn."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.root = work_root(event.cwd, event.pack.project)
        self.folder = state.session_dir(event.session_id, calls.FOLDER)
        is_subagent = event.name.startswith("Subagent")
        agent = (event.data.get("agent_id") or "subagent") if is_subagent else ""
        self.agent = agent and state.file_name(agent)
        self._path = f"{self.folder}/turn-{self.agent}"
        record = state.read_record(self._path, FORMAT)
        self.began: float = record.get("began", 0)
        self.is_open: bool = record.get("is_open", False)
        # The sizes of the journal and the transcript when the turn began.
        self._marks: list[int] = record.get("marks", [0, 0])
        self._budgets: dict[str, int] = record.get("budgets", {})
        self._budget = str(event.data.get("task_id") or "stop")
        # How often the agent was sent back before this event.
        self.blocks = self._budgets.get(self._budget, 0)
        self._changes: Changes | None = None
        self._waiting_for: list[str] | None = None

    def changes(self) -> Changes | None:
        """None if the turn changed nothing, or is only planning."""
        if self.event.data.get("permission_mode") == "plan":
            return None
        if self.sees_every_call() and self._sizes()[0] == self._marks[0]:
            return None
        if self._changes is None:
            from hookpack.runtime._turns.changes import Changes

            self._changes = Changes(self)
        return self._changes if self._changes.paths else None

    def waiting_for(self) -> list[str]:
        """Background work that will end. If there is any, say so and leave it to the next Stop."""
        if self._waiting_for is None:
            self._waiting_for = []
            if self.event.name == "Stop" and self.event.data.get("background_tasks"):
                from hookpack.runtime._turns.background import worth_waiting_for

                self._waiting_for = worth_waiting_for(self.event)
            if self._waiting_for:
                self._save(is_open=True)
        return self._waiting_for

    def spend_block(self) -> None:
        """Call when blocking. All the packs that block at one event spend one block together."""
        self._budgets[self._budget] = self.blocks + 1
        self._save(is_open=True)

    def sees_every_call(self) -> bool:
        """A transcript that grows shows a client that reports its calls, as the journal needs."""
        return bool(self.began) and self._sizes()[1] > self._marks[1]

    def _sizes(self) -> list[int]:
        files = calls.journal_path(self.event.session_id), self.event.data.get("transcript_path")
        return [os.stat(path).st_size if path and os.access(path, os.F_OK) else 0 for path in files]

    def _start(self) -> None:
        from hookpack.runtime._turns.changes import Start

        if not self.agent and self._sizes()[0] > _MAX_JOURNAL:
            os.unlink(calls.journal_path(self.event.session_id))
        self.began, self._marks, self._budgets = time.time(), self._sizes(), {}
        Start(self).record()

    def _save(self, is_open: bool) -> None:
        self.is_open = is_open
        fields = {"began": self.began, "marks": self._marks, "budgets": self._budgets}
        state.write_record(self._path, FORMAT, {**fields, "is_open": is_open})


def current(event: Event) -> Turn:
    """At a Stop this closes the turn, unless a pack then blocks or waits."""
    global _current
    if _current is None or _current.event.data != event.data:
        _current = Turn(event)
        if _current.is_open and event.name in ("Stop", "SubagentStop"):
            _current._save(is_open=False)
    return _current


def begin(event: Event) -> None:
    """The hook for UserPromptSubmit and SubagentStart."""
    if _current is not None and _current.event.data == event.data:
        return
    turn = current(event)
    if not turn.began or _is_from_user(event):
        if turn.is_open and not _was_interrupted(event):
            turn._budgets = {}  # A queued prompt: the work so far is still to be checked.
        else:
            turn._start()
    turn._save(is_open=True)


def _is_from_user(event: Event) -> bool:
    """Only such a prompt starts a turn or renews the budget. A task's notice does neither."""
    return not str(event.data.get("prompt")).startswith("<task-notification>")


def _was_interrupted(event: Event) -> bool:
    """Whether the user cut the last turn short, which ends it with no Stop."""
    try:
        with open(event.data.get("transcript_path") or "", "rb") as file:
            file.seek(max(0, file.seek(0, 2) - _TRANSCRIPT_TAIL))
            tail = file.read()
    except OSError:
        return False
    return tail.rfind(b'"[Request interrupted by user') > tail.rfind(b'"type":"assistant"')
