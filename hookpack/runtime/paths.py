"""Paths as hooks meet them."""

from __future__ import annotations

import os

VCS_MARKERS = (".git", ".hg", ".svn")


def home() -> str:
    return absolute(os.getenv("HOME") or os.path.expanduser("~"), os.sep)


def client_dir() -> str:
    """The client's own folder of user settings."""
    return os.getenv("CLAUDE_CONFIG_DIR") or os.path.join(home(), ".claude")


def absolute(path: str, base: str) -> str:
    """Join and fold `..`, leaving links alone. On Windows, Git Bash's `/c/x` means `C:\\x`."""
    if os.path.sep == "\\" and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in ("", "/"):
        path = f"{path[1].upper()}:/{path[3:]}"
    path = os.path.normpath(os.path.join(base, path))
    return path[1:] if path.startswith("//") else path


def relative(path: str, folder: str) -> str | None:
    """`path` below `folder`, with forward slashes: "" for the folder itself, None if outside."""
    prefix = folder.rstrip(os.path.sep) + os.path.sep
    if not os.path.normcase(path + os.path.sep).startswith(os.path.normcase(prefix)):
        return None
    return path[len(prefix) :].replace(os.path.sep, "/")


def ancestors(folder: str, stop: str | None = None) -> list[str]:
    """`folder` and those above it, nearest first, up to and including `stop`."""
    found = [folder]
    while folder != stop and (parent := os.path.dirname(folder)) != folder:
        found.append(folder := parent)
    return found


def find_upward(folder: str, names: tuple[str, ...], stop: str | None = None) -> str | None:
    """The path of the nearest of `names` in `folder` or above."""
    for candidate in ancestors(folder, stop):
        for name in names:
            if os.access(path := os.path.join(candidate, name), os.F_OK):
                return path
    return None


def work_root(cwd: str, project: str) -> str:
    """The top of the working copy that holds `cwd`; outside version control, the project."""
    if marker := find_upward(cwd, VCS_MARKERS):
        return os.path.dirname(marker)
    return project if relative(cwd, project) is not None else cwd
