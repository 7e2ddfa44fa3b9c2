"""What a linked worktree holds, including what `git status` does not show."""

from __future__ import annotations

import os

from hookpack.runtime._status import git_rows
from hookpack.runtime.errors import PackError
from worktree.programs import git
from worktree.system import Status, Tree
from worktree.systems.git import commits, submodules
from worktree.systems.git.checkout import admin_folder

_FLAGS = ("--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")


def read_status(tree: Tree) -> Status:
    if "branch" not in tree.data or not os.path.isfile(os.path.join(tree.path, ".git")):
        raise PackError(f"{tree.path} is no longer a git worktree.")
    admin = admin_folder(tree.path)
    # A killed create did not get to record it.
    if tree.data.setdefault("admin", admin) != admin:
        raise PackError(f"{tree.path} is no longer the git worktree that was made there.")
    if os.path.exists(os.path.join(admin, "locked")):
        raise PackError(f"{tree.path} is locked. Run `git worktree unlock` on it.")
    status = Status()
    _add_files(status, tree, "")
    if count := commits.count_only_here(tree):
        status.other.append(f"{count} commit{'s' if count > 1 else ''} that no other branch has")
    if os.path.isdir(os.path.join(admin, "modules")):
        status.other.append("submodules, which keep their own commits")
    return status


def _add_files(status: Status, tree: Tree, prefix: str) -> None:
    """Of the tree itself, or of the submodule at `prefix`."""
    folder = os.path.join(tree.path, prefix)
    lists = {"??": status.unknown, "!!": status.ignored}
    rows = git_rows(git(folder, "status", *_FLAGS, "--ignore-submodules=dirty"))
    for code, inner in rows:
        name = prefix + inner
        if not (name in tree.data.get("links", ()) and os.path.islink(f"{tree.path}/{name}")):
            lists.get(code, status.changed).append(name)
    if any(code[0] not in " ?!" for code, _ in rows):
        status.other.append("staged changes")
    for row in git(folder, "ls-files", "-v", "--stage", "-z").split("\0")[:-1]:
        name = prefix + row.partition("\t")[2]
        is_hidden = row[0] == "S" or row[0].islower()  # skip-worktree or assume-unchanged
        if row[2:8] == submodules.MODE:
            _add_submodule(status, tree, name)
        elif is_hidden and os.path.lexists(f"{tree.path}/{name}"):
            status.changed.append(name)


def _add_submodule(status: Status, tree: Tree, name: str) -> None:
    folder = os.path.join(tree.path, name)
    when_filled = tree.data.get("submodules", {}).get(name)
    if when_filled and os.path.isdir(os.path.join(folder, ".git")):
        status.working_copies.append(name)
        _add_files(status, tree, f"{name}/")
        if submodules.own_commits(folder) != when_filled:
            status.other.append(f"commits in the submodule {name}")
    elif os.path.lexists(folder):
        status.unknown.append(name)  # git never looks into a submodule that it has not filled.
