"""What the working copies of all systems have in common."""

from __future__ import annotations

import os

from hookpack.runtime import paths, process
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN, Stream
from protect_work.content import HISTORY, NOTHING, TRACKED, Undecided
from protect_work.places import SCRATCH
from protect_work.watcher import Carried

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from hookpack.runtime._shell.programs.arguments import Arguments
    from hookpack.runtime.shell.model import Call
    from protect_work.content import Content, Contents
    from protect_work.disk import Disk
    from protect_work.watcher import Watcher


class Checkout:
    program = ""
    advice = ""  # How to save the work first.

    def __init__(self, marker: str, disk: Disk) -> None:
        self.marker = marker
        self.top = os.path.dirname(marker)
        self.disk = disk
        self.is_loaded = False

    def read_status(self) -> None:
        """Give the disk an entry for each file or folder that no commit holds."""
        raise NotImplementedError

    def read_files(self, files: list[str]) -> bool:
        """As `read_status`, for these alone. False if only the whole status can tell."""
        return False

    def committed(self, path: str) -> bytes | None:
        """A file's content as last committed, if that is known without a server."""
        return None

    def merged(self, path: str) -> bytes | None:
        """A file's content as an unfinished merge left it."""
        return None

    def staged(self, path: str) -> bytes | None:
        return None

    @property
    def may_lose_commits(self) -> bool:
        return False

    def lost_commits(self) -> Iterable[tuple[str, list[str]]]:
        """Each former branch, with the subjects of the commits that only it had."""
        return ()

    def stored(self) -> Iterable[Content]:
        """What the system holds outside the working files."""
        return ()

    def load(self) -> None:
        if not self.is_loaded:
            self.is_loaded = True
            for name in self.disk.below(self.top):  # As an outer repository saw them.
                entry = self.disk.entries[name]
                is_unmoved = all(origin == name for _, origin in entry.holds)
                if is_unmoved and name not in self.disk.files_read:
                    del self.disk.entries[name]
            if os.path.isdir(self.marker):
                self.disk.add(self.marker, HISTORY)
            self.read_status()
            self.disk.set_apart()

    def path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, name))

    def name(self, path: str) -> str:
        return paths.relative(path, self.top) or "."

    def follow(
        self, step: Callable[..., None], target: str, arguments: Arguments, saves: bool
    ) -> None:
        """Take one of this system's steps: at once, unless all it does is save work."""
        self.disk.later(self.load)
        self.disk.later(lambda: step(self, target, arguments))
        if not saves:
            self.disk.catch_up()

    def save_tracked(self, target: str) -> None:
        for path in self.disk.below(target):
            if self.disk.entries[path].status == TRACKED:
                self.disk.saved.update(self.disk.entries.pop(path).holds)

    def patch(self, targets: list[str]) -> Stream:
        """What `diff` prints, which holds the edits of the tracked files."""

        def edits() -> Contents:
            self.load()
            entries = [self.disk.entries[p] for target in targets for p in self.disk.below(target)]
            return NOTHING.union(*[entry.holds for entry in entries if entry.status == TRACKED])

        return Stream(marks=frozenset([Carried(edits)]))

    def listing(self, words: list[str], call: Call, watcher: Watcher) -> Stream | None:
        """What a harmless query prints, if a later step may take it for names."""
        if not watcher.is_read(call) or UNKNOWN in "".join(words):
            return None
        watcher.note_listing()
        return Stream(process.decode(self.output(*words) or b"").replace("\0", "\n"))

    def check_out(self, path: str, by_name: bool = False) -> None:
        """Undo the edits of a working file."""
        self.disk.take(path, by_name)

    def output(self, *words: str, must_work: bool = False) -> bytes | None:
        """What the system's program prints, or None if it fails and may."""
        raise NotImplementedError

    def ask(self, run: Callable[[float], process.Result], must_work: bool) -> bytes | None:
        """What a query prints, or None if it fails and may."""
        try:
            result = run(self.disk.time_left())
        except OSError as error:
            raise Undecided(f"{self.program} cannot be run ({error.strerror})") from None
        if result.timed_out:
            raise Undecided(f"{self.program} did not answer in time")
        if must_work and not result.ok:
            raise Undecided(f"{self.program} cannot read the working copy {self.top}")
        return result.stdout if result.ok else None


def working_copy(name: str, cwd: str, watcher: Watcher) -> tuple[Checkout | None, str]:
    """The path that an argument names, and its working copy unless that is a scratch one."""
    watcher.note_unknown(name)
    path = path_of("." if UNKNOWN in name else name, cwd)
    if UNKNOWN in path or "://" in name:
        return None, ""
    path = watcher.disk.places.resolve(path)
    if watcher.disk.places.area(path) == SCRATCH:
        return None, path
    return watcher.disk.checkout(path), path


def checkout_at(marker: str, disk: Disk) -> Checkout:
    if marker.endswith(".git"):
        from protect_work.vcs.git.repository import Repository

        return Repository(marker, disk)
    if marker.endswith(".hg"):
        from protect_work.vcs.mercurial import Clone

        return Clone(marker, disk)
    if marker.endswith(".svn"):
        from protect_work.vcs.subversion import WorkingCopy

        return WorkingCopy(marker, disk)
    from protect_work.vcs.perforce import Workspace

    return Workspace(marker, disk)
