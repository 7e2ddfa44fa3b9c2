"""The git subcommands that print files or their changes. `argv` starts at the subcommand."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import NOTHING, is_folder, path_of
from hookpack.runtime.shell.model import Call, Stream, Word
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks
    from protect_files.programs.repository import Repository

_LOG_VALUED = """-n --max-count --skip -S -G -L --grep --author --since --after --until --before
    --output"""
_SUMMARIES = """--stat --numstat --shortstat --name-only --name-status --summary --quiet -s
    --no-patch --raw --compact-summary --dirstat"""
_PATCHES = "-p -u -U --patch --unified --word-diff -L"


def show(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:], _LOG_VALUED, attached="-U")
    for name in arguments.values("--output"):
        guard.changes(path_of(name, call.cwd))
    is_log = call.program in ("log", "whatchanged")
    quiet = call.program == "cat-file" and arguments.has("-e -t -s")
    if quiet or ((is_log or arguments.has(_SUMMARIES)) and not arguments.has(_PATCHES)):
        return Stream()
    specs = [*arguments.operands, *(span.rpartition(":")[2] for span in arguments.values("-L"))]
    marks = _in_named(specs, arguments, call, guard) if specs else NOTHING
    is_whole = call.program in ("diff", "log", "show") and not arguments.has("--no-index -L")
    if is_whole and not marks:
        from protect_files.programs.whole_diffs import in_git_diff

        marks = in_git_diff(call.program, arguments, call, guard)
    return Stream(marks=marks)


def _in_named(specs: list[str], arguments: Arguments, call: Call, guard: Guard) -> Marks:
    """The marks of the files that these revisions and pathspecs name."""
    marks = NOTHING
    exclusions = [spec for spec in specs if spec.startswith((":!", ":^", ":(exclude"))]
    for spec in (spec for spec in specs if spec not in exclusions):
        path = path_of(spec, call.cwd)
        if ":" in spec:
            file = spec.rpartition(":")[2]
            base = call.cwd if file[:2] == "./" else _repository(call, guard).top
            marks |= guard.contents(path_of(file, base))
        elif not is_folder(path) and "*" not in spec:
            # A word with a slash that is no file is a branch, even `secrets/rotate`.
            if "/" not in spec or "--" in call.argv or os.path.exists(guard.known(path)):
                marks |= guard.contents(path)
        elif arguments.has("--no-index"):
            marks |= guard.first_marks(guard.notable(path))
        elif spec not in (".", "*") and ("*" in spec or not call.program.startswith("diff")):
            repository = _repository(call, guard)
            marks |= guard.first_marks(repository.listed(repository.notable([spec, *exclusions])))
    return marks


def _repository(call: Call, guard: Guard) -> Repository:
    from protect_files.programs.repository import Repository

    return Repository(call.cwd, guard)


def status(call: Call, guard: Guard) -> Stream:
    """With -v it shows what is staged, and with -vv what is not, too."""
    from protect_files.programs.whole_diffs import in_git_diff

    times = len(Arguments(call.argv[1:]).values("-v --verbose"))
    diffs = [Arguments([Word("--cached")]), Arguments([])][:times]
    return Stream(marks=NOTHING.union(*(in_git_diff("diff", d, call, guard) for d in diffs)))
