"""The svn, hg and p4 subcommands that the table cannot describe."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._shell.programs import copying
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.checkouts import ask
from protect_files.shell_guard import Guard

# What sweeps away ignored files, which secrets nearly always are.
_SWEEPS = {
    "cleanup": "--remove-ignored",
    "purge": "--all -i --ignored",
    "clean": "--all -I -a",
}


def vcs(call: Call, guard: Guard) -> Stream:
    words = parse(f"{call.program}/", call.argv[1:]).operands or [Word("")]
    inner = Call(words, call.cwd, call.env, call.stdin, call.line, call.shell)
    arguments = Arguments(words[1:])
    if words[0] in ("mv", "move", "rename", "ren"):
        return copying.move(inner, guard)
    if words[0] in ("cp", "copy"):
        inner.argv = [*words, Word("-r")]
        return copying.copy(inner, guard)
    if words[0] == "tickets":
        return Stream(marks=guard.contents(os.path.join(guard.policy.home, ".p4tickets")))
    if arguments.has(_SWEEPS.get(words[0], "")) and not arguments.has("-n -p --print"):
        for folder in arguments.operands or [Word(".")]:
            for path in guard.notable(path_of(folder.removesuffix("..."), call.cwd)):
                guard.removes(path)
    if words[0] == "cleanup" and arguments.has("--remove-unversioned"):
        for folder in arguments.operands or [Word(".")]:
            _remove_unversioned(guard.known(path_of(folder, call.cwd)), guard)
    guard.opens_files |= words[0] in ("edit", "open", "lock", "reconcile")
    is_diff = words[0] in ("diff", "di", "export") and not arguments.has("--summarize --stat")
    if words[0] == "log" and call.program == "hg":
        is_diff = arguments.has("-p --patch")
    if is_diff and call.program != "p4" and (call.program, words[0]) != ("svn", "export"):
        from protect_files.programs.whole_diffs import in_other_diff

        if marks := in_other_diff(call.program, inner, guard):
            return Stream(marks=marks)
    # `file#3` and `file@12` name revisions of the file.
    call.argv = [w if w.marks or w[:1] == "-" else Word(_without_revision(w)) for w in call.argv]
    return guard.by_table(call)


def _remove_unversioned(folder: str, guard: Guard) -> None:
    """Subversion leaves what it ignores."""
    if secrets := list(guard.notable(folder)):
        lines = ask("svn", "status", "--", folder + "@").splitlines()
        unversioned = [os.path.normpath(line[8:]) for line in lines if line.startswith("?")]
        for path in secrets:
            if any(paths.relative(path, each) is not None for each in unversioned):
                guard.removes(path)


def _without_revision(word: str) -> str:
    folder, slash, name = word.rpartition("/")
    return folder + slash + name.partition("#")[0].partition("@")[0]
