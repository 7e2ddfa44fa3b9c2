"""A merge, rebase or cherry-pick that has stopped at a conflict.

What git wrote then, it can write again. What someone has resolved since is work.
"""

from __future__ import annotations

import os

from hookpack.runtime.shell.model import Word
from protect_work.content import TRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.vcs.git.command import Command
    from protect_work.vcs.git.repository import Repository


def untouched_since_merge(repository: Repository, head: str, changed: set[str]) -> set[str]:
    """Those that are as the merge left them, or as one of its sides has them."""
    diff = ("diff", "--name-only", "--no-renames", "-z")
    if not os.path.exists(os.path.join(os.path.dirname(head), "AUTO_MERGE")):  # Before git 2.34.
        conflicts = filter(os.path.isfile, repository.unmerged)
        return {path for path in conflicts if os.path.getmtime(path) <= os.path.getmtime(head)}
    differing = set(changed)
    for revision in ("AUTO_MERGE", os.path.basename(head), "HEAD"):
        listed = repository.query(*diff, revision, "--") if differing else None
        if listed is not None:
            differing &= set(map(repository.path, listed.split("\0")))
    return changed - differing


def abort(name: str, git: Command) -> None:
    """A rebase resets every tracked file. The others spare an edit that is not staged."""
    repository = git.repository
    is_rebasing = name == "rebase" and repository.own_file("rebase-merge", "rebase-apply")
    if not (is_rebasing or (name != "rebase" and repository.merge_head)):
        return
    for path in git.select([Word(":/")]):
        is_reset = is_rebasing or path in repository.index or path in repository.unmerged
        if is_reset and repository.status_of(path) == TRACKED:
            git.disk.take(path, by_name=True)  # The agent may give up a resolution of its own.
            repository.reset_index(path, by_name=True)
