"""git: a linked worktree on the branch `worktree-NAME`, as the client makes it."""

from __future__ import annotations

import os

from hookpack.runtime.paths import checkout_top
from worktree import records
from worktree.programs import git
from worktree.system import Status, System, Tree, size_of
from worktree.systems.git import checkout, commits, start, submodules
from worktree.systems.git.status import read_status


class Git(System):
    marker = ".git"

    def find_root(self, cwd: str) -> str | None:
        return checkout_top(cwd, (".git",))

    def size(self, tree: Tree) -> int | None:
        folders = tree.paths or start.client_settings(tree.source)["sparsePaths"]
        names = git(tree.source, "--literal-pathspecs", "ls-files", "-z", "--", *folders)
        return size_of(tree.source, names)

    def create(self, tree: Tree) -> None:
        settings = start.client_settings(tree.source)
        # git fails on meeting another worktree half made, and FETCH_HEAD is shared.
        with records.lock(f"\0git {tree.source}"):
            base = start.starting_commit(tree, settings)
            checkout.add_worktree(tree, base, tree.paths or settings["sparsePaths"])
        tree.data["links"] = start.link_folders(tree, settings)
        tree.data["submodules"] = submodules.fill(tree)

    def included(self, tree: Tree) -> list[str] | None:
        names = checkout.share_hooks(tree)
        if os.path.isfile(os.path.join(tree.source, ".worktreeinclude")):
            rules = "--exclude-from=.worktreeinclude"
            listed = git(tree.source, "ls-files", "-z", "-o", "-i", rules)
            names += git(tree.source, "check-ignore", "-z", "--stdin", stdin=listed, accept=(0, 1))
        return [name for name in names.split("\0")[:-1] if not name.endswith("/")]

    def status(self, tree: Tree) -> Status:
        return read_status(tree)

    def keep(self, tree: Tree) -> str:
        names = commits.save(tree)
        return f"the commits are on {' and '.join(names)}" if names else ""

    def moved(self, tree: Tree, folder: str) -> None:
        git(folder, "worktree", "repair")
        tree.data["folder"] = folder
        tree.save()

    def reconnect(self, tree: Tree, source: str, folder: str) -> bool:
        name = os.path.basename(tree.data.get("admin", ""))
        admin = os.path.realpath(os.path.join(checkout.common_folder(source), "worktrees", name))
        if not checkout.belongs_to(admin, tree):
            return False
        git(source, "worktree", "repair", folder)
        tree.data["admin"] = admin
        return True

    def release(self, tree: Tree) -> None:
        if "branch" not in tree.data or not os.path.isdir(tree.source):
            return
        with records.lock(f"\0git {tree.source}"):
            folder = tree.data["folder"]
            holding_work = commits.save(tree)
            if not os.path.lexists(folder):
                git(tree.source, "worktree", "remove", "-ff", "--", folder, accept=(0, 128))
            if tree.data["branch"] not in holding_work:
                # git refuses if it is gone, or if the user has checked it out elsewhere.
                git(tree.source, "branch", "-D", tree.data["branch"], accept=(0, 1))


SYSTEM: System = Git()
