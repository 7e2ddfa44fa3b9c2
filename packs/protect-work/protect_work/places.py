"""Whether a path is in the project, in scratch space or outside both."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.files import read_start

PROJECT, SCRATCH, OUTSIDE = "project", "scratch", "outside"
_SHARED_TEMP = ("/tmp", "/var/tmp", "/dev/shm")
_CACHES = (".cache", ".npm", "Library/Caches", "Library/Developer/Xcode/DerivedData")


class Places:
    def __init__(self, project: str) -> None:
        self.home = os.path.realpath(paths.home())
        project = os.path.realpath(project)
        top = paths.work_root(project, project)
        # A repository of dotfiles does not make the whole home folder the project.
        self.root = project if is_within(self.home, top) else top
        self.links: dict[str, str] = {}  # Those that the command makes, and where each leads.
        self._real: dict[str, str] = {}
        self._scratch: list[str] = []

    def resolve(self, path: str, follow: bool = False) -> str:
        """With the links above it followed, and its own too if asked or if it ends in a slash."""
        path = paths.native(path)
        for link, target in reversed(self.links.items()):
            if path.startswith(link + "/") or (follow and path == link):
                path = target + path[len(link) :]
        folder, name = os.path.split(path)
        if folder not in self._real:
            self._real[folder] = os.path.realpath(folder)
        path = os.path.join(self._real[folder], name)
        if name in ("", ".", "..") or (follow and os.path.islink(path)):
            return os.path.realpath(path)
        return path

    def area(self, path: str) -> str:
        if is_within(path, self.root):
            return PROJECT
        if is_within(self.root, path) or is_within(self.home, path):
            return OUTSIDE
        if self._is_in_worktree(path):
            return PROJECT
        if any(is_within(path, os.path.join(self.home, name)) for name in _CACHES):
            return SCRATCH
        return SCRATCH if self._is_temporary(path) else OUTSIDE

    def _is_temporary(self, path: str) -> bool:
        if not self._scratch:
            own = filter(None, map(os.getenv, ("TMPDIR", "TEMP")))
            self._scratch = [os.path.realpath(paths.native(f)) for f in (*_SHARED_TEMP, *own)]
        if path in self._scratch[: len(_SHARED_TEMP)]:
            return False
        holders = [folder for folder in self._scratch if is_within(path, folder)]
        if is_within(path, self.home):  # Which may itself lie in a temporary folder.
            return any(is_within(folder, self.home) for folder in holders)
        return bool(holders)

    def is_worktree(self, folder: str) -> bool:
        """Whether it is the top of a checkout of the project's own repository."""
        marker = os.path.join(folder, ".git")
        return os.path.lexists(marker) and store_of(marker) == store_of(f"{self.root}{os.sep}.git")

    def _is_in_worktree(self, path: str) -> bool:
        marker = paths.find_upward(path, (".git",))
        return bool(marker and self.is_worktree(os.path.dirname(marker)))


def is_within(path: str, folder: str) -> bool:
    return paths.relative(path, folder) is not None


def private_folder(marker: str) -> str:
    """Where git keeps what is one checkout's alone, given its .git folder or file."""
    link = read_start(marker, 4096).decode("utf-8", "surrogateescape").partition("gitdir:")[2]
    return os.path.realpath(os.path.join(os.path.dirname(marker), link.strip())) if link else marker


def store_of(marker: str) -> str:
    """The .git folder that all of a repository's checkouts share."""
    above = os.path.dirname(private := private_folder(marker))
    return os.path.dirname(above) if os.path.basename(above) == "worktrees" else private
