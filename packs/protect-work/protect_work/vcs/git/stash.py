"""`git stash`: what each entry holds, and where that goes."""

from __future__ import annotations

from hookpack.runtime.shell.model import UNKNOWN, Word
from protect_work.content import IGNORED, NEW, NOTHING, STASHED, TRACKED
from protect_work.disk import Entry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.arguments import Arguments
    from protect_work.content import Contents
    from protect_work.vcs.git.command import Command
    from protect_work.vcs.git.repository import Repository

_ACTIONS = "push save pop apply drop clear branch list show create store".split()


class Stash:
    """One from before the command has a `commit`, and its files are read when they matter."""

    def __init__(self, commit: str = "", title: str = "") -> None:
        self.commit = commit
        self.title = title
        self.files: dict[str, Entry] = {}
        self.added: set[str] = set()

    def contents(self) -> Contents:
        return NOTHING.union(*[entry.holds for entry in self.files.values()])

    def read(self, repository: Repository) -> None:
        if not self.commit:
            return
        commit, self.commit = self.commit, ""
        diff = ("diff", "--name-only", "--no-renames", "-z")
        tracked = repository.paths_from(*diff, "--diff-filter=d", f"{commit}^", commit, "--")
        unlike_disk = repository.paths_from(*diff, commit, "--")
        untracked = repository.paths_from("ls-tree", "-r", "--name-only", "-z", f"{commit}^3")
        for path in (*tracked, *untracked):
            holds = frozenset([(STASHED, f"{repository.name(path)} in {self.title}")])
            if path in tracked and path not in unlike_disk:  # It has been applied already.
                repository.load()
                holds = repository.first_held.get(path, NOTHING)
            self.files[path] = Entry(TRACKED if path in tracked else NEW, holds)


def stash(git: Command) -> None:
    arguments = git.arguments("-m --message")
    names = arguments.operands
    action = names.pop(0) if names and names[0] in _ACTIONS else "push"
    if action in ("push", "save"):
        git.disk.later(lambda: _push(git, arguments, names if action == "push" else []))
    elif action in ("pop", "apply", "branch"):
        chosen = names[1:] if action == "branch" else names
        git.disk.later(lambda: _apply(git, chosen, keeps=action == "apply"))
    elif action == "store":  # What `git stash create` made of the working files.
        git.disk.later(lambda: _push(git, arguments, []))
        git.disk.later(lambda: _apply(git, [], keeps=True))
    elif action == "drop":
        git.repository.advice = "commit it, or keep the stash"
        _drop(git, *_chosen(git, names))
    elif action == "clear":
        _drop(git, *_all(git))


def shown(git: Command) -> Contents:
    """What the patch from `git stash show -p` holds."""
    for entry in _chosen(git, git.arguments().operands[1:])[:1]:
        entry.read(git.repository)
        files = [f for f in entry.files.values() if f.status == TRACKED or "-u" in git.words]
        return NOTHING.union(*[file.holds for file in files])
    return NOTHING


def reflog(git: Command) -> None:
    """The list of stashes is a reflog."""
    arguments = git.arguments()
    action, *names = arguments.operands or [Word()]
    covers = arguments.has("--all") or any(name.endswith("stash") for name in names)
    at_once = {"now", "all"}.intersection(arguments.values("--expire"))
    if action == "expire" and covers and at_once and not arguments.has("-n --dry-run"):
        _drop(git, *_all(git))


def _push(git: Command, arguments: Arguments, pathspecs: list[Word]) -> None:
    repository, made = git.repository, Stash()
    statuses = [TRACKED]
    if arguments.has("-u --include-untracked -a --all"):
        statuses += [NEW, IGNORED] if arguments.has("-a --all") else [NEW]
    if arguments.has("-p --patch"):
        return
    for path in git.select(pathspecs):
        status = repository.status_of(path)
        staged = repository.index.get(path, NOTHING)
        if status not in statuses and path not in repository.removed:
            continue
        if arguments.has("-S --staged") and not staged:
            continue
        made.files[path] = Entry(status, staged | git.disk.take(path))
        if path in repository.added:
            made.added.add(path)
        if arguments.has("-k --keep-index"):
            repository.check_out(path)
        else:
            repository.reset_index(path)
    # With nothing to stash there is no new entry, and a later drop takes an older one.
    if made.files or (repository.has_deletions and not pathspecs):
        repository.stashes.insert(0, made)
        repository.has_deletions = False


def _apply(git: Command, names: list[Word], keeps: bool) -> None:
    repository = git.repository
    git.begin()
    for entry in _chosen(git, names)[:1]:
        entry.read(repository)
        for path, file in entry.files.items():
            present = git.disk.entries.get(path)
            holds = file.holds | (present.holds if present else NOTHING)
            if present and present.holds - repository.index.get(path, NOTHING) - file.holds:
                return  # git refuses to overwrite an edit, and keeps the stash.
            git.disk.put(path, Entry(file.status, holds))
            if path in entry.added:
                repository.added.add(path)
                repository.index[path] = holds
        if not keeps:
            _drop(git, entry)


def _all(git: Command) -> list[Stash]:
    git.disk.catch_up()
    repository = git.repository
    if not repository.knows_old_stashes:
        repository.knows_old_stashes = True
        for line in (repository.query("stash", "list", "--format=%H %gd (%s)") or "").splitlines():
            repository.stashes.append(Stash(*line.split(" ", 1)))
    return repository.stashes


def _chosen(git: Command, names: list[Word]) -> list[Stash]:
    stashes = _all(git)
    name = names[0] if names else "0"
    git.watcher.note_unknown(name)
    if UNKNOWN in name:
        return [*stashes]
    number = name.rpartition("{")[2].rstrip("}")
    return stashes[int(number) :][:1] if number.isdecimal() else []


def _drop(git: Command, *entries: Stash) -> None:
    for entry in entries:
        entry.read(git.repository)
        git.repository.stashes.remove(entry)
        git.disk.drop(entry.contents())


MODELS = {"stash": stash, "reflog": reflog}
