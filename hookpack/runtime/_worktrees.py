"""From a worktree, git's or the worktree pack's, to the checkout that it was made from."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.fastjson import loads
from hookpack.runtime.files import read_start
from hookpack.runtime.state import state_path

_MAX_POINTER = 8192
_MAX_TREE_RECORD = 256 << 20


def source_checkout(top: str) -> str:
    """The checkout of which `top` is a worktree, or nothing."""
    found = tree_and_source([os.path.realpath(top)])
    return os.path.realpath(found[1]) if found else ""


def in_source(folders: list[str]) -> str | None:
    """The first folder's counterpart there. The others are those above it, up to its top."""
    if not (found := tree_and_source(folders)):
        return None
    tree, source = found
    return paths.absolute(paths.relative(folders[0], tree) or ".", source)


def tree_and_source(folders: list[str]) -> tuple[str, str] | None:
    main = main_checkout(os.path.realpath(folders[-1]))
    return (folders[-1], main) if main else _made_by_worktree_pack(folders)


def main_checkout(top: str) -> str | None:
    """The repository of which `top` is a git worktree. It must agree: any folder can claim it."""
    pointer = _first_line(f"{top}/.git")
    if not pointer.startswith("gitdir: ") or "\0" in pointer:
        return None
    entry = os.path.realpath(os.path.join(top, pointer[len("gitdir: ") :]))
    main, found, name = entry.replace(os.sep, "/").rpartition("/.git/worktrees/")
    back = _first_line(f"{entry}/gitdir")
    if not found or "/" in name or not back or "\0" in back:
        return None
    agrees = os.path.realpath(os.path.join(entry, back)) == os.path.join(top, ".git")
    return os.path.normpath(main) if agrees else None


def _made_by_worktree_pack(folders: list[str]) -> tuple[str, str] | None:
    """The path and source of a tree among `folders`, by that pack's records under HOME."""
    records = state_path("worktrees", "records")
    for name in os.listdir(records) if os.path.isdir(records) else ():
        try:
            tree = loads(read_start(f"{records}/{name}", _MAX_TREE_RECORD))
            if tree["state"] == "ready" and (path := os.path.realpath(tree["path"])) in folders:
                return path, tree["source"]
        except (ValueError, KeyError, TypeError):
            continue
    return None


def _first_line(path: str) -> str:
    return read_start(path, _MAX_POINTER).decode("utf-8", "surrogateescape").rstrip("\r\n")
