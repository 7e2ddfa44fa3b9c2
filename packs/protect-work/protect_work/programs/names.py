"""Programs that print or filter names, which a later one may delete."""

from __future__ import annotations

import os

from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.arguments import Arguments
from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word
from protect_work.programs.described import by_roles
from protect_work.programs.filters import filtered
from protect_work.reading import list_folder, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from protect_work.watcher import Watcher


def listing(names: Iterable[str]) -> Stream:
    return Stream("".join(name + "\n" for name in names))


def candidates(path: str) -> list[str]:
    """What a path with an unknown name in it may be. Nothing, if its whole name is unknown."""
    folder, name = os.path.split(path.rstrip("/"))
    if UNKNOWN in folder or not name.strip(UNKNOWN):
        return []
    pattern = _wildcards.escape(name).replace(UNKNOWN, "*")
    return [f"{folder}/{each}" for each in list_folder(folder) if _wildcards.matches(pattern, each)]


def expand(pattern: str, call: Call) -> list[Word]:
    """As a program that matches patterns itself would."""
    shell = call.shell.fork()
    shell.options |= {"globstar"}
    found = None if _wildcards.is_literal(pattern) else shell.glob(pattern)
    return [Word(name) for name in ([pattern] if found is None else found)]


def list_names(call: Call, watcher: Watcher) -> Stream:
    if not watcher.is_read(call):
        return by_roles(call, watcher)
    if call.program in ("ls", "head", "tail", "tr", "uniq"):  # More names than they will print.
        watcher.is_exact = False
    if call.program == "ls":
        return _ls(Arguments(call.argv[1:]), call)
    if call.program in ("realpath", "readlink"):
        names = [path_of(word, call.cwd) for word in Arguments(call.argv[1:]).operands]
        return listing(name if UNKNOWN in name else os.path.realpath(name) for name in names)
    if call.program in ("grep", "rg") and call.stdin is None:
        return _matching_files(Arguments(call.argv[1:], "-e --regexp -g -t"), call, watcher)
    if call.stdin is None or UNKNOWN in call.stdin.text:
        return by_roles(call, watcher)
    lines = filtered(call.program, call.argv[1:], call.stdin.text.splitlines())
    if lines is None and watcher.disk.is_in_trusted_script:
        return Stream()  # Its author is taken to pick the right names.
    if lines is None or (call.program.endswith(("grep", "rg")) and {"-c", "-o"} & {*call.argv}):
        watcher.is_exact = False
    # Of a filter that is not understood, any word that it is given may come out.
    text = listing(call.stdin.text.split() if lines is None else lines).text
    return Stream(text, frozenset(mark for mark in call.stdin.marks if isinstance(mark, str)))


def _ls(arguments: Arguments, call: Call) -> Stream:
    names: list[str] = [*arguments.operands] or ["."]
    folder = path_of(names[0], call.cwd)
    if arguments.has("-l") or UNKNOWN in folder:
        return Stream()
    if len(names) == 1 and os.path.isdir(folder) and not arguments.has("-d"):
        names = [n for n in sorted(list_folder(folder)) if n[0] != "." or arguments.has("-a -A")]
    return listing(names)


def _matching_files(arguments: Arguments, call: Call, watcher: Watcher) -> Stream:
    """`grep -rl`, among the files that could hold work."""
    words = [*arguments.values("-e --regexp")[:1], *arguments.operands]
    lists_files = arguments.has("-l --files-with-matches")
    if not (words and lists_files) or UNKNOWN in call.cwd + "".join(words):
        return Stream()
    disk = watcher.disk
    disk.catch_up()
    found = [disk.places.resolve(path_of(name, call.cwd)) for name in words[1:] or [Word(".")]]
    for path in found:
        disk.load(path)
        if os.path.isdir(path) and not path.endswith(".git"):
            found += watcher.worth_a_look(path)
    names = arguments.values("--include -g") or [Word("*")]

    def may_match(path: str) -> bool:
        is_included = any(_wildcards.matches(name, os.path.basename(path)) for name in names)
        return is_included and filtered("grep", call.argv[1:], read_text(path).splitlines()) != []

    return listing(filter(may_match, found))
