"""A private copy of the working copy with a turn's changes undone. The original is only read."""

from __future__ import annotations

import os
import shutil
import stat
import time

from hookpack.runtime._facts.secrets import is_secret_path
from hookpack.runtime._turns import snapshot
from hookpack.runtime.files import changed_ns, delete_folder, read_start
from hookpack.runtime.paths import relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from hookpack.runtime._turns.changes import Changes

MAX_FILES = 30_000
MAX_BYTES = 512 << 20
MAX_IGNORED_FILES = 1000
MAX_IGNORED_FILE = 8 << 20
_STALE_S = 3600
_ENVIRONMENTS = (".venv", "venv", "env", "vendor", "deps", ".bundle")
_NOT_COPIED = snapshot.BY_PRODUCTS | {"target", "build", "obj"}
# Tools write these, which they must not do through a link.
_NODE_CACHES = (".cache", ".vite", ".vite-temp", ".vitest", ".tmp")


class NoCopyError(Exception):
    """Its message completes "the starting content could not be copied, since ..."."""


class StartingCopy:
    """`with StartingCopy(changes) as copy:` makes `copy.root`, and deletes it afterwards.

    Installed dependencies are linked, and a workspace's links to its own packages lead into the
    copy. Build output is left out, unless it is small and older than the turn. There is no `.git`.
    `naming_original` lists the files that hold the original's full path, and so may lead to it.
    """

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.source = os.path.realpath(changes.root)
        name = f"copy-{os.getpid()}-{os.urandom(2).hex()}"
        self.folder = f"{os.path.realpath(changes.turn.folder)}/{name}"
        self.root = os.path.join(self.folder, os.path.basename(self.source))
        self.naming_original: list[str] = []
        self._folders: set[str] = set()
        self._bytes_left = MAX_BYTES

    def __enter__(self) -> StartingCopy:
        for entry in os.scandir(self.changes.turn.folder):
            if entry.name.startswith("copy-") and _is_abandoned(entry):
                delete_folder(entry.path)
        try:
            os.makedirs(self.root)
            self._fill()
        except BaseException as error:
            delete_folder(self.folder)
            if isinstance(error, OSError):
                raise NoCopyError(f"{error.filename or self.root}: {error.strerror}") from error
            raise
        return self

    def __exit__(self, *_: object) -> None:
        delete_folder(self.folder)

    def counterpart(self, path: str) -> str:
        """Where an absolute path of the working copy is in the copy."""
        inside = relative(os.path.realpath(path), self.source)
        return path if inside is None else os.path.normpath(os.path.join(self.root, inside))

    def environment(self, env: Mapping[str, str]) -> dict[str, str]:
        """With its paths into the working copy as paths into the copy, where that has them."""

        def moved(part: str) -> str:
            twin = self.counterpart(part) if os.path.isabs(part) else part
            return twin if os.path.exists(twin) else part

        return {
            name: os.pathsep.join(map(moved, value.split(os.pathsep)))
            for name, value in env.items()
        }

    def _fill(self) -> None:
        originals = {path: self.changes.original(path) for path in self.changes.paths}
        if lost := [path for path, data in originals.items() if data is None]:
            raise NoCopyError(f"what {lost[0]} held was not kept")
        files, ignored = _list(self.source)
        if len(files) > MAX_FILES:
            raise NoCopyError(f"there are over {MAX_FILES:,} files")
        for path in files:
            if path not in originals and not path.startswith(".claude/"):
                self._copy(path, is_ignored=False)
        for path, data in originals.items():
            if not self.changes.is_new(path):
                mode = 0o700 if self.changes.was_executable(path) else 0o600
                self._write(path, data or b"", mode)
        for path in ignored:
            if path not in originals and not os.path.lexists(f"{self.root}/{path}"):
                self._bring_ignored(path)

    def _copy(self, path: str, is_ignored: bool) -> None:
        source = f"{self.source}/{path}"
        try:
            info = os.lstat(source)
        except (FileNotFoundError, NotADirectoryError):
            return
        if stat.S_ISLNK(info.st_mode):
            os.symlink(self._target(source), self._place(path))
        elif is_secret_path(path):
            os.symlink(source, self._place(path))
        elif stat.S_ISREG(info.st_mode):
            is_old = changed_ns(info) / 1e9 < self.changes.turn.began
            if is_ignored and not (is_old and info.st_size <= MAX_IGNORED_FILE):
                return
            self._bytes_left -= info.st_size
            if self._bytes_left < 0:
                raise NoCopyError(f"there are over {MAX_BYTES >> 20} MB of files")
            if is_ignored or info.st_size > snapshot.MAX_HASHED_FILE:
                shutil.copy(source, self._place(path))
            else:
                self._write(path, read_start(source, info.st_size), info.st_mode & 0o700)

    def _write(self, path: str, data: bytes, mode: int) -> None:
        if not path.endswith((".md", ".log")) and os.fsencode(self.source + "/") in data:
            self.naming_original.append(path)
        with open(self._place(path), "xb", opener=lambda to, how: os.open(to, how, mode)) as file:
            file.write(data)

    def _bring_ignored(self, path: str) -> None:
        source, name = f"{self.source}/{path}", os.path.basename(path)
        if name == "node_modules" and os.path.isdir(source):
            self._link_packages(path)
        elif name in _ENVIRONMENTS or os.path.exists(f"{source}/pyvenv.cfg"):
            os.symlink(source, self._place(path))
        elif name in _NOT_COPIED or path.startswith(".claude/"):
            return
        elif os.path.exists(f"{source}/CMakeCache.txt"):
            return  # It would build the original's sources.
        elif os.path.islink(source) or not os.path.isdir(source):
            self._copy(path, is_ignored=True)
        elif len(inside := snapshot.walk(source)) <= MAX_IGNORED_FILES:
            for file in inside:
                self._copy(f"{path}/{file}", is_ignored=True)

    def _link_packages(self, path: str) -> None:
        for entry in os.scandir(f"{self.source}/{path}"):
            if entry.name.startswith(("@", ".bin")) and entry.is_dir(follow_symlinks=False):
                self._link_packages(f"{path}/{entry.name}")
            elif entry.is_file(follow_symlinks=False):  # A package manager's records and shims.
                shutil.copy(entry.path, self._place(f"{path}/{entry.name}"))
            elif entry.name not in _NODE_CACHES:
                os.symlink(self._target(entry.path), self._place(f"{path}/{entry.name}"))

    def _target(self, link: str) -> str:
        real = os.path.realpath(link)
        is_installed = "node_modules" in (relative(real, self.source) or "").split("/")
        return real if is_installed else self.counterpart(real)

    def _place(self, path: str) -> str:
        place = f"{self.root}/{path}"
        folder = os.path.dirname(place)
        if folder not in self._folders:
            if relative(os.path.realpath(folder), self.root) is None:
                raise NoCopyError(f"{path} lies behind a link")
            os.makedirs(folder, exist_ok=True)
            self._folders.add(folder)
        return place


def _is_abandoned(copy: os.DirEntry[str]) -> bool:
    """Whether the hook that made it was killed."""
    if os.name == "posix":
        try:
            os.kill(int(copy.name.split("-")[1]), 0)
        except (OSError, ValueError):
            return True
    return copy.stat().st_mtime < time.time() - _STALE_S


def _list(root: str) -> tuple[list[str], list[str]]:
    """The project's files, with those of nested repositories, and the tops of what is ignored."""
    if not snapshot.is_git(root):
        walked = snapshot.walk(root)
        if len(walked) > snapshot.MAX_WALKED // 2:  # Folders count towards the walk's limit.
            raise NoCopyError("it is too large for a folder outside git")
        folders = {path.rpartition("/")[0] for path in walked}
        installed = ("node_modules", *_ENVIRONMENTS)
        tops = [os.path.join(folder, name) for folder in folders for name in installed]
        return walked, [path for path in tops if os.path.isdir(f"{root}/{path}")]
    files, ignored = [], set(_ls_files(root, "--ignored", "--directory"))
    listed = _ls_files(root, "--cached")
    builds = snapshot.generated_folders(root, listed)
    ignored.update(folder.rstrip("/") for folder in builds)
    for path in (path for path in listed if not path.startswith(builds)):
        parts = path.split("/")
        # Dependencies and caches that the project forgot to ignore.
        if depths := [n for n, part in enumerate(parts) if part in snapshot.BY_PRODUCTS]:
            ignored.add("/".join(parts[: depths[0] + 1]))
        elif snapshot.is_git(f"{root}/{path}") and not os.path.islink(f"{root}/{path}"):
            inner_files, inner_ignored = _list(f"{root}/{path}")
            files += [f"{path}/{name}" for name in inner_files]
            ignored.update(f"{path}/{name}" for name in inner_ignored)
        else:
            files.append(path)
    return files, sorted(ignored)


def _ls_files(root: str, *words: str) -> list[str]:
    listed = snapshot.git(root, "ls-files", "-z", "--others", "--exclude-standard", *words)
    if listed is None:
        raise NoCopyError("git could not list the files")
    return list(dict.fromkeys(path.rstrip("/") for path in listed.split("\0")[:-1]))
