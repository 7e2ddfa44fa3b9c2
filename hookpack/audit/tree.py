"""The files under audit. A tree reads nothing outside itself, wherever its links point."""

import builtins
import errno
import os
import posixpath
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 2 * 2**20
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP)
# Installed or generated, so not the project's own files.
FOREIGN_FOLDERS = frozenset(".git .hg .svn .jj node_modules .venv venv .tox __pycache__".split())
# People commit such links by mistake. The repository cannot put anything at the other end.
_OWN_COMPONENT = r"/(root|home/[^/]+|Users/[^/]+)/\.(claude|agents)/(skills|commands|agents)(/.*)?"
_TOO_LARGE = f"it is over {MAX_FILE_BYTES >> 20} MiB"

Watcher = Callable[[str], None]  # It is told of each path before that is looked at.


class Unreadable(Exception):
    """Something is there, but the audit cannot say what it holds."""

    def __init__(self, reason: str, level: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.level = level  # If it is less grave than most such cases.


class Tree(ABC):
    """Paths are relative to `root`, with forward slashes; "" is the root itself."""

    root: str
    is_home = False  # `~` is the root.

    def relative(self, absolute_path: str) -> str | None:
        """Where this path really is in the tree, or None if that is outside."""
        try:
            path = self._resolve(os.path.join(self.root, absolute_path))
        except ValueError:  # No file has such a name.
            return None
        if path == self.root:
            return ""
        prefix = os.path.join(self.root, "")
        return path[len(prefix) :].replace(os.sep, "/") if path.startswith(prefix) else None

    def _resolve(self, path: str) -> str:
        return os.path.normpath(path)

    def watch(self, path: str) -> None:  # noqa: B027 (only a folder can change)
        """Say that this path is about to be looked at."""

    @abstractmethod
    def read(self, rel: str) -> bytes | None:
        """None if there is no such file. Raises `Unreadable`."""

    @abstractmethod
    def is_file(self, rel: str) -> bool: ...

    @abstractmethod
    def is_dir(self, rel: str) -> bool: ...

    @abstractmethod
    def list(self, rel: str) -> builtins.list[str]:
        """The sorted names in a folder; none if it is not one. Raises `Unreadable`."""

    @abstractmethod
    def files(self, rel: str) -> builtins.list[str]:
        """All below a folder."""

    def peek(self, rel: str) -> bytes:
        """Empty if there is no such file, or it cannot be read."""
        try:
            return self.read(rel) or b""
        except Unreadable:
            return b""

    def digest(self, rel: str) -> str:
        """The SHA-256 of a file."""
        import hashlib

        try:
            return hashlib.sha256(self.read(rel) or b"").hexdigest()
        except Unreadable as error:
            return error.reason


class FolderTree(Tree):
    def __init__(self, path: Path | str, watcher: Watcher | None = None) -> None:
        self.root = os.path.realpath(path)
        self.watcher = watcher
        # An audit asks about the same paths many times over.
        self._real: dict[str, str | None] = {}
        self._listings: dict[str, builtins.list[str]] = {}
        self._real_folders: dict[str, str] = {}
        self._modes: dict[str, int] = {}
        self._below: dict[str, builtins.list[str]] = {}

    def watch(self, path: str) -> None:
        if self.watcher:
            self.watcher(path)

    def _resolve(self, path: str) -> str:
        self.watch(path)
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or not name.isprintable() or os.path.lexists(path):
            return os.path.realpath(path)
        # Most paths are guesses, in a few folders, at a file that is not there.
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def relative(self, absolute_path: str) -> str | None:
        if absolute_path not in self._real:
            self._real[absolute_path] = super().relative(absolute_path)
        return self._real[absolute_path]

    def _mode(self, real: str) -> int:
        """Zero if nothing is there."""
        if real not in self._modes:
            self._modes[real] = 0
            with suppress(OSError):
                self._modes[real] = os.stat(os.path.join(self.root, real)).st_mode
        return self._modes[real]

    def files(self, rel: str) -> builtins.list[str]:
        if rel not in self._below:
            self._below[rel] = sorted(self._walk(rel)) if self.is_dir(rel) else []
        return self._below[rel]

    def _walk(self, top: str) -> Iterator[str]:
        folders = [top or (".claude" if self.is_home else "")]
        for folder in folders:
            self.watch(path := os.path.join(self.root, folder))
            prefix = folder and f"{folder}/"
            with suppress(OSError), os.scandir(path) as entries:
                for entry in entries:
                    rel = prefix + entry.name
                    if not entry.is_dir(follow_symlinks=False):
                        yield rel
                    elif entry.name not in FOREIGN_FOLDERS and rel != ".claude/worktrees":
                        folders.append(rel)

    def digest(self, rel: str) -> str:
        import hashlib

        with suppress(OSError, Unreadable):
            if os.path.isfile(path := self._inside(rel)):
                with open(path, "rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
        return super().digest(rel)

    def read(self, rel: str) -> bytes | None:
        try:
            path = self._inside(rel)
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode):
                return None
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                raise Unreadable(_TOO_LARGE)
            with open(path, "rb") as file:
                return file.read()
        except OSError as error:
            if error.errno in _ABSENT:
                return None
            raise Unreadable(str(error.strerror).lower()) from error

    def is_file(self, rel: str) -> bool:
        """True of a special file or a link that leaves, too, so that `read` gets to object."""
        if (real := self.relative(rel)) is None:
            return not _climbs_out(rel) and os.path.islink(os.path.join(self.root, rel))
        return bool(mode := self._mode(real)) and not stat.S_ISDIR(mode)

    def is_dir(self, rel: str) -> bool:
        real = self.relative(rel)
        return real is not None and stat.S_ISDIR(self._mode(real))

    def list(self, rel: str) -> builtins.list[str]:
        try:
            if rel not in self._listings:
                self._listings[rel] = sorted(os.listdir(self._inside(rel)))
            return self._listings[rel]
        except OSError as error:
            if error.errno in _ABSENT:
                return []
            raise Unreadable(str(error.strerror).lower()) from error

    def _inside(self, rel: str) -> str:
        if "\0" in rel:
            raise FileNotFoundError(errno.ENOENT, rel)
        if (real := self.relative(rel)) is None:
            raise self._outside(rel)
        return os.path.join(self.root, real)

    def _outside(self, rel: str) -> Unreadable:
        if _climbs_out(rel):
            return Unreadable("it is outside the folder")
        if re.fullmatch(_OWN_COMPONENT, self._resolve(os.path.join(self.root, rel))):
            return Unreadable("it is a link to a user's own skill, command or agent", "medium")
        return Unreadable("it is a link to somewhere outside the folder")


class MemoryTree(Tree):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.root = os.path.abspath("/hookpack-bundle")
        self._files = files
        self._folders: dict[str, set[str]] = {"": set()}
        for path in files:
            while path:
                path, name = posixpath.split(path)
                self._folders.setdefault(path, set()).add(name)

    def read(self, rel: str) -> bytes | None:
        if (real := self.relative(rel)) is None:
            raise Unreadable("it is outside the bundle")
        data = self._files.get(real)
        if data is not None and len(data) > MAX_FILE_BYTES:
            raise Unreadable(_TOO_LARGE)
        return data

    def is_file(self, rel: str) -> bool:
        return self.relative(rel) in self._files

    def is_dir(self, rel: str) -> bool:
        return self.relative(rel) in self._folders

    def list(self, rel: str) -> builtins.list[str]:
        real = self.relative(rel)
        return [] if real is None else sorted(self._folders.get(real, ()))

    def files(self, rel: str) -> builtins.list[str]:
        prefix = posixpath.join(rel, "")
        return sorted(path for path in self._files if path.startswith(prefix))


def _climbs_out(rel: str) -> bool:
    return os.path.isabs(rel) or posixpath.normpath(rel).split("/")[0] == ".."
