"""The names by which the file system knows one path."""

from __future__ import annotations

import os

from hookpack.runtime import paths

MAX_LINKS = 40
MAX_PATH = 4096


def spellings(path: str, follow: bool = True) -> list[str]:
    """An absolute path as written, and as it reads after each link on the way is resolved.

    Every step counts: `notes` may lead to `~/.netrc`, itself a link to a file of a plain name.
    """
    if "\0" in path or len(path) > MAX_PATH:
        return []  # No file has such a name.
    if os.sep == "\\":
        path = _as_windows_opens(path)
    found = [paths.absolute(path, os.sep)]
    if os.sep == "\\" and "~" in path and follow:
        found.append(os.path.realpath(path))  # `ENV~1` is the short name of `.env`.
    done, pending = _split(path)
    while pending and len(found) <= MAX_LINKS:
        step = os.path.join(done, name := pending.pop())
        if name == "..":
            done = os.path.dirname(done)
        elif (follow or pending) and (target := _link_target(step)):
            done, parts = _split(os.path.join(done, target))
            pending += parts
            found.append(paths.absolute(os.sep.join(reversed(pending)), done))
        else:
            done = step
    return list(dict.fromkeys(found))


def _as_windows_opens(path: str) -> str:
    """Windows drops a name's last dots and spaces, and `name:stream` is part of the file `name`."""
    drive, rest = os.path.splitdrive(paths.native(path))
    parts = rest.replace("/", os.sep).split(os.sep)
    return drive + os.sep.join(part.partition(":")[0].rstrip(". ") or part for part in parts)


def _split(path: str) -> tuple[str, list[str]]:
    """The root, and the parts below it, last first."""
    drive, rest = os.path.splitdrive(path)
    parts = rest.replace(os.sep, "/").split("/")
    return drive + os.sep, [part for part in reversed(parts) if part not in ("", ".")]


def _link_target(path: str) -> str:
    try:
        return os.readlink(path).removeprefix("\\\\?\\")
    except (OSError, ValueError):
        return ""


def folds_case(path: str) -> bool:
    """Whether the disk takes another letter case for the nearest part of `path` that exists."""
    if os.sep == "\\":
        return True
    while True:
        folder, name = os.path.split(path)
        if not name:
            return False
        if name.swapcase() != name and os.access(path, os.F_OK):
            other = os.path.join(folder, name.swapcase())
            return os.access(other, os.F_OK) and os.path.samestat(os.lstat(path), os.lstat(other))
        path = folder
