"""git may change its own folder and check files out. It may not show, stage or delete a secret."""

from __future__ import annotations

from hookpack.runtime import paths
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Call, Stream
from protect_files.shell_guard import Guard

_PRINT_CHANGES = "annotate blame cat-file diff difftool log show whatchanged"
_TOUCH_FILES = "add apply archive checkout clean grep ls-files mv restore rev-parse rm stage stash"


def git(call: Call, guard: Guard) -> Stream:
    options = parse("git", call.argv[1:])
    if not options.operands:
        return Stream()
    cwd = call.cwd
    for folder in options.values("-C"):
        cwd = path_of(folder, cwd)
    inner = Call(options.operands, cwd, call.env, call.stdin, call.line, call.shell)
    if inner.argv[:2] == ["worktree", "add"]:
        folders = Arguments(inner.argv[2:], "-b -B --reason").operands[:1]
        guard.new_worktrees += [paths.absolute(folder, cwd) for folder in folders]
    usage = parse(f"git/{inner.program}", inner.argv[1:])
    if usage.family:
        return guard.apply(inner, usage.roles, usage.usual)
    if inner.program == "config":
        arguments = Arguments(inner.argv[1:], "-f --file")
        sets = len(arguments.operands) > 1 or arguments.has("--unset --unset-all")
        files = [word for word in arguments.values("-f --file") if ".git/" not in word]
        return guard.apply(inner, [("edit" if sets else "in", word) for word in files], "name")
    if inner.program == "status" and Arguments(inner.argv[1:]).has("-v --verbose"):
        from protect_files.programs.git_changes import status

        return status(inner, guard)
    if inner.program in _PRINT_CHANGES.split():
        from protect_files.programs.git_changes import show

        return show(inner, guard)
    if inner.program in _TOUCH_FILES.split():
        from protect_files.programs.git_files import MODELS

        return MODELS[inner.program](inner, guard)
    return Stream()
