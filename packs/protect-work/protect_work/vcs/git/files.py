"""The git commands that overwrite the index and the working files."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import after
from hookpack.runtime.shell.model import UNKNOWN, Word
from protect_work.content import TRACKED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from protect_work.vcs.git.command import Command


def overwrite(
    git: Command,
    pathspecs: list[Word],
    source: str,
    staged: bool = True,
    spared: Container[str] = (),
) -> None:
    """Replace working files with those of a commit, and with `staged` the index's too."""
    repository = git.repository
    chosen = git.select(pathspecs)
    arriving = set(repository.removed)
    if source != "HEAD" and any(repository.status_of(path) != TRACKED for path in chosen):
        arriving.update(_added_in(git, source))
        for path in arriving:
            git.disk.below(path)  # Gives a file inside a new folder an entry of its own.
        chosen = git.select(pathspecs)
    for path, by_name in chosen.items():
        if path not in spared and (repository.status_of(path) == TRACKED or path in arriving):
            git.disk.take(path, by_name)
            if staged:
                repository.reset_index(path, by_name)


def _added_in(git: Command, source: str) -> list[str]:
    if source == "HEAD" or UNKNOWN in source or source.startswith("-"):
        return []
    diff = "diff-tree -r -z --name-only --diff-filter=A HEAD"
    return git.repository.paths_from(*diff.split(), source, "--")


def restore_from_index(git: Command, pathspecs: list[Word]) -> None:
    """git leaves a conflict alone unless it is told which side to take, or to merge again."""
    repository, arguments = git.repository, git.arguments()
    merges_again = arguments.has("-m --merge --conflict")
    takes_conflicts = merges_again or arguments.has("--ours --theirs -2 -3")
    for path, by_name in git.select(pathspecs).items():
        if merges_again and repository.merge_head:
            repository.unstage(path, by_name)
        if repository.status_of(path) == TRACKED and (
            takes_conflicts or path not in repository.unmerged
        ):
            repository.check_out(path, by_name)


def _reset_index(git: Command, pathspecs: list[Word]) -> None:
    for path, by_name in git.select(pathspecs).items():
        git.repository.reset_index(path, by_name)


def _split_source(git: Command, operands: list[Word]) -> tuple[str, list[Word]]:
    """The commit, if one comes first, and the pathspecs."""
    if "--" in git.words:
        pathspecs = after(git.words, "--")
        return (operands[0] if len(operands) > len(pathspecs) else ""), pathspecs
    if not operands or any(sign in operands[0] for sign in ("*", UNKNOWN)):
        return "", operands
    is_path = operands[0][:1] == ":" or git.disk.exists(os.path.join(git.cwd, operands[0]))
    return ("", operands) if is_path else (operands[0], operands[1:])


def reset(git: Command) -> None:
    arguments = git.arguments()
    source, pathspecs = _split_source(git, arguments.operands)
    if arguments.has("--hard --har --ha"):
        overwrite(git, [], source or "HEAD")
        if arguments.has("--recurse-submodules"):
            from protect_work.vcs.git.nested import discard_submodules

            discard_submodules(git, [])
    elif arguments.has("--merge"):
        git.begin()
        if staged := [Word(path) for path in (*git.repository.index, *git.repository.unmerged)]:
            overwrite(git, staged, "HEAD")
    elif not arguments.has("--soft --keep -p --patch"):
        git.disk.later(lambda: _reset_index(git, pathspecs))


def checkout(git: Command) -> None:
    arguments = git.arguments("-b -B --orphan --conflict")
    source, pathspecs = _split_source(git, arguments.operands)
    if arguments.has("-p --patch"):
        if git.call.stdin is None:
            return  # Nobody answers its questions.
        pathspecs = pathspecs or [Word(":/")]
    if pathspecs == [UNKNOWN] and "--" not in git.words and not source:
        git.watcher.note_unknown(UNKNOWN)  # More likely a branch than a file.
        source, pathspecs = UNKNOWN, []
    if arguments.has("-b -B --orphan") or not pathspecs:
        start = arguments.operands[0] if arguments.operands else ""
        created = arguments.values("-b -B --orphan")
        _switch(git, start, created, arguments.has("-f --force"), arguments.has("-B"))
    elif source:
        git.select(pathspecs)  # Reads their status.
        # A file that the commit lacks is left as it is.
        lacking = git.repository.added.difference(_added_in(git, source))
        overwrite(git, pathspecs, source, spared=lacking)
    else:
        restore_from_index(git, pathspecs)


def switch(git: Command) -> None:
    creating = "-c -C --create --force-create --orphan"
    arguments = git.arguments(creating)
    start = arguments.operands[0] if arguments.operands else ""
    discards = arguments.has("-f --force --discard-changes")
    _switch(git, start, arguments.values(creating), discards, arguments.has("-C --force-create"))


def _switch(git: Command, start: str, created: list[Word], discards: bool, resets: bool) -> None:
    if discards:
        overwrite(git, [], start or "HEAD")
    git.disk.later(lambda: git.repository.refs.switch(start, created[0] if created else ""))
    if resets:
        git.disk.catch_up()


def restore(git: Command) -> None:
    arguments = git.arguments("-s --source --conflict")
    pathspecs, sources = arguments.operands, arguments.values("-s --source")
    staged = arguments.has("-S --staged")
    if arguments.has("-p --patch"):  # Only piped answers can say yes to its questions.
        pathspecs = (pathspecs or [Word(":/")]) if git.call.stdin else []
    if not pathspecs:
        return
    if staged and not arguments.has("-W --worktree"):
        git.disk.later(lambda: _reset_index(git, pathspecs))
    elif staged or sources:
        overwrite(git, pathspecs, sources[-1] if sources else "HEAD", staged)
    else:
        restore_from_index(git, pathspecs)


def read_tree(git: Command) -> None:
    arguments = git.arguments()
    if arguments.has("--reset") and arguments.has("-u") and not arguments.has("-n --dry-run"):
        overwrite(git, [], arguments.operands[-1] if arguments.operands else "HEAD")


def checkout_index(git: Command) -> None:
    arguments = git.arguments("--prefix")
    if arguments.has("-f --force") and not arguments.has("--prefix"):
        everything = [Word(".")] if arguments.has("-a --all") else []
        if pathspecs := arguments.operands or everything:
            restore_from_index(git, pathspecs)


def apply(git: Command) -> None:
    """`git diff | git apply -R` is a discard by another name."""
    arguments = git.arguments()
    if arguments.has("-R --reverse") and not arguments.has("--check --cached --stat"):
        git.watcher.reverse_patch(git.call.stdin)


MODELS = {
    "apply": apply,
    "checkout": checkout,
    "checkout-index": checkout_index,
    "read-tree": read_tree,
    "reset": reset,
    "restore": restore,
    "switch": switch,
}
