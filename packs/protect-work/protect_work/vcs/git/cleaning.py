"""The git commands that delete files."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.shell.model import Word
from protect_work.content import IGNORED, NEW, SUBMODULE, TRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.vcs.git.command import Command


def clean(git: Command) -> None:
    arguments = git.arguments("-e --exclude")
    forces = len(arguments.values("-f --force"))
    if arguments.has("-n --dry-run -i --interactive"):
        return
    if not forces and not any("requireforce=" in word.lower() for word in git.call.argv):
        return
    statuses = [NEW, IGNORED] if arguments.has("-x") else [NEW]
    statuses = [IGNORED] if arguments.has("-X") else statuses
    spared: list[Word] = []
    for name in (pattern.strip("/") for pattern in arguments.values("-e --exclude")):
        if arguments.has("-X") == name.startswith("!"):
            name = name.lstrip("!/")
            spared += [Word(f":!{name}"), Word(f":!*/{name}")]
    folders = set() if arguments.has("-d") or arguments.operands else _untracked_folders(git)
    for path, by_name in git.select([*(arguments.operands or [Word(".")]), *spared]).items():
        is_nested = os.path.lexists(os.path.join(path, ".git"))
        if git.repository.status_of(path) not in statuses or (is_nested and forces < 2):
            continue
        if folders.isdisjoint(paths.ancestors(path)):
            git.disk.take(path, by_name)


def _untracked_folders(git: Command) -> set[str]:
    """Those that hold no tracked file, which a clean without -d leaves alone."""
    git.begin()
    listed = git.repository.paths_from("ls-files", "-z", "--others", "--directory")
    staged = {folder for path in git.repository.index for folder in paths.ancestors(path)}
    return set(filter(os.path.isdir, listed)) - staged


def rm(git: Command) -> None:
    arguments = git.arguments()
    repository = git.repository
    if arguments.has("-n --dry-run") or not arguments.operands:
        return
    if arguments.has("--cached"):
        git.disk.later(lambda: _untrack(git, arguments.operands))
    elif arguments.has("-f --force"):  # Without it, git refuses to lose an edit.
        for path, by_name in git.select(arguments.operands).items():
            if repository.status_of(path) in (TRACKED, SUBMODULE):
                git.disk.take(path, by_name)
                repository.unstage(path, by_name)
    else:
        for path, by_name in git.select(arguments.operands).items():
            if path not in git.disk.entries:  # But it does not check a file that is gone.
                repository.unstage(path, by_name)


def _untrack(git: Command, pathspecs: list[Word]) -> None:
    repository = git.repository
    for path in git.select(pathspecs):
        entry = git.disk.entries.get(path)
        if entry and entry.status == TRACKED:
            if path not in repository.added:
                repository.removed.add(path)
            repository.added.discard(path)
            repository.unstage(path)
            entry.status = NEW


MODELS = {"clean": clean, "rm": rm}
