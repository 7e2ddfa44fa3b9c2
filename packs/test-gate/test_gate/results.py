"""What each command gave on each content in this session. Names are kept, and no output."""

from __future__ import annotations

from hookpack.runtime import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._turns.changes import Changes
    from hookpack.runtime.event import Event
    from test_gate.job import Job
    from test_gate.relevance import Relevance

FORMAT = 4
MAX_KEPT = 20


class Result:
    """`failures` has a digest of how each test failed. With none and no pass, it could not run."""

    def __init__(
        self,
        failures: dict[str, str],
        new: list[str],
        passed: bool = False,
        stopped_early: bool = False,
        doubt: str = "",
    ) -> None:
        self.failures = failures
        self.new = new
        self.passed = passed
        self.stopped_early = stopped_early
        self.doubt = doubt  # Why the failures could not be compared with the turn's start.


class Results:
    def __init__(self, event: Event, changes: Changes, relevance: Relevance) -> None:
        self.folder = event.session_dir()
        self.changes = changes
        self.relevance = relevance

    def for_this_tree(self, job: Job) -> Result | None:
        """A failure from another turn is left out: what is new in it must be judged again."""
        for row in self._on(job, self._tree_keys()):
            if not row["result"]["failures"] or row["turn"] == self.changes.turn.began:
                return Result(**row["result"])
        return None

    def for_the_start(self, job: Job) -> Result | None:
        """Nothing if a change of branch or another's edit has made the start another one."""
        if self.relevance.relevant(self.changes.contents.keys() - self.changes.paths):
            return None
        rows = self._on(job, [self._key(self.changes.base.head, self.changes.base.files)])
        return Result(**rows[0]["result"]) if rows else None

    def last_before_this_turn(self, job: Job) -> dict[str, str]:
        rows = [row for row in self._rows(job) if row["turn"] < self.changes.turn.began]
        return dict(rows[0]["result"]["failures"]) if rows else {}

    def add(self, job: Job, result: Result) -> None:
        row = {"trees": self._tree_keys(), "turn": self.changes.turn.began, "result": vars(result)}
        state.write_record(self._path(job), FORMAT, {"rows": [row, *self._rows(job)][:MAX_KEPT]})

    def _tree_keys(self) -> list[str]:
        """The second survives a commit, since it is counted from the start of the turn."""
        base, now = self.changes.base, self.changes.now
        start = self._key(base.head, base.files)
        return [self._key(now.head, now.files), self._key(start, self.changes.contents)]

    def _key(self, origin: str, files: dict[str, str]) -> str:
        paths = self.relevance.relevant(files.keys() - self.changes.outputs())
        return state.file_name(repr((origin, [(path, files[path]) for path in paths])))

    def _on(self, job: Job, keys: list[str]) -> list[dict[str, Any]]:
        return [row for row in self._rows(job) if not set(keys).isdisjoint(row["trees"])]

    def _rows(self, job: Job) -> list[dict[str, Any]]:
        """Latest first."""
        return list(state.read_record(self._path(job), FORMAT).get("rows", []))

    def _path(self, job: Job) -> str:
        return f"{self.folder}/results-{state.file_name(job.label)}"
