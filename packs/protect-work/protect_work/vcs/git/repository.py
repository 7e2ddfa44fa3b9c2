"""A git checkout: its status, and what its index holds."""

from __future__ import annotations

import os

from hookpack.runtime import _git, _status, process
from protect_work.content import EDITED, IGNORED, NEW, NOTHING, STAGED, SUBMODULE, TRACKED
from protect_work.disk import Entry
from protect_work.places import is_within, private_folder
from protect_work.vcs.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from protect_work.content import Content, Contents
    from protect_work.disk import Disk
    from protect_work.vcs.git.refs import Refs
    from protect_work.vcs.git.stash import Stash

_STATUS_OF_FILES = "--literal-pathspecs status --porcelain -z --no-renames -uall --ignored --"


class Repository(Checkout):
    program = "git"
    advice = "run `git stash -u`, or commit it"

    def __init__(self, marker: str, disk: Disk) -> None:
        super().__init__(marker, disk)
        self.index: dict[str, Contents] = {}
        self.added: set[str] = set()  # In the index, and not in HEAD.
        self.removed: set[str] = set()  # The other way round.
        self.unmerged: set[str] = set()
        self.has_deletions = False
        self.first_held: dict[str, Contents] = {}  # By each tracked file, before the command.
        self.stashes: list[Stash] = []  # Newest first. Those from before the command come last.
        self.knows_old_stashes = False
        self.new_settings: list[str] = []  # As NAME=VALUE, stored by the command.
        self.known_refs: Refs | None = None

    def output(self, *words: str, must_work: bool = False) -> bytes | None:
        return self.ask(lambda left: _git.query(self.top, *words, timeout=left), must_work)

    def query(self, *words: str, must_work: bool = False) -> str | None:
        output = self.output(*words, must_work=must_work)
        return None if output is None else process.decode(output)

    def paths_from(self, *words: str) -> list[str]:
        return [self.path(name) for name in (self.query(*words) or "").split("\0") if name]

    @property
    def refs(self) -> Refs:
        if self.known_refs is None:
            from protect_work.vcs.git.refs import Refs

            self.known_refs = Refs(self)
        return self.known_refs

    def read_status(self) -> None:
        self._read_rows(self.ask(lambda left: _git.status(self.top, left), must_work=True))
        if (self.index or self.unmerged) and (head := self.merge_head):
            from protect_work.vcs.git.merging import untouched_since_merge

            whole = {path for path in self.index if self.first_held.get(path) == self.index[path]}
            for path in untouched_since_merge(self, head, whole | self.unmerged):
                self.disk.saved.update(self.first_held.get(path, ()))

    def read_files(self, files: list[str]) -> bool:
        if self.merge_head or any(is_within(path, self.marker) for path in files):
            return False
        output = self.output(*_STATUS_OF_FILES.split(), *map(self.name, files))
        self._read_rows(output)
        return output is not None

    def _read_rows(self, status: bytes | None) -> None:
        for code, name in _status.git_rows(process.decode(status or b"")):
            path = self.path(name)
            inner = self.disk.checkouts.get(path)
            if (inner and inner.is_loaded) or path in self.disk.files_read:
                continue
            if code in ("??", "!!"):
                self.disk.add(path, NEW if code == "??" else IGNORED)
            elif os.path.isdir(path) and os.path.lexists(os.path.join(path, ".git")):
                self.disk.add(path, SUBMODULE)
            else:
                self._read_tracked(path, code)

    @property
    def merge_head(self) -> str:
        return self.own_file("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD")

    def own_file(self, *names: str) -> str:
        """The first of these that the checkout's own part of `.git` has; empty if none."""
        files = (os.path.join(private_folder(self.marker), name) for name in names)
        return next(filter(os.path.exists, files), "")

    def _read_tracked(self, path: str, code: str) -> None:
        if "U" in code or code in ("AA", "DD"):
            self.unmerged.add(path)
            self.advice = "copy the resolved files elsewhere, or finish the merge"
            code = " M"
        staged = edited = NOTHING
        if code[0] in "AMT":
            self.index[path] = staged = frozenset([(STAGED, path)])
        if code[1] in "AMT":
            edited = frozenset([(EDITED, path)])
        if "A" in code:
            self.added.add(path)
        self.has_deletions |= "D" in code
        if code[0] == "D":
            self.removed.add(path)
        elif code[1] != "D":
            # A later edit is taken to build on the staged one.
            self.disk.put(path, Entry(TRACKED, staged | edited))
            self.first_held[path] = staged | edited

    def committed(self, path: str) -> bytes | None:
        return self.output("cat-file", "--filters", f"HEAD:{self.name(path)}")

    def merged(self, path: str) -> bytes | None:
        if not self.merge_head:
            return None
        return self.output("cat-file", "--filters", f"AUTO_MERGE:{self.name(path)}")

    def staged(self, path: str) -> bytes | None:
        return self.output("cat-file", "--filters", f":{self.name(path)}")

    @property
    def may_lose_commits(self) -> bool:
        return bool(self.known_refs and self.known_refs.dropped)

    def lost_commits(self) -> Iterator[tuple[str, list[str]]]:
        if self.may_lose_commits:
            self.disk.catch_up()
            yield from self.refs.lost_commits()

    def stored(self) -> Iterator[Content]:
        for contents in self.index.values():
            yield from contents
        for stash in self.stashes:
            yield from stash.contents()

    def status_of(self, path: str) -> str:
        entry = self.disk.entries.get(path)
        return entry.status if entry else TRACKED

    def stage(self, path: str) -> None:
        entry = self.disk.entries.get(path)
        self.unstage(path)
        if entry:
            if entry.status != TRACKED and path not in self.removed:
                self.added.add(path)
            self.removed.discard(path)
            entry.status = TRACKED
            self.index[path] = entry.holds

    def unstage(self, path: str, by_name: bool = False) -> None:
        self.disk.drop(self.index.pop(path, NOTHING), by_name)

    def reset_index(self, path: str, by_name: bool = False) -> None:
        """Make the index agree with HEAD about one file."""
        self.unstage(path, by_name)
        entry = self.disk.entries.get(path)
        if entry and path in self.added:
            entry.status = NEW
        elif entry and path in self.removed:
            entry.status = TRACKED
        self.added.discard(path)
        self.removed.discard(path)

    def check_out(self, path: str, by_name: bool = False) -> None:
        """Overwrite a working file with the index's."""
        self.disk.take(path, by_name)
        if path in self.index:
            self.disk.put(path, Entry(TRACKED, self.index[path]))
