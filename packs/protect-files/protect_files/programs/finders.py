"""find and fd, followed over the protected files and the folders that lead to them."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import NOTHING, is_folder, path_of
from hookpack.runtime._shell.programs.find_expression import Expression
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word, marked
from protect_files.programs.names import listing
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookpack.runtime._shell.programs.effects import Marks

MAX_RUNS = 100
_FD_RUNNERS = ("-x", "--exec", "-X", "--exec-batch")


def find(call: Call, guard: Guard) -> Stream:
    words = [word for word in call.argv[1:] if word not in ("-H", "-L", "-P", "-E")]
    count = next((n for n, w in enumerate(words) if w[:1] == "-" or w in ("(", "!")), len(words))
    expression = Expression(words[count:])
    runners = [term for term in expression.actions if term[0].startswith(("-exec", "-ok"))]
    deletes = ["-delete"] in expression.actions
    if not (runners or deletes or guard.has_pipes):
        return Stream()
    printed, marks, runs = [], NOTHING, 0
    for start in words[:count] or [Word(".")]:
        top = guard.known(path_of(start, call.cwd))
        if deletes:
            guard.refuse(guard.policy.on_write(top))
        for shown, path, term in _visits(start, top, expression, "-L" in call.argv, guard):
            if term[0] == "-delete" and not is_folder(path):
                guard.removes(path)
            elif term[0].startswith("-print"):
                printed.append(shown)
            elif term in runners and (runs := runs + 1) <= MAX_RUNS:
                marks |= _run(term[1:], path, call)
    for term in runners:
        marks |= _run(term[1:], UNKNOWN, call)
    return Stream(listing([*printed, UNKNOWN]).text, marks)


def _visits(
    start: str, top: str, expression: Expression, follow: bool, guard: Guard
) -> Iterator[tuple[str, str, list[Word]]]:
    shallowest, deepest = expression.limit("-mindepth", 0), expression.limit("-maxdepth", 999)
    top = os.path.normpath(top)
    is_pruned: dict[str, bool] = {}
    for file in _candidates(top, follow, deepest, guard):
        for depth, path in enumerate(paths.ancestors(file, top)[::-1][: deepest + 1]):
            if path not in is_pruned:
                shown = os.path.join(start, paths.relative(path, top) or "") if depth else start
                shown = shown.replace(os.sep, "/")
                taken = expression.run(shown, path) if depth >= shallowest else []
                is_pruned[path] = ["-prune"] in taken
                yield from ((shown, path, term) for term in taken)
            if is_pruned[path]:
                break


def _candidates(top: str, follow: bool, deepest: int, guard: Guard) -> Iterator[str]:
    if not is_folder(top):
        return iter([top])
    # A folder at the deepest level matters for what it holds, so look a little below it.
    return (path for path, _ in guard.walker.protected_in(top, True, follow, deepest + 2))


def _run(template: list[Word], path: str, call: Call) -> Marks:
    argv = [marked(word.replace("{}", path), word.marks) for word in template]
    return call.shell.run(argv, call).marks if argv else NOTHING


def fd(call: Call, guard: Guard) -> Stream:
    count = next((n for n, word in enumerate(call.argv) if word in _FD_RUNNERS), len(call.argv))
    command = [word for word in call.argv[count + 1 :] if word != ";"]
    if not command and not guard.has_pipes:
        return Stream()
    found = list(_fd_matches(parse("fd", call.argv[1:count]), call, guard))
    if not command:
        return listing([*found, UNKNOWN])
    if not any("{" in word for word in command):
        command.append(Word("{}"))
    return Stream(marks=NOTHING.union(*(_run(command, path, call) for path in found[:MAX_RUNS])))


def _fd_matches(arguments: Arguments, call: Call, guard: Guard) -> Iterator[str]:
    from hookpack.runtime import _wildcards
    from hookpack.runtime._ignores import Ignores
    from hookpack.runtime._shell.programs.query import Query
    from protect_files.search import Reach

    pattern = arguments.operands[0] if arguments.operands else ""
    endings = tuple("." + ending.lstrip(".") for ending in arguments.values("-e --extension"))
    everything = arguments.has("-u --unrestricted")
    ignores = None if everything or arguments.has("-I --no-ignore") else Ignores((".ignore",))
    excluded = [f"!{glob}" for glob in arguments.values("-E --exclude")]
    reach = Reach(call.cwd, excluded, [], ignores, everything or arguments.has("-H --hidden"))
    query = Query([pattern], ignore_case=pattern.islower())
    if any(kind[:1] == "d" for kind in arguments.values("-t --type")):
        return
    for start in arguments.operands[1:] or [Word(".")]:
        top = os.path.normpath(guard.known(path_of(start, call.cwd)))
        for path in guard.notable(top, changing=True):
            name = os.path.basename(path)
            is_glob = arguments.has("-g --glob")
            fits = _wildcards.matches(pattern, name) if is_glob else query.finds(name)
            if fits and name.endswith(endings or "") and reach.opens(path, top):
                yield path
