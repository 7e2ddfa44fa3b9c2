"""Where each piece of unsaved content is, as the steps of a command move, copy and destroy it.

Only files that hold such content have an entry. A committed, unchanged file has none.
"""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from protect_work.content import DIVISIBLE, FOREIGN, IGNORED, NEW, NOTHING, TRACKED, Undecided
from protect_work.places import OUTSIDE, PROJECT, Places, is_within
from protect_work.reading import list_folder
from protect_work.vcs.checkout import checkout_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from protect_work.content import Content, Contents
    from protect_work.vcs.checkout import Checkout

_MARKERS = (*paths.VCS_MARKERS, os.getenv("P4CONFIG") or ".p4config")
_MOST_NAMED = 100


class Entry:
    """`status` is TRACKED, or else the kind of content that a file in this place would be."""

    def __init__(self, status: str, holds: Contents) -> None:
        self.status = status
        self.holds = holds


class Disk:
    def __init__(self, places: Places, deadline: float) -> None:
        self.places = places
        self.deadline = deadline
        self.entries: dict[str, Entry] = {}
        self.checkouts: dict[str, Checkout] = {}
        self.saved: set[Content] = set()  # In a commit, an archive or the like.
        self.dropped: dict[Content, bool] = {}  # From some place; True if always by its own name.
        self.is_in_trusted_script = False
        self._new_folders: set[str] = set()  # Each was one entry, until it was divided.
        self.dropped_directly: set[Content] = set()  # Outside such a script.
        self.made: set[str] = set()
        self.gone: set[str] = set()
        self.has_moved = False  # Whether work may have left its place.
        self.has_steps = False
        self._names: dict[str, set[str]] = {}  # In each folder, the paths that lead to entries.
        self._outside: set[str] = set()  # What has been loaded there.
        self.files_read: set[str] = set()  # Those that git was asked about by name.
        self._set_apart: set[str] = set()  # Paths that a folder's entry does not cover.
        self._tops: dict[str, str | None] = {}
        self._waiting: list[Callable[[], object]] = []

    def time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise Undecided("there was too much to look through in the time")
        return left

    def later(self, step: Callable[[], object]) -> None:
        """A step that loses nothing is followed only once a later one might."""
        self._waiting.append(step)
        self.has_steps = True

    def trust(self, is_trusted: bool) -> None:
        """Say whether the steps from here on are a trusted script's."""
        self.catch_up()
        self.is_in_trusted_script = is_trusted

    def catch_up(self) -> None:
        waiting, self._waiting = self._waiting, []
        for step in waiting:
            step()

    def exists(self, path: str) -> bool:
        if path in self.made or path in self.entries:
            return True
        return os.path.lexists(path) and self.gone.isdisjoint(paths.ancestors(path))

    def has_changed(self, path: str) -> bool:
        """Whether the command itself made or removed a path, or a folder above it."""
        return any(name in self.made or name in self.gone for name in paths.ancestors(path))

    def is_folder(self, path: str) -> bool:
        return path + os.sep in self.made or (os.path.isdir(path) and self.exists(path))

    def checkout(self, folder: str) -> Checkout | None:
        """The working copy that holds a folder."""
        if folder not in self._tops:
            marker = paths.find_upward(folder, _MARKERS)
            self._tops[folder] = top = marker and os.path.dirname(marker)
            if marker and top and top not in self.checkouts:
                self.checkouts[top] = checkout_at(marker, self)
        return self.checkouts.get(self._tops[folder] or "")

    def reproducible(self, path: str) -> list[bytes | None]:
        """The contents of a file that version control can write again."""
        checkout = self.checkout(os.path.dirname(path))
        return [checkout.committed(path), checkout.merged(path)] if checkout else []

    def set_apart(self) -> None:
        """A status may list a whole folder as new, though more is known of a path inside it."""
        tops = [checkout.top for checkout in self.checkouts.values() if checkout.is_loaded]
        self._set_apart.update(tops, self.files_read)
        for path in (*tops, *self.files_read):
            self._divide_above(path)

    def is_untouched(self, path: str) -> bool:
        return self.exists(path) and all(name != path for _, name in self.dropped)

    def load(self, path: str) -> None:
        """Learn what is at and below a path."""
        area = self.places.area(path)
        if area == PROJECT and path not in self.files_read:
            is_top = path == self.places.root or not is_within(path, self.places.root)
            is_top = is_top or self.places.is_worktree(path)
            checkout = self.checkout(path if is_top else os.path.dirname(path))
            if checkout:
                checkout.load()
            elif self.places.root not in self._names and self.exists(self.places.root):
                self.add(self.places.root, IGNORED)
        elif area == OUTSIDE and self.exists(path) and path not in self.made:
            self._load_outside(path)

    def load_files(self, files: list[str]) -> None:
        """Learn of a few files alone, which in a large tree is much quicker than a whole status."""
        if self.has_steps or self.files_read or len(files) > _MOST_NAMED:
            return
        files = [path for path in files if self.places.area(path) == PROJECT]
        if not any(map(os.path.isfile, files)) or any(map(os.path.isdir, files)):
            return
        checkout, *others = {self.checkout(os.path.dirname(path)) for path in files}
        if checkout and not (others or checkout.is_loaded) and checkout.read_files(files):
            self.files_read.update(files)

    def _load_outside(self, path: str) -> None:
        if self._outside.isdisjoint(paths.ancestors(path)):
            loaded = self._outside if path in self._names else ()
            inner = [name for name in loaded if is_within(name, path)]
            self.add(path, FOREIGN)
            self._outside.add(path)
            for name in inner:
                self._divide_above(name)

    def add(self, path: str, status: str, *holds: Content) -> None:
        self.put(path, Entry(status, frozenset(holds or [(status, path)])))

    def put(self, path: str, entry: Entry) -> None:
        self._divide_above(path)
        self._link(path, entry)

    def below(self, path: str) -> list[str]:
        """The entries at or below a path, of those already loaded."""
        self._divide_above(path)
        found = [path]
        for folder in found:
            found += self._names.get(folder, ())
        return [name for name in found if name in self.entries]

    def children(self, folder: str) -> list[str]:
        """The paths in a folder that are entries or lead to some."""
        self._divide_above(os.path.join(folder, "-"))
        return sorted(self._names.get(folder, ()))

    def holds(self, path: str) -> Contents:
        self.load(path)
        return NOTHING.union(*[self.entries[name].holds for name in self.below(path)])

    def unsaved(self, files: list[str]) -> list[str]:
        """Those that hold work. The cost is in the folders, and not in the files."""
        self.catch_up()
        for folder in {os.path.dirname(path) for path in files}:
            self.load(folder)
            self.children(folder)
        return [path for path in files if path in self.entries and self.entries[path].holds]

    def take(self, path: str, by_name: bool = False) -> Contents:
        """Empty the place of one entry."""
        entry = self.entries.pop(path, None)
        self.drop(entry.holds if entry else NOTHING, by_name)
        return entry.holds if entry else NOTHING

    def drop(self, contents: Contents, by_name: bool = False) -> None:
        for content in contents:
            self.has_moved = self.has_steps = True
            self.dropped[content] = by_name and self.dropped.get(content, True)
            if not self.is_in_trusted_script:
                self.dropped_directly.add(content)

    def remove(self, path: str, by_name: bool = True) -> None:
        self.catch_up()
        self.load(path)
        for name in self.below(path):
            # A status lists a new folder as one path, but the ignored files in it one by one.
            is_named = name == path or path in self._new_folders
            is_named |= self.entries[name].status == IGNORED
            self.take(name, by_name and is_named and path != self.places.root)
        self.gone.add(path)
        self.has_steps = True
        self.made -= {path, path + os.sep}

    def write(self, path: str, holds: Contents = NOTHING, append: bool = False) -> None:
        self.load(path)
        self._divide_above(path)
        entry = self.entries.get(path)
        status = entry.status if entry else self._status_at(path)
        if entry and append:
            holds |= entry.holds
        elif entry:
            self.take(path, by_name=True)
        self._link(path, Entry(status, holds))

    def copy(self, source: str, target: str) -> None:
        """A folder is merged into the target, whose files of the same names are replaced."""
        self.time_left()
        if os.path.isdir(source) and os.path.isdir(target) and self.exists(target):
            self.load(source)
            self.load(target)
            for name in {os.path.basename(p) for f in (source, target) for p in self.children(f)}:
                if self.exists(inner := os.path.join(source, name)):
                    self.copy(inner, os.path.join(target, name))
        elif self.is_folder(source):
            self.load(source)
            for name in self.below(source):
                self.put(target + name[len(source) :], Entry(NEW, self.entries[name].holds))
        else:
            self.write(target, self.holds(source))

    def _status_at(self, path: str) -> str:
        is_tracked = os.path.lexists(path) and self.places.area(path) == PROJECT
        return TRACKED if is_tracked else NEW

    def _link(self, path: str, entry: Entry) -> None:
        self.entries[path] = entry
        while (folder := os.path.dirname(path)) != path:
            names = self._names.setdefault(folder, set())
            if path in names:
                break
            names.add(path)
            path = folder

    def _divide_above(self, path: str) -> None:
        """Replace each folder's entry on the way to a path with entries for what is in it."""
        for folder in paths.ancestors(path)[:0:-1]:
            if entry := self.entries.get(folder):
                origins = [(k, o) for k, o in entry.holds if k in DIVISIBLE and os.path.isdir(o)]
                if origins:
                    del self.entries[folder]
                    if entry.status == NEW:
                        self._new_folders.add(folder)
                    self._names.setdefault(folder, set())
                for kind, origin in origins:
                    for name in list_folder(origin):
                        holds = frozenset([(kind, os.path.join(origin, name))])
                        inner = os.path.join(folder, name)
                        if inner not in self._outside and inner not in self._set_apart:
                            self._link(inner, Entry(entry.status, holds))
