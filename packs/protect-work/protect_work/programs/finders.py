"""find and fd. They are followed only through the files that could hold work."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.find_expression import Expression
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_work.places import OUTSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from protect_work.watcher import Watcher

_ACTING = ("-delete", "-exec", "-execdir")
_MAX_OUTSIDE = 200  # Matches outside the project: enough to refuse on, without a walk of the disk.
_NAMING = ("-name", "-iname", "-path", "-regex")


def find(call: Call, watcher: Watcher) -> Stream:
    words = [word for word in call.argv[1:] if word not in ("-H", "-L", "-P", "-E")]
    count = next((at for at, w in enumerate(words) if w[:1] in ("-", "(", "!")), len(words))
    if not (watcher.is_read(call) or any(word in _ACTING for word in words)):
        return Stream()
    expression, printed = Expression(words[count:]), []
    by_name, watcher.is_exact = watcher.by_name, False
    watcher.by_name &= any(word in _NAMING for word in words)
    for start in words[:count] or [Word(".")]:
        watcher.note_unknown(start)
        if UNKNOWN in (top := path_of(start, call.cwd)):
            continue
        outside = 0
        for shown, path, action in _found(start, top, expression, watcher):
            if watcher.disk.places.area(path) == OUTSIDE:
                outside += 1
            if outside > _MAX_OUTSIDE:
                break
            if action[0] == "-delete":
                watcher.delete(path, recursive=False)
            elif action[0] in _ACTING:
                call.shell.run([word.replace("{}", shown) for word in action[1:]], call)
            elif action[0].startswith("-print"):
                printed.append(shown + "\n")
    watcher.by_name = by_name
    return Stream("".join(printed))


def _found(
    start: str, top: str, expression: Expression, watcher: Watcher
) -> Iterator[tuple[str, str, list[Word]]]:
    top = watcher.disk.places.resolve(top)
    watcher.disk.catch_up()
    watcher.disk.load(top)
    least, most = expression.limit("-mindepth", 0), expression.limit("-maxdepth", 1000)
    pending = [(start, top, 0)]
    while pending:
        shown, path, depth = pending.pop()
        actions = expression.run(shown, path) if depth >= least else []
        yield from ((shown, path, action) for action in actions)
        enters = depth < most and ["-prune"] not in actions and not os.path.islink(path)
        if enters and os.path.isdir(path) and not _is_object_store(path):
            for inner in watcher.worth_a_look(path):
                pending.append((f"{shown.rstrip('/')}/{os.path.basename(inner)}", inner, depth + 1))


def _is_object_store(path: str) -> bool:
    """Whatever would take its many nameless files also takes those beside it."""
    return path.endswith(os.path.join(".git", "objects"))


def fd(call: Call, watcher: Watcher) -> Stream:
    words = call.argv[1:]
    runs = ("-x", "-X", "--exec", "--exec-batch")
    cut = next((at for at, word in enumerate(words) if word in runs), len(words))
    arguments = Arguments(words[:cut], "-e --extension -t --type -d --max-depth -E --exclude")
    pattern, *folders = [*arguments.operands] or [Word()]
    tests = ["-name", pattern] if arguments.has("-g --glob") else ["-regex", f".*{pattern}[^/]*"]
    if extension := arguments.last("-e --extension"):
        tests += ["-name", f"*.{extension}"]
    if kind := arguments.last("-t --type"):
        tests += ["-type", kind[0]]
    if not arguments.has("-H --hidden -u"):
        tests += ["-not", "-path", "*/.*"]
    command = words[cut + 1 :]
    action = ["-exec", *command, *([] if "{}" in command else ["{}"]), ";"] if command else []
    call.argv = [Word(word) for word in ("find", *folders, "-mindepth", "1", *tests, *action)]
    return find(call, watcher)
