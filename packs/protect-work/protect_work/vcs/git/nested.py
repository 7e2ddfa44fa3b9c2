"""Submodules and linked worktrees."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import after
from hookpack.runtime.shell.model import UNKNOWN, Word
from protect_work.content import IGNORED, SUBMODULE
from protect_work.vcs.git.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.vcs.git.command import Command


def submodule(git: Command) -> None:
    action, *rest = git.arguments().operands or [Word()]
    if action in ("update", "deinit") and git.arguments().has("-f --force"):
        discard_submodules(git, rest)
    elif action == "foreach":
        words = after(git.words, "foreach")
        script = " ".join(words[1:] if words[:1] == ["--recursive"] else words)
        for path in git.select([]):
            if git.repository.status_of(path) == SUBMODULE:
                git.call.shell.run(["sh", "-c", script], git.call, path)


def discard_submodules(git: Command, pathspecs: list[Word]) -> None:
    for path in git.select(pathspecs):
        if git.repository.status_of(path) == SUBMODULE:
            git.call.shell.run(["git", "reset", "--hard"], git.call, path)


def worktree(git: Command) -> None:
    arguments = git.arguments("-b -B --reason")
    action, name, *_ = [*arguments.operands, Word(), Word()]
    git.watcher.note_unknown(name)
    if not name or UNKNOWN in name:
        return
    path = git.disk.places.resolve(os.path.join(git.cwd, name), follow=True)
    if action == "add":
        git.watcher.make_folder(path)
    if action != "remove":
        return
    if not os.path.isdir(path):  # git also takes the last part of a worktree's path.
        listing = (git.repository.query("worktree", "list", "--porcelain") or "").splitlines()
        known = [line.partition(" ")[2] for line in listing if line.startswith("worktree ")]
        path = next((each for each in known if each.endswith(f"/{name}")), path)
    linked = git.disk.checkout(path) if os.path.isfile(os.path.join(path, ".git")) else None
    if linked:
        git.disk.catch_up()
        linked.load()
        statuses = {git.disk.entries[inner].status for inner in git.disk.below(path)}
        # Unforced, git refuses if there are changes, and deletes ignored files without a word.
        if arguments.has("-f --force") or statuses <= {IGNORED}:
            git.disk.remove(path, by_name=False)
            git.disk.drop(frozenset(linked.stored()))
            if isinstance(linked, Repository):  # All worktrees share one list of stashes.
                git.repository.stashes[:0] = [made for made in linked.stashes if not made.title]
            del git.disk.checkouts[path]
            git.repository.refs.abandon_head_of(path)


MODELS = {"submodule": submodule, "worktree": worktree}
