"""Sort what a tree holds. What cannot be shown to be rebuilt is kept."""

from __future__ import annotations

import os

from hookpack.runtime import _rebuilt
from hookpack.runtime._facts import build_output
from hookpack.runtime.files import changed_ns
from hookpack.runtime.paths import VCS_MARKERS, relative
from worktree import systems
from worktree.extras import fingerprint
from worktree.patches import patched_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from worktree.records import Record
    from worktree.system import Status

_SHOWN = 5


class Contents:
    """What a tree has that a clean copy lacks. Names are relative, with forward slashes.

    files    edited and new files, and nested repositories
    other    phrases on work that is no file
    output   ignored files and folders that only look like build output
    rebuilt  ignored folders with proof in them that a tool makes them again
    patched  files in those folders that the tool does not seem to have written
    """

    def __init__(self, record: Record, status: Status) -> None:
        self._top = record.path
        self._placed = record.placed
        self._marker = systems.load(record.system).marker
        self.files = _changed_files(record, status)
        self.other = status.other
        self.output: set[str] = set()
        self.rebuilt: set[str] = set()
        self.patched: set[str] = set()
        unknown = {name.rstrip("/") for name in status.unknown}
        for name in unknown:
            self.files.update(self._new_files(name, is_ignored=False))
        ignored = _outermost_ignored(self._top, {name.rstrip("/") for name in status.ignored})
        above = {folder for name in ignored for folder in _folders_above(name)}
        repositories = {
            folder
            for folder in above.difference(status.working_copies)
            if build_output.is_repository(os.listdir(self._path(folder)))
        }
        for name in ignored:
            if repositories.isdisjoint(_folders_above(name)):
                self._sort_ignored(name)
            else:  # Our ignore rules say nothing of what is precious in another repository.
                self.files.update(self._new_files(name, is_ignored=False))
        self._versioned: list[os.DirEntry[str]] = []
        self._walk_versioned(unknown | ignored, status.working_copies)

    @property
    def has_work(self) -> bool:
        return bool(self.files or self.other)

    @property
    def is_worth_keeping(self) -> bool:
        return self.has_work or bool(self.output or self.patched)

    def describe_work(self) -> str:
        return ", ".join([*first_few(self.files), *self.other])

    def expiring(self) -> list[str]:
        """What may be deleted from the trash in time, since no work lies inside it."""
        holding_work = {folder for name in self.files for folder in _folders_above(name)}
        return sorted((self.output | self.rebuilt) - holding_work - self.files)

    def touch_backdated(self, since_ns: int) -> bool:
        """Make a status read the files that changed after their own date. False if there are none.

        `cp -p`, `rsync -t` and `touch -r` can leave an edit with the size and time on record.
        """
        found = False
        for entry in self._versioned:
            info = entry.stat(follow_symlinks=False)
            changed = changed_ns(info)
            if changed >= since_ns and changed != info.st_mtime_ns:
                os.utime(entry.path)
                found = True
        return found

    def _walk_versioned(self, listed: set[str], working_copies: list[str]) -> None:
        """No system's status shows a repository of its own kind in a versioned folder."""
        known = {"", *(f"{folder}/" for folder in working_copies)}
        pending = [""]
        while pending:
            prefix = pending.pop()
            for entry in list(os.scandir(self._path(prefix))):
                name = prefix + entry.name
                if name in listed:
                    continue
                if entry.name in VCS_MARKERS:
                    if prefix not in known or entry.name != self._marker:
                        self.files.add(name)
                elif entry.is_dir(follow_symlinks=False):
                    pending.append(f"{name}/")
                elif entry.is_file(follow_symlinks=False) and name not in self._placed:
                    self._versioned.append(entry)

    def _sort_ignored(self, name: str) -> None:
        """Only this name is a hint: an ignored `scratch` does not become output at `debug`."""
        above, _, base = name.rpartition("/")
        found = self._new_files(name, is_ignored=True)
        if os.path.isdir(self._path(name)):
            siblings = os.listdir(self._path(above))
            looks_like_output = build_output.looks_like_output_folder(base, siblings)
        else:
            looks_like_output = build_output.looks_like_output_file(base)
        if not looks_like_output:
            compiled = {each for each in found if _rebuilt.is_compiled(self._path(each))}
            self.output.update(compiled)
            self.files.update(set(found) - compiled)
            return
        for each in found:
            is_settings = build_output.is_environment_file(each.rpartition("/")[2])
            if each.endswith("/") or is_settings:
                self.files.add(each)
            else:
                self.output.add(name)

    def _new_files(self, start: str, is_ignored: bool) -> list[str]:
        """At or below `start`, less those copied in or rebuilt. A repository ends in a slash."""
        if os.path.islink(self._path(start)) or not os.path.isdir(self._path(start)):
            return [] if start in self._placed else [start]
        found, pending = [], [start]
        while pending:
            folder = pending.pop()
            entries = list(os.scandir(path := self._path(folder)))
            names = {entry.name for entry in entries}
            if build_output.is_repository(names):
                found.append(f"{folder}/")
            elif is_ignored and _rebuilt.is_rebuilt(path, names):
                self.rebuilt.add(folder)
                self.patched.update(relative(each, self._top) or "" for each in patched_files(path))
                found += [f"{relative(each, self._top)}/" for each in _rebuilt.repositories(path)]
            else:
                for entry in entries:
                    name = f"{folder}/{entry.name}"
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(name)
                    elif name not in self._placed:
                        found.append(name)
        return found

    def _path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._top, name))


def first_few(names: Collection[str]) -> list[str]:
    shown = sorted(names)[:_SHOWN]
    return [*shown, f"{len(names) - _SHOWN} more"] if len(names) > _SHOWN else shown


def _changed_files(record: Record, status: Status) -> set[str]:
    now = {name: fingerprint(os.path.join(record.path, name)) for name in record.placed}
    files = {name for name in status.changed if not now.get(name)}
    for name, copied in record.placed.items():
        if now[name] and (now[name] != copied or _is_last_copy(record, name)):
            files.add(name)
    return files


def _is_last_copy(record: Record, name: str) -> bool:
    """Whether the source has lost a file that was copied in. `.claude` changes all the time."""
    if "/.claude/" in f"/{name}" or record.placed[name].startswith("link "):
        return False
    return fingerprint(os.path.realpath(os.path.join(record.source, name))) != record.placed[name]


def _outermost_ignored(top: str, listed: set[str]) -> set[str]:
    """A folder that holds only ignored names stands for them: a status may list them one by one."""
    ignored = set(listed)
    folders = {folder for name in listed for folder in _folders_above(name)}
    for folder in sorted(folders, key=len, reverse=True):
        names = (f"{folder}/{entry}" for entry in os.listdir(f"{top}/{folder}"))
        if all(name in ignored or _holds_no_file(f"{top}/{name}") for name in names):
            ignored.add(folder)
    return {name for name in ignored if ignored.isdisjoint(_folders_above(name))}


def _holds_no_file(path: str) -> bool:
    if os.path.islink(path) or not os.path.isdir(path):
        return False
    return not any(files for _, _, files in os.walk(path))


def _folders_above(name: str) -> list[str]:
    parts = name.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]
