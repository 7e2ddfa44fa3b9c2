"""What git prints into a pipe or a file: a patch that saves work, or names for the next step."""

from __future__ import annotations

from hookpack.runtime.shell.model import UNKNOWN, Stream, Word
from protect_work.content import NOTHING, TRACKED
from protect_work.vcs.git.files import overwrite
from protect_work.watcher import Carried, Unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.content import Contents
    from protect_work.vcs.git.command import Command

# Really run, but only with these options, none of which writes or starts anything.
_LISTINGS = {
    "branch": "-a -r -v -l --list --all --merged --no-merged --contains --format --show-current "
    "--sort --no-color",
    "clean": "-n --dry-run -d -x -X",
    "diff": "-z --name-only --cached --staged --diff-filter --relative",
    "for-each-ref": "--format --merged --no-merged --sort --count",
    "ls-files": "-z -o -m -i -c -d --others --modified --ignored --cached --deleted --directory "
    "--exclude-standard",
    "rev-parse": "--show-toplevel --abbrev-ref --git-dir --short",
    "status": "-s -z -u -b --short --porcelain --ignored --untracked-files",
    "symbolic-ref": "-q --quiet --short",
}
_CURRENT_BRANCH = (
    "branch --show-current",
    "rev-parse --abbrev-ref HEAD",
    "symbolic-ref --short HEAD",
)
_SUMMARIES = "--stat --name-only --name-status --numstat --shortstat --quiet"


def printed(name: str, git: Command) -> Stream:
    arguments = git.arguments("--format --sort", "-u")
    if name == "diff" and not arguments.has(_SUMMARIES):
        return Stream(marks=frozenset([Carried(lambda: _patched(git))]))
    if name == "stash" and git.words[:1] == ["show"] and arguments.has("-p --patch"):
        from protect_work.vcs.git.stash import shown

        held = shown(git)
        return Stream(marks=frozenset([Carried(lambda: held)]))
    if name == "archive":
        return Stream(marks=frozenset([Unpacked(lambda folder: _unpack(git, folder))]))
    if not git.watcher.reads_listings or any(UNKNOWN in word for word in git.words):
        return Stream()
    if " ".join([name, *git.words]) in _CURRENT_BRANCH:
        git.disk.catch_up()
        if git.repository.refs.current:
            return Stream(git.repository.refs.current.removeprefix("refs/heads/") + "\n")
    if name in ("stash", "worktree"):
        is_listing = git.words in (["list"], ["list", "--porcelain"], ["list", "--format=%gd"])
    else:
        allowed = _LISTINGS.get(name, "").split()
        is_listing = bool(allowed) and all(option in allowed for option, _ in arguments.options)
    if name == "branch" and arguments.operands:  # Which would otherwise make a branch.
        is_listing &= arguments.has("--list --merged --no-merged --contains")
    if name == "clean":
        is_listing &= arguments.has("-n --dry-run")
    if name == "symbolic-ref":
        is_listing &= len(arguments.operands) == 1
    if not is_listing:
        return Stream()
    words = ["-C", git.cwd, "-c", "color.ui=never", name, *git.words]
    return git.repository.listing(words, git.call, git.watcher) or Stream()


def check_difference(git: Command) -> None:
    """`git diff --quiet` fails while there is an edit to show."""
    options = {option for option, _ in git.arguments().options} - {"--cached", "--staged"}
    is_test = options and options <= {"--quiet", "--exit-code"}
    is_plain = not git.watcher.has_run_others and UNKNOWN not in "".join(git.words)
    if is_test and is_plain and _patched(git) - git.disk.saved:
        git.watcher.failing = git.call


def _unpack(git: Command, folder: str) -> None:
    source, *pathspecs = git.arguments("--format").operands or [Word("HEAD")]
    if folder == git.cwd and not git.arguments().has("--prefix"):
        overwrite(git, pathspecs or [Word(".")], source, staged=False)


def _patched(git: Command) -> Contents:
    arguments, repository = git.arguments(), git.repository
    with_staged = "HEAD" in arguments.operands
    held = NOTHING
    for path in git.select([word for word in arguments.operands if word != "HEAD"]):
        staged = repository.index.get(path, NOTHING)
        if arguments.has("--cached --staged"):
            held |= staged
        elif path in git.disk.entries and repository.status_of(path) == TRACKED:
            held |= git.disk.entries[path].holds - (NOTHING if with_staged else staged)
    return held
