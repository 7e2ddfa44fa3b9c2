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
    """The same words choose the same copies again, so a second run finishes a failed one."""
    calls = copies.kept(pack.project)
    numbered = _numbered(calls)
    if not words:
        _list(numbered, pack)
        return 0
    chosen: dict[str, copies.Copy] = {}
    for word in words:
        found = _newest_within(os.path.realpath(os.path.join(pack.cwd, word)), calls)
        if not found and word.isdecimal() and 0 < int(word) <= len(numbered):
            found = numbered[int(word) - 1]
        if not found:
            raise PackError(f"no copy of {word} is kept. `restore` alone lists those that are.")
        chosen.update({copy.path: copy for copy in found})
    _bring_back([*chosen.values()], pack)
    return 0


def _numbered(calls: list[list[copies.Copy]]) -> list[list[copies.Copy]]:
    """What a restore sets aside goes to the end, where it changes no other number."""
    ordered = [call for call in calls if not call[0].is_set_aside]
    ordered += [call for call in reversed(calls) if call[0].is_set_aside]
    return [files for call in ordered if (files := [copy for copy in call if copy.size])]


def _newest_within(path: str, calls: list[list[copies.Copy]]) -> list[copies.Copy]:
    """Each file's newest copy that differs from what the file held before it was restored."""
    versions: dict[str, list[copies.Copy]] = {}
    set_aside: dict[str, copies.Copy] = {}
    for copy in (copy for call in calls for copy in call if is_within(copy.path, path)):
        if not copy.is_set_aside:
            versions.setdefault(copy.path, []).append(copy)
        elif copy.path not in versions:
            set_aside[copy.path] = copy

    def differs(copy: copies.Copy) -> bool:
        before = set_aside.get(copy.path)
        return before.content() != copy.content() if before else not _is_in_place(copy)

    return [next(filter(differs, each), each[0]) for each in versions.values()]


def _is_in_place(copy: copies.Copy) -> bool:
    return read_start(copy.path, copy.size + 1) == copy.content()


def _list(calls: list[list[copies.Copy]], pack: Pack) -> None:
    for number, call in enumerate(calls, 1):
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(call[0].time))
        size = sum(copy.size for copy in call)
        note = " (set aside by a restore)" if call[0].is_set_aside else ""
        print(f"{number:>3}  {when}  {size:>11,} bytes  {_names(call, pack)}{note}")
    hint = "Bring one back with: hookpack run protect-work restore PATH (or its number)"
    print(hint if calls else "No copies are kept for this project.")


def _bring_back(chosen: list[copies.Copy], pack: Pack) -> None:
    contents = {copy: copy.content() for copy in chosen}  # Before a new copy can push them out.
    for copy, content in contents.items():
        if len(content) != copy.size:
            raise PackError(f"the copy of {copy.path} in {copy.store} is damaged.")
        if os.path.lexists(copy.path) and not os.path.isfile(copy.path):
            raise PackError(f"{copy.path} is in the way. Move it, and restore again.")
    changing = [copy.path for copy in chosen if not _is_in_place(copy)]
    is_unchanged = not changing and all(os.path.isfile(copy.path) for copy in chosen)
    replaces = any(read_start(path, 1) for path in changing)
    if too_large := copies.keep(changing, pack.project, copies.SET_ASIDE):
        raise PackError(f"{too_large[0]} is in the way. Move it, and restore again.")
    for copy, content in contents.items():
        os.makedirs(os.path.dirname(copy.path), exist_ok=True)
        write_atomically(copy.path, content, copy.mode, durable=False)
    numbered = _numbered(copies.kept(pack.project))
    if is_unchanged:
        print(f"Nothing changed: the copy of {_names(chosen, pack)} is already in place.")
        _offer_others({copy.path for copy in chosen}, numbered)
    else:
        aside = f" What was there is now copy number {len(numbered)}." if replaces else ""
        print(f"Restored {_names(chosen, pack)}.{aside}")


def _offer_others(files: set[str], numbered: list[list[copies.Copy]]) -> None:
    if others := [
        str(number)
        for number, call in enumerate(numbered, 1)
        if any(copy.path in files and not _is_in_place(copy) for copy in call)
    ]:
        print(f"For another version, restore one of these numbers: {', '.join(others)}.")


def _names(chosen: list[copies.Copy], pack: Pack) -> str:
    names = sorted(_shown(copy.path, pack) for copy in chosen)
    more = f" and {len(names) - _SHOWN:,} more" if len(names) > _SHOWN else ""
    return ", ".join(names[:_SHOWN]) + more


def _shown(path: str, pack: Pack) -> str:
    return printable(paths.relative(path, os.path.realpath(pack.cwd)) or path)


COMMANDS = {"explain": explain, "restore": restore}
