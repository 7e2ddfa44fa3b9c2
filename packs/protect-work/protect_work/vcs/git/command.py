"""One call of git: its own options, and the model for its subcommand."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards, paths
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_work.places import SCRATCH, is_within
from protect_work.signs import may_be_alias
from protect_work.vcs.git.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from protect_work.watcher import Watcher

_GLOBAL = "-C -c --git-dir --work-tree --namespace --config-env"
_RESUMABLE = ("cherry-pick", "merge", "rebase", "revert")


class Command:
    def __init__(self, call: Call, watcher: Watcher, repository: Repository, cwd: str) -> None:
        self.call = call
        self.watcher = watcher
        self.disk = watcher.disk
        self.repository = repository
        self.cwd = cwd
        self.words: list[Word] = []
        self.settings: list[Word] = []  # Those given with -c.

    def arguments(self, valued: str = "", attached: str = "") -> Arguments:
        return Arguments(self.words, valued, attached=attached)

    def begin(self) -> None:
        """Before a step that depends on the state of the files."""
        self.disk.catch_up()
        self.repository.load()

    def select(self, pathspecs: list[Word]) -> dict[str, bool]:
        """The changed paths that match, each with whether it was named. None match everything."""
        self.disk.catch_up()
        top = self.repository.top
        wanted: list[str] = []
        unwanted: list[str] = []
        for spec in pathspecs:
            self.watcher.note_unknown(spec)
            excludes, pattern = self._pattern(spec.replace(UNKNOWN, "*"))
            (unwanted if excludes else wanted).append(pattern)
        self._begin_with(wanted)
        found = [path for pattern in wanted or [top] for path in self._matching(pattern)]
        spared = [path for pattern in unwanted for path in self._matching(pattern)]
        left_out, named = set(self._entries(spared)), set(wanted or [top])
        return {path: path in named for path in self._entries(found) if path not in left_out}

    def _begin_with(self, patterns: list[str]) -> None:
        """As `begin`, but of plain files git is asked about those alone."""
        if all(map(os.path.isfile, patterns)):
            self.disk.load_files(patterns)
        if not patterns or not self.disk.files_read.issuperset(patterns):
            self.repository.load()

    def _entries(self, found: list[str]) -> list[str]:
        """A later pattern may have divided the entry of a folder that an earlier one matched."""
        whole = self.disk.entries
        return [
            inner
            for path in found
            for inner in ([path] if path in whole else self.disk.below(path) or [path])
        ]

    def _pattern(self, spec: str) -> tuple[bool, str]:
        magic = ""
        if spec.startswith(":("):
            magic, _, spec = spec[2:].partition(")")
        elif spec.startswith(":"):
            rest = spec[1:].lstrip("/!^")
            magic, spec = spec[1 : len(spec) - len(rest)], rest
        base = self.repository.top if "/" in magic or "top" in magic else self.cwd
        excludes = any(sign in magic for sign in ("!", "^", "exclude"))
        return excludes, self.disk.places.resolve(os.path.join(base, spec))

    def _matching(self, pattern: str) -> list[str]:
        repository = self.repository
        if _wildcards.is_literal(repository.name(pattern)) or os.path.lexists(pattern):
            is_file = os.path.isfile(pattern)
            candidates = repository.index.keys() & {pattern} if is_file else repository.index
            staged = [path for path in candidates if is_within(path, pattern)]
            return [*self.disk.below(pattern), *staged]
        found = [*repository.index]
        folders = [repository.top]
        for folder in folders:
            found += (inside := self.watcher.worth_a_look(folder))
            folders += [path for path in inside if os.path.isdir(path)]
        name = repository.name(pattern)
        return [path for path in found if _wildcards.matches(name, repository.name(path))]


def git(call: Call, watcher: Watcher) -> Stream:
    options = Arguments(call.argv[1:], _GLOBAL, stop_after=1)
    if not options.operands or "--help" in call.argv:
        return Stream()
    name, *words = options.operands
    cwd = call.cwd
    for folder in (*options.values("-C"), *options.values("--work-tree")):
        cwd = path_of(folder or ".", cwd)
    if UNKNOWN in cwd:
        watcher.note_unknown(cwd)
        return Stream()
    cwd = os.path.realpath(paths.native(cwd))
    repository = watcher.disk.checkout(cwd) if os.path.isdir(cwd) else None
    if name in ("clone", "init"):
        watcher.has_run_others = True
        if words and UNKNOWN not in words[-1] and ":" not in words[-1]:
            watcher.make_folder(watcher.disk.places.resolve(path_of(words[-1], cwd)))
    if not isinstance(repository, Repository):
        return Stream()
    if may_be_alias(name) and (alias := _alias(name, options, repository)):
        from protect_work.vcs.git.aliases import follow_alias

        return follow_alias(alias, call, options, cwd, repository.top)
    if name != "push" and watcher.disk.places.area(repository.top) == SCRATCH:
        return Stream()
    command = Command(call, watcher, repository, cwd)
    command.words, command.settings = words, options.values("-c")
    if any(word.startswith("--pathspec-from-file") for word in words):
        from protect_work.vcs.git.listed_paths import with_listed_paths

        command.words = with_listed_paths(command)
    return _follow(name, options, command)


def _follow(name: str, options: Arguments, command: Command) -> Stream:
    if name in ("commit", "push", "merge", "am", "rebase", "config", "cherry-pick", "pull"):
        from protect_work.vcs.git.hooks import check_hooks

        check_hooks(name, command)
    if name in _RESUMABLE and {"--abort", "--skip"}.intersection(command.words):
        from protect_work.vcs.git.merging import abort

        abort(name, command)
    if model := _model(name):
        model(command)
    if name in ("diff", "diff-index", "diff-files"):
        from protect_work.vcs.git.printing import check_difference

        check_difference(command)
    if not command.watcher.is_captured(command.call):
        return Stream()
    from protect_work.vcs.git.printing import printed

    return printed(name, command)


def _alias(name: str, options: Arguments, repository: Repository) -> str:
    for setting in reversed(options.values("-c")):
        if setting.startswith(f"alias.{name}="):
            return setting.partition("=")[2]
    if UNKNOWN in name:
        return ""
    return (repository.query("config", "--get", f"alias.{name}") or "").strip()


def _model(name: str) -> Callable[[Command], None] | None:
    """A module loads only when a command needs it."""
    if name in "apply checkout checkout-index read-tree reset restore switch".split():
        from protect_work.vcs.git.files import MODELS
    elif name in ("add", "commit", "mv"):
        from protect_work.vcs.git.saving import MODELS
    elif name in ("clean", "rm"):
        from protect_work.vcs.git.cleaning import MODELS
    elif name in ("submodule", "worktree"):
        from protect_work.vcs.git.nested import MODELS
    elif name in "branch bundle cherry-pick fetch format-patch merge rebase tag update-ref".split():
        from protect_work.vcs.git.branches import MODELS
    elif name in ("stash", "reflog"):
        from protect_work.vcs.git.stash import MODELS
    elif name in ("config", "push"):
        from protect_work.vcs.git.push import MODELS
    else:
        return None
    return MODELS[name]
