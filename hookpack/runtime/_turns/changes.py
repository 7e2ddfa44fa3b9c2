"""The files that a turn changed, and what they held at its start."""

from __future__ import annotations

import os

from hookpack.runtime import state
from hookpack.runtime._turns import calls, snapshot
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._turns.authors import Activity
    from hookpack.runtime._turns.originals import Originals
    from hookpack.runtime._turns.turn import Turn

FORMAT = 1
MAX_RENAMES = 200
_UNSEEN = "unseen"


class Start:
    """The working copy when the turn began. `tree` is None if it was entered only later."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.path = f"{turn.folder}/start-{state.file_name(repr((turn.root, turn.agent)))}"
        record = state.read_record(self.path, FORMAT)
        self.earlier = snapshot.Snapshot(*record["tree"]) if record else None
        self.tree = self.earlier if record.get("began") == turn.began else None
        self.places: dict[str, list[int]] = record.get("places", {})
        # Files that a check was seen to write.
        self.outputs: list[str] = record.get("outputs", [])

    def originals(self) -> Originals:
        from hookpack.runtime._turns.originals import Originals

        return Originals(self.turn.root, self.path + ".content", self.places)

    def record(self) -> None:
        self.tree = snapshot.take(self.turn.root, self.earlier)
        if self.places or self.tree.files:
            originals = self.originals()
            originals.keep(self.tree.files, self.turn.event.pack.project)
            self.places = originals.places
        self.save(self.tree)

    def save(self, tree: snapshot.Snapshot) -> None:
        fields = {"began": self.turn.began, "places": self.places, "outputs": self.outputs}
        state.write_record(
            self.path, FORMAT, {**fields, "tree": [tree.head, tree.files, tree.known]}
        )


class Changes:
    """`paths` are this turn's own changes, sorted and relative to `root`, deletions included.

    `contents` has a content id for each path that differs from the start, whoever changed it.
    """

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.root = turn.root
        self._start = Start(turn)
        self.now = self._look()
        self.base = self._start.tree or snapshot.as_of(self.root, self.now, turn.began)
        if not self._start.tree:
            self._start.save(self.base)
        self.contents: dict[str, str] = {}
        self._start_ids: dict[str, str] = {}
        self._originals: dict[str, bytes | None] = {}
        self._deleted: dict[str, set[bytes]] | None = None
        self.paths: list[str] = []
        if (self.base.head, self.base.files) != (self.now.head, self.now.files):
            self._compare()

    def is_new(self, path: str) -> bool:
        return self._start_ids[path] == snapshot.ABSENT

    def was_executable(self, path: str) -> bool:
        return self._start_ids[path].endswith(snapshot.EXECUTABLE)

    def original(self, path: str) -> bytes | None:
        """What one of `paths` held at the start: nothing if it is new, None if that is unknown.

        After a change of branch, it is what that branch held.
        """
        if self.is_new(path):
            return b""
        if path not in self._originals:
            self._originals[path] = self._start.originals().read(path, self._start_ids[path])
        return self._originals[path]

    def former_name(self, path: str) -> str | None:
        """The deleted file that a new one was most likely moved from: over half its lines are."""
        lines = set(read_start(f"{self.root}/{path}", snapshot.MAX_HASHED_FILE).splitlines())
        if self._deleted is None:
            gone = [name for name in self.paths if not os.path.lexists(f"{self.root}/{name}")]
            self._deleted = {
                name: set((self.original(name) or b"").splitlines()) for name in gone[:MAX_RENAMES]
            }
        shares = [(len(lines & old) / (len(old) or 1), name) for name, old in self._deleted.items()]
        share, name = max(shares, default=(0, ""))
        return name if share > 0.5 and self.is_new(path) else None

    def open_conflict(self) -> str | None:
        """A file that still has a merge's markers. Which side to keep may be the user's choice."""
        for path in self.now.unmerged:
            if b"\n>>>>>>> " in read_start(f"{self.root}/{path}", snapshot.MAX_HASHED_FILE):
                return path
        return None

    def outputs(self) -> set[str]:
        return set(self._start.outputs) - set(self.paths)

    def disown_outputs(self) -> list[str]:
        """Call after running a check in the tree: what it wrote is not the agent's change.

        Returns those files that were not there before it.
        """
        from hookpack.runtime._turns.authors import is_source

        before, self.now = self.now, self._look()
        written = {
            path
            for path, content in self.now.files.items()
            if before.files.get(path) != content and path not in self._start_ids
        }
        if outputs := {path for path in written if not is_source(path)} - {*self._start.outputs}:
            self._start.outputs += sorted(outputs)
            self._start.save(self.base)
        return sorted(
            path
            for path in written - before.files.keys()
            if self.now.committed.get(path) == snapshot.ABSENT
        )

    def _look(self) -> snapshot.Snapshot:
        if snapshot.is_git(self.root):
            return snapshot.take(self.root, self._start.earlier)
        # An edited file may lie beyond the bounded walk.
        ours = self.activity(self.turn.began)
        return snapshot.take(self.root, self._start.earlier, [*ours.edited, *ours.named])

    def activity(self, since: float) -> Activity:
        """What the calls of this turn's agent have done."""
        from hookpack.runtime._turns.authors import Activity

        journal = calls.journal_path(self.turn.event.session_id)
        return Activity([journal], self.root, since, self.turn.agent)

    def _compare(self) -> None:
        from hookpack.runtime._turns import authors
        from hookpack.runtime._turns.differences import Differences

        turn, ours = self.turn, self.activity(self.turn.began)
        found = Differences(self.root, self.base, self.now, turn.began)
        outputs = set(self._start.outputs) - ours.edited
        self.contents = {path: name for path, name in found.contents.items() if path not in outputs}
        others = authors.other_journals(turn.event.session_id, turn.began)
        theirs = authors.Activity(others, self.root, turn.began)
        is_complete = turn.sees_every_call()
        self._start_ids = {
            path: name
            for path, name in found.written.items()
            if path not in outputs and authors.is_ours(self.root, path, ours, theirs, is_complete)
        }
        if not snapshot.is_git(self.root):
            from hookpack.runtime._turns.updates import brought

            if by_commands := self._start_ids.keys() - ours.edited:
                for path in brought(self.root, by_commands, turn.began):
                    del self._start_ids[path]
            walked = set(snapshot.walk(self.root))
            beyond = [path for path in self.now.files if path not in walked]
            self._start_ids.update({path: _UNSEEN for path in beyond if path in self._start_ids})
        self.paths = list(self._start_ids)
