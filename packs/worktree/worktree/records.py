"""What the pack has made: one file for each tree, under HOME, where no project can forge it."""

from __future__ import annotations

import os
import time

from hookpack.runtime._locks import locked
from hookpack.runtime.fastjson import dumps, loads
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.paths import relative
from hookpack.runtime.state import file_name, state_dir, state_path
from worktree.record_format import FORMAT, current_fields
from worktree.system import Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 256 << 20
OUTPUT_DAYS = 30
CREATING, READY, MOVING, TRASHED, DELETING = "creating", "ready", "moving", "trashed", "deleting"
# Flags: why a later session start should look at a record.
NOTICE, CAVEATS, SUBAGENT, EXPIRY = "notice", "caveats", "agent", "expiry"


class Record(Tree):
    """`slug` names the file. The other fields, besides those of `Tree`:

    project     the folder in the source whose log tells of this tree
    system      the module in `systems`
    placed      fingerprints of the files that were copied in
    owner       who uses the tree (see `owners`); while it is being made, the hook itself
    note        what work it holds and where that went
    changed     when the state last changed
    expiring    in the trash: the names that are deleted after OUTPUT_DAYS
    has_work    in the trash: whether anything else must stay then
    trashed_ns  in the trash: what is newer than this was written there
    """

    project: str
    system: str
    state: str
    placed: dict[str, str]
    owner: dict[str, Any]
    note: str
    changed: float
    expiring: list[str]
    has_work: bool
    trashed_ns: int

    @property
    def root(self) -> str:
        return os.path.dirname(self.path)

    @property
    def trash(self) -> str:
        return os.path.join(self.root, ".trash", self.slug)

    @property
    def holds_path(self) -> bool:
        return self.state in (CREATING, READY)

    @property
    def has_lost_source(self) -> bool:
        return not os.path.isdir(self.source)

    @property
    def is_due(self) -> bool:
        return self.state == TRASHED and bool(self.expiring) and time.time() > self._expires

    @property
    def _expires(self) -> float:
        return self.changed + OUTPUT_DAYS * 86400

    def is_within_reach(self) -> bool:
        """If all of it is gone, it was probably renamed or is on a disk that is not mounted."""
        return os.path.isdir(self.root) or not self.has_lost_source

    def summary(self) -> str:
        """The note, and what will expire."""
        if not self.expiring:
            return self.note
        from worktree.contents import first_few

        day = time.strftime("%Y-%m-%d", time.localtime(self._expires))
        names = ", ".join(first_few(self.expiring))
        return (
            f"{self.note} What is ignored and looks like build output is kept for {OUTPUT_DAYS} "
            f"days, until {day}: {names}."
        ).lstrip()

    def log(self, session: str, event: str, action: str, reason: str) -> None:
        """Not `event.log`: a removal runs with the tree itself as the project."""
        from hookpack.runtime import _log

        _log.record(self.project, session, "worktree", event, action, f"{self.name}: {reason}")

    def log_outcome(self, session: str, event: str) -> None:
        action = {TRASHED: "trashed", DELETING: "deleted"}.get(self.state, "kept")
        self.log(session, event, action, self.summary() or self.path)

    def concerns(self, folder: str) -> bool:
        """Whether someone in `folder` is working on the same project."""
        return any(relative(folder, top) is not None for top in (self.source, self.root))

    def enter(self, state: str) -> None:
        self.state, self.changed = state, time.time()
        self.save()

    def save(self) -> None:
        state_dir("worktrees", "records")
        write_atomically(_file(self.slug), dumps({**vars(self), "format": FORMAT}).encode(), 0o600)

    def forget(self) -> None:
        for flag in (NOTICE, CAVEATS, SUBAGENT, EXPIRY):
            self.unflag(flag)
        os.unlink(_file(self.slug))

    def flag(self, flag: str) -> None:
        """Have a later session start look at this record."""
        open(os.path.join(state_dir("worktrees", "pending"), f"{self.slug}.{flag}"), "w").close()

    def unflag(self, flag: str) -> bool:
        """True for the one process that took the flag down."""
        try:
            os.unlink(state_path("worktrees", "pending", f"{self.slug}.{flag}"))
        except FileNotFoundError:
            return False
        return True


def lock(name: str) -> locked:
    """Held for every change to a tree of this name. Names that differ in case may share a path."""
    from worktree.places import is_windows_device

    key = f"\0{name}" if is_windows_device(name) else name
    return locked(os.path.join(state_dir("worktrees", "locks"), file_name(key.casefold())))


def roots_lock() -> locked:
    """Held briefly, to claim a path in a root or to take an empty root away."""
    return lock("\0roots")


def read(slug: str) -> Record | None:
    """None if it is missing, damaged or of another format: such a tree is never touched."""
    try:
        fields = current_fields(loads(read_start(_file(slug), MAX_BYTES)), slug)
    except (ValueError, RecursionError):
        return None
    if fields is None:
        return None
    record = Record(**fields)
    if record.state == MOVING:  # A rename either happened or did not.
        record.state = TRASHED if os.path.lexists(record.trash) else READY
    return record


def read_all() -> list[Record]:
    """Oldest first."""
    return sorted(filter(None, map(read, _slugs())), key=lambda record: record.changed)


def unreadable_files() -> list[str]:
    return [_file(slug) for slug in sorted(_slugs()) if read(slug) is None]


def at(path: str) -> Record | None:
    return next((each for each in read_all() if each.holds_path and each.path == path), None)


def _slugs() -> list[str]:
    folder = state_path("worktrees", "records")
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [name.removesuffix(".json") for name in names if name.endswith(".json")]


def _file(slug: str) -> str:
    return state_path("worktrees", "records", f"{slug}.json")
