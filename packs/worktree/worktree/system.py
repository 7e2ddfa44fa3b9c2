"""What the pack needs of a version-control system. Each module in `systems` has a `SYSTEM`.

Every method raises PackError when it cannot do, or cannot prove, what it is asked.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Tree:
    """What a system knows of a worktree's record.

    name     as the client asked for it; any text
    slug     unique, and safe in a file, branch or client name: [A-Za-z0-9._-], a letter first
    path     its root: absolute and real
    source   the root of the working copy that it is made from
    paths    the folders of the source to take, with forward slashes; none means all
    data     the system's own JSON values. Call `save` before making anything outside `path`, so
             that `release` finds it after a kill. It starts with `started_in`: the source, or
             the tree of ours in which this one was asked for. `record_format` has the types,
             and `filled_at` the disk's time, in nanoseconds, once `create` has returned
    caveats  what `create` could not do, as clauses for the next session to read
    """

    name: str
    slug: str
    path: str
    source: str
    paths: list[str]
    data: dict[str, Any]
    caveats: list[str]

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)

    def save(self) -> None:
        raise NotImplementedError


class Status:
    """How a tree differs from a clean copy. Paths are relative, with forward slashes.

    changed  versioned files with edits, or scheduled for any change
    unknown  unversioned files and folders that no rule ignores
    ignored  ignored files and folders
    other    phrases on work that is no file: "2 commits that exist nowhere else", locks, shelves
    working_copies  externals and submodules, whose own state this status covers
    """

    def __init__(self) -> None:
        self.changed: list[str] = []
        self.unknown: list[str] = []
        self.ignored: list[str] = []
        self.other: list[str] = []
        self.working_copies: list[str] = []


class System:
    marker = ""  # The system's own entry at the top of a working copy.
    trusts_times = True  # Its status takes a file of the same size and time for unchanged.

    def find_root(self, cwd: str) -> str | None:
        """The root of the working copy that holds `cwd`; None if it is in none of this system."""
        raise NotImplementedError

    def size(self, tree: Tree) -> int | None:
        """The bytes that `create` would write, if that is cheap to learn."""
        return None

    def create(self, tree: Tree) -> None:
        """Make a clean, editable copy at the source's revision. `tree.path` is an empty folder."""
        raise NotImplementedError

    def status(self, tree: Tree) -> Status:
        """Changes nothing. Leaves out files that `create` itself added and that are unchanged."""
        raise NotImplementedError

    def keep(self, tree: Tree) -> str:
        """Before the folder goes to the trash: shelve or commit. Says where, or "" for nothing."""
        return ""

    def release(self, tree: Tree) -> None:
        """Drop what `create` made outside `tree.path`, unless it holds kept work.

        Called once the folder is gone for good, and after a failed or killed `create`.
        """

    def moved(self, tree: Tree, folder: str) -> None:
        """The tree's folder is now at `folder`: in the trash, or back at `tree.path`."""

    def reconnect(self, tree: Tree, source: str, folder: str) -> bool:
        """Whether `source` is the tree's own under a new name. If so, tie `folder` to it."""
        return False

    def included(self, tree: Tree) -> list[str] | None:
        """The source's unversioned files to copy in, if the system has its own rule."""
        return None


def size_of(top: str, listing: str) -> int:
    """Of the files in a listing, where each name ends in NUL."""
    files = (os.path.join(top, name) for name in listing.split("\0")[:-1])
    return sum(os.lstat(file).st_size for file in files if os.path.lexists(file))
