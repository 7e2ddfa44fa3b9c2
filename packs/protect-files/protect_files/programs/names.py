"""Programs that print paths, which a later one may open."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import is_folder, path_of
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


MAX_LISTED = 500


def listing(names: Iterable[str]) -> Stream:
    """Names as a program prints them. NUL means "unknown" here, so `-print0` gives lines too."""
    return Stream("".join(name + "\n" for name, _ in zip(names, range(MAX_LISTED))))


def ls(call: Call, guard: Guard) -> Stream:
    arguments = Arguments(call.argv[1:])
    if not guard.has_pipes or arguments.has("-l"):
        return Stream()
    names: list[str] = [*arguments.operands] or ["."]
    folder = path_of(names[0], call.cwd)
    if len(names) == 1 and is_folder(folder) and not arguments.has("-d"):
        names = sorted(os.listdir(folder)) if os.access(folder, os.R_OK) else []
        names = [name for name in names if name[0] != "." or arguments.has("-a -A")]
    return listing(names)


def resolve(call: Call, guard: Guard) -> Stream:
    names = [path_of(word, call.cwd) for word in Arguments(call.argv[1:]).operands]
    return listing(name if UNKNOWN in name else os.path.realpath(name) for name in names)


def mktemp(call: Call, guard: Guard) -> Stream:
    return listing([f"/tmp/tmp.{UNKNOWN}"])
