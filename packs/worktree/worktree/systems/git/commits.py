"""Find the commits that only one tree reaches, and give them names that outlive it."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start
from worktree.programs import git
from worktree.systems.git.checkout import belongs_to
from worktree.systems.git.start import is_pull_request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from worktree.system import Tree

# Files in the worktree's own folder that start with a commit's name.
_POINTERS = (
    "MERGE_AUTOSTASH",
    "MERGE_HEAD",
    "rebase-apply/autostash",
    "rebase-apply/orig-head",
    "rebase-merge/autostash",
    "rebase-merge/orig-head",
)
_PRIVATE_REFS = ("refs/worktree", "refs/bisect", "refs/rewritten")


def count_only_here(tree: Tree) -> int:
    return len(_only_here(tree, _branch_tip(tree) | _pointed_at(tree) | _in_reflog(tree)))


def save(tree: Tree) -> list[str]:
    """The refs that hold such commits now. What was amended or left behind gets no branch."""
    branch, pointed_at = _branch_tip(tree), _pointed_at(tree)
    tips = branch | pointed_at | _in_reflog(tree)
    parents = _only_here(tree, tips)
    names = [tree.data["branch"]] if branch & parents.keys() else []
    reached = {parent for each in parents.values() for parent in each}
    for commit in sorted(parents.keys() - reached - branch):
        name = f"saved/{tree.slug}-{commit[:8]}"
        ref = f"refs/heads/{name}" if commit in pointed_at else f"refs/{name}"
        git(tree.source, "update-ref", ref, commit)
        names.append(name)
    return names


def _only_here(tree: Tree, tips: set[str]) -> dict[str, list[str]]:
    """Each commit that no ref but the tree's own branch reaches, with its parents."""
    if not tips:
        return {}
    others = [f"--exclude={tree.data['branch']}", "--branches", "--remotes", "--tags", "HEAD"]
    others += ["--glob=refs/saved", *([tree.data["base"]] if is_pull_request(tree) else [])]
    words = ["rev-list", "--parents", "--ignore-missing", "--stdin", "--not", *others, "--"]
    rows = git(tree.source, *words, stdin="".join(f"{tip}\n" for tip in tips)).splitlines()
    return {row.split()[0]: row.split()[1:] for row in rows}


def _branch_tip(tree: Tree) -> set[str]:
    """Nothing if the branch has been deleted."""
    ref = f"refs/heads/{tree.data['branch']}"
    return set(git(tree.source, "rev-parse", "--quiet", "--verify", ref, accept=(0, 1)).split())


def _pointed_at(tree: Tree) -> set[str]:
    if not (admin := _admin(tree)):
        return set()
    ask = [tree.source, f"--git-dir={admin}"]
    found = git(*ask, "rev-parse", "--quiet", "--verify", "HEAD", accept=(0, 1)).split()
    found += git(*ask, "for-each-ref", "--format=%(objectname)", *_PRIVATE_REFS).split()
    for name in _POINTERS:
        found += read_start(os.path.join(admin, name), 4096).decode("ascii", "replace").split()
    return set(found)


def _in_reflog(tree: Tree) -> set[str]:
    if not (admin := _admin(tree)):
        return set()
    words = [f"--git-dir={admin}", "rev-list", "--walk-reflogs", "--ignore-missing", "HEAD", "--"]
    return set(git(tree.source, *words).split())


def _admin(tree: Tree) -> str:
    admin: str = tree.data.get("admin", "")
    return admin if admin and belongs_to(admin, tree) else ""
