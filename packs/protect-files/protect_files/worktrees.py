"""A new worktree needs the project's `.env`, which stays as secret there."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._worktrees import source_checkout


def is_same_file_of_worktree(source: str, target: str, planned: list[str]) -> bool:
    """`planned` are the worktrees that the same command adds."""
    if not (top := paths.checkout_top(source)):
        return False
    place, target = source[len(top) :], os.path.normpath(target)
    if not target.endswith(place):
        return False
    tree = target.removesuffix(place)
    return tree in planned or source_checkout(tree) == os.path.realpath(top)
