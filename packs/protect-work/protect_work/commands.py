"""`hookpack run protect-work ...`"""

from __future__ import annotations

import os
import sys
import time

from hookpack.runtime import paths
from hookpack.runtime._pack import Pack
from hookpack.runtime.errors import PackError
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.text import printable
from protect_work import copies
from protect_work.content import Undecided
from protect_work.judge import follow
from protect_work.places import is_within
from protect_work.refusal import describe
from protect_work.signs import may_matter
from protect_work.verdict import Verdict

_SHOWN = 4
_ALLOWED = "Allowed: nothing would be lost, as far as can be seen without running it."


def explain(pack: Pack, words: list[str]) -> int:
    is_powershell = words[:1] == ["--powershell"]
    if not (command := " ".join(words[1:] if is_powershell else words)):
        print("usage: hookpack run protect-work explain [--powershell] 'COMMAND'", file=sys.stderr)
        return 2
    if not may_matter(command, pack.cwd, pack.options["destructive"]):
        print(_ALLOWED)
        return 0
    try:
        watcher = follow(command, pack.cwd, pack.project, pack.options, is_powershell)
        verdict = Verdict(watcher)
    except Undecided as reason:
        print(f"You are asked, because {reason}.")
        return 0
    print(f"Blocked.\nThe agent is told: {describe(verdict)}" if verdict.stops else _ALLOWED)
    return 0


def restore(pack: Pack, words: list[str]) -> int:
    calls = copies.kept(pack.project)
    if not words:
        _list(calls, pack)
    for word in words:
        path = os.path.realpath(os.path.join(pack.cwd, word))
        named = ([copy for copy in call if is_within(copy.path, path)] for call in calls)
        numbered = calls[int(word) - 1 : int(word)] if word.isdecimal() else []
        if not (choices := [*filter(None, named)] or numbered):
            raise PackError(f"no copy of {word} is kept. `restore` alone lists those that are.")
        differing = (choice for choice in choices if not all(map(_is_in_place, choice)))
        _bring_back(next(differing, choices[0]), pack)
    return 0


def _is_in_place(copy: copies.Copy) -> bool:
    return read_start(copy.path, copy.size + 1) == copy.content()


def _list(calls: list[list[copies.Copy]], pack: Pack) -> None:
    for number, call in enumerate(calls, 1):
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(call[0].time))
        size = sum(copy.size for copy in call)
        print(f"{number:>3}  {when}  {size:>11,} bytes  {_names(call, pack)}")
    hint = "Bring one back with: hookpack run protect-work restore PATH (or its number)"
    print(hint if calls else "No copies are kept for this project.")


def _bring_back(chosen: list[copies.Copy], pack: Pack) -> None:
    contents = {copy: copy.content() for copy in chosen}  # Before a new copy can push them out.
    for copy, content in contents.items():
        if len(content) != copy.size:
            raise PackError(f"the copy of {copy.path} in {copy.store} is damaged.")
        if os.path.lexists(copy.path) and not os.path.isfile(copy.path):
            raise PackError(f"{copy.path} is in the way. Move it, and restore again.")
    present = [copy for copy in chosen if os.path.isfile(copy.path)]
    replaced = [copy.path for copy in present if not _is_in_place(copy)]
    if too_large := copies.keep(replaced, pack.project, copies.REPLACED):
        raise PackError(f"{too_large[0]} is in the way. Move it, and restore again.")
    for copy, content in contents.items():
        os.makedirs(os.path.dirname(copy.path), exist_ok=True)
        write_atomically(copy.path, content, copy.mode, durable=False)
    aside = " What was there is now the newest copy." if replaced else ""
    print(f"Restored {_names(chosen, pack)}.{aside}")


def _names(chosen: list[copies.Copy], pack: Pack) -> str:
    names = sorted(_shown(copy.path, pack) for copy in chosen)
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def _shown(path: str, pack: Pack) -> str:
    return printable(paths.relative(path, os.path.realpath(pack.cwd)) or path)


COMMANDS = {"explain": explain, "restore": restore}
