"""A new worktree needs the project's `.env`, which stays as secret there."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.files import read_start


def is_same_file_of_worktree(source: str, target: str, planned: list[str]) -> bool:
    """`planned` are the worktrees that the same command adds."""
    if not (top := paths.checkout_top(source, (".git",))):
        return False
    place, target = source[len(top) :], os.path.normpath(target)
    if not target.endswith(place):
        return False
    other = target.removesuffix(place)
    return other in planned or _repository_of(other) == _repository_of(top)


def _repository_of(top: str) -> str:
    """In a linked worktree, `.git` is a file that says `gitdir: REPOSITORY/worktrees/NAME`."""
    marker = os.path.join(top, ".git")
    link = os.fsdecode(read_start(marker, 4096)).removeprefix("gitdir:").strip()
    if "/worktrees/" in link:
        marker = os.path.join(top, link.rpartition("/worktrees/")[0])
    return os.path.realpath(marker)
