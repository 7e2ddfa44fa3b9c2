"""The git subcommands that search, stage, move or delete files. `argv` starts at the subcommand."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._ignores import Ignores
from hookpack.runtime._shell.programs.arguments import Arguments, after
from hookpack.runtime._shell.programs.effects import is_folder, path_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_files.policy import GUARD, READ_ONLY
from protect_files.programs.names import listing
from protect_files.programs.repository import SECONDS, Repository
from protect_files.shell_guard import Guard, Refused

_PLACEHOLDER = "/.claude/hookpack/.keep"  # Holds nothing, and the next prompt puts it back.


def grep(call: Call, guard: Guard) -> Stream:
    from protect_files.programs.searchers import query_of, report

    arguments = parse("grep", call.argv[1:])
    query, operands = query_of(arguments, "basic")
    repository = Repository(call.cwd, guard)
    after_dashes = after(call.argv, "--")
    # Before `--`, a word that is no path is a revision.
    specs = [
        word
        for word in operands
        if word in after_dashes or "*" in word or os.path.exists(path_of(word, repository.cwd))
    ]
    files = [file for file in repository.notable(specs) if query.prints_from(file)]
    if arguments.has("--untracked --exclude-standard"):
        if not arguments.has("--no-exclude-standard"):
            files = repository.listed(files, "--cached", "--others", "--exclude-standard")
    elif not arguments.has("--no-index"):
        files = repository.listed(files)
    return Stream() if arguments.has("-L") else report(arguments, query, files, guard)


def add(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:], "--chmod")
    if arguments.has("-n --dry-run") or not (arguments.operands or arguments.has("-A --all")):
        return Stream()
    repository = Repository(call.cwd, guard)
    ignores = None if arguments.has("-f --force") else Ignores()
    found = repository.notable(arguments.operands or [":/"], ignores=ignores)
    files = [file for file in found if not os.path.islink(file)]
    named = [paths.absolute(word, repository.cwd) for word in arguments.operands]
    guard.sends(guard.first_marks(file for file in files if file in named))
    files = [file for file in files if file not in named]
    if not ignores:
        guard.sends(guard.first_marks(repository.listed(files, "--others")))
    elif not arguments.has("-u --update"):
        files = [file for file in files if not ignores.covers(file, repository.top)]
        guard.sends(guard.first_marks(repository.listed(files, "--others", "--exclude-standard")))
    return Stream()


def archive(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:], "-o --output --format --prefix")
    repository = Repository(call.cwd, guard)
    guard.sends(guard.first_marks(repository.listed(repository.notable(arguments.operands[1:]))))
    return Stream()


def remove(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:])
    if not arguments.has("--cached -n --dry-run") and arguments.operands:
        repository = Repository(call.cwd, guard)
        named = [paths.absolute(word, repository.cwd) for word in arguments.operands]
        files = repository.notable(arguments.operands, changing=True)
        for file in [f for f in files if f in named] + repository.listed(files):
            guard.removes(file)
    return Stream()


def move(call: Call, guard: Guard) -> Stream:
    from hookpack.runtime._shell.programs import copying

    arguments = Arguments(call.argv[1:])
    if arguments.has("-n --dry-run"):
        return Stream()
    sources = arguments.operands[:-1]
    if not sources or not all(is_folder(path_of(word, call.cwd)) for word in sources):
        return copying.move(call, guard)
    # What is committed moves with its folder, and git can put it back.
    repository = Repository(call.cwd, guard)
    files = repository.notable(sources, changing=True)
    committed = repository.listed(files)
    for file in files:
        finding = guard.policy.on_write(file, follow=False)
        if file not in committed or (finding and finding.tier == GUARD):
            guard.removes(file)
    return Stream()


def restore(call: Call, guard: Guard) -> Stream:
    """Putting back a committed lock file is how a conflict in it is settled."""
    arguments = Arguments(call.argv[1:], "-b -B -s --source")
    if arguments.has("-S --staged") and not arguments.has("-W --worktree"):
        return Stream()
    for word in arguments.operands:
        path = guard.known(path_of(word, call.cwd))
        finding = guard.policy.on_write(path) if os.path.isfile(path) else None
        guard.refuse(finding if finding and finding.tier != READ_ONLY else None)
    return Stream()


def clean(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:], "-e --exclude")
    if arguments.has("-n --dry-run -i --interactive -h --help"):
        return Stream()
    flags = [name for name, _ in arguments.options if name in ("-d", "-x", "-X")]
    flags += [f"--exclude={value}" for value in arguments.values("-e --exclude")]
    is_narrowed = arguments.operands or arguments.has("-e --exclude")
    if is_narrowed or _may_clean_protected(call, guard, arguments.has("-x -X")):
        _remove_untracked(call, guard, [*flags, "--", *arguments.operands])
    return Stream()


def _may_clean_protected(call: Call, guard: Guard, with_ignored: bool) -> bool:
    """A first look, by the status that protect-work needs anyway."""
    from hookpack.runtime import _git, process

    top = Repository(call.cwd, guard).top
    try:
        result = _git.status(top, SECONDS, leave=True)
        for line in process.decode(result.stdout).split("\0"):
            if line.startswith("??") or (with_ignored and line.startswith("!!")):
                guard.removes(path_of(line[3:], top))
    except (Refused, OSError, ValueError):
        return True
    return not result.ok


def stash(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:], "-m --message")
    if arguments.operands[:1] == ["show"] and arguments.has("-p --patch"):
        from protect_files.programs.whole_diffs import in_git_diff

        name = [*arguments.operands, "0"][1]
        name = f"stash@{{{name}}}" if name.isdigit() else name
        revisions = Arguments([Word(f"{name}^1"), Word(name)])
        return Stream(marks=in_git_diff("diff", revisions, call, guard))
    if arguments.has("-a --all"):
        _remove_untracked(call, guard, ["-dx", "--", *after(call.argv, "--")])
    return Stream()


def _remove_untracked(call: Call, guard: Guard, words: list[str]) -> None:
    for line in Repository(call.cwd, guard).ask("clean", "--dry-run", *words).splitlines()[:2000]:
        if line.startswith("Would remove "):
            path = path_of(line.removeprefix("Would remove ").strip('"'), call.cwd)
            if not path.rstrip("/").endswith(_PLACEHOLDER):
                guard.removes(path)


def ls_files(call: Call, guard: Guard) -> Stream:
    if not guard.has_pipes:
        return Stream()
    arguments, repository = Arguments(call.argv[1:]), Repository(call.cwd, guard)
    known = "-c --cached -o --others -i --ignored -m --modified -d --deleted --exclude-standard"
    options = [name for name, _ in arguments.options if name in known.split()]
    files = repository.listed(repository.notable(arguments.operands, changing=True), *options)
    names = (os.path.relpath(file, repository.cwd).replace(os.sep, "/") for file in files)
    return listing([*names, UNKNOWN])


def rev_parse(call: Call, guard: Guard) -> Stream:
    top = Repository(call.cwd, guard).top
    if call.argv[-1] in ("--git-dir", "--git-common-dir"):
        return listing([f"{top}/.git"])
    return listing([top if call.argv[-1] == "--show-toplevel" else UNKNOWN])


def apply(call: Call, guard: Guard) -> Stream:
    from hookpack.runtime._shell.programs.editors import patch

    return patch(call, guard)


MODELS = {
    **dict.fromkeys(("add", "stage"), add),
    **dict.fromkeys(("checkout", "restore"), restore),
    "apply": apply,
    "archive": archive,
    "clean": clean,
    "grep": grep,
    "ls-files": ls_files,
    "mv": move,
    "rev-parse": rev_parse,
    "rm": remove,
    "stash": stash,
}
