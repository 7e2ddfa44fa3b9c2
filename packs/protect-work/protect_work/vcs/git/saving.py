"""The git commands that put work into the index or a commit."""

from __future__ import annotations

from hookpack.runtime.shell.model import Word
from protect_work.content import IGNORED, NEW, TRACKED
from protect_work.vcs.git.hooks import COMMIT_VALUED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.vcs.git.command import Command


def add(git: Command) -> None:
    arguments = git.arguments()
    if arguments.has("-n --dry-run -p --patch -i"):
        return
    if arguments.has("-N --intent-to-add"):
        git.disk.later(lambda: _stage_empty(git, arguments.operands))
        return
    statuses = [TRACKED] if arguments.has("-u --update") else [TRACKED, NEW]
    if arguments.has("-f --force"):
        statuses.append(IGNORED)
    if arguments.operands or arguments.has("-A --all -u --update"):
        git.disk.later(lambda: _stage(git, arguments.operands, statuses))


def _stage(git: Command, pathspecs: list[Word], statuses: list[str]) -> list[str]:
    chosen = [path for path in git.select(pathspecs) if git.repository.status_of(path) in statuses]
    for path in chosen:
        git.repository.stage(path)
    return chosen


def _stage_empty(git: Command, pathspecs: list[Word]) -> None:
    for path in _stage(git, pathspecs, [NEW]):
        git.repository.index.pop(path, None)


def commit(git: Command) -> None:
    arguments = git.arguments(COMMIT_VALUED, "-u -S")
    if not arguments.has("--dry-run"):
        git.disk.later(lambda: _commit(git, arguments.operands, arguments.has("-a --all")))


def _commit(git: Command, pathspecs: list[Word], takes_all: bool) -> None:
    repository = git.repository
    git.begin()
    chosen = _stage(git, pathspecs, [TRACKED]) if pathspecs or takes_all else []
    if not pathspecs:
        repository.removed.clear()
        chosen = [*repository.index]
    for path in chosen:
        git.disk.saved.update(repository.index.pop(path, ()))
        repository.added.discard(path)


def mv(git: Command) -> None:
    arguments = git.arguments()
    if len(arguments.operands) < 2 or arguments.has("-n --dry-run"):
        return
    flags = [] if arguments.has("-f --force") else ["-n"]
    git.call.shell.run(["mv", *flags, "--", *arguments.operands], git.call, git.cwd)
    git.disk.later(lambda: _stage(git, arguments.operands, [TRACKED, NEW]))


MODELS = {"add": add, "commit": commit, "mv": mv}
