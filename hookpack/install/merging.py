"""Settling the conflicts that a merge leaves when two branches have each changed the packs."""

import json
import re
from collections import Counter

from hookpack.errors import HookpackError
from hookpack.index.versions import is_newer
from hookpack.project.copies import DamagedCopy, installed_bundle, place_of
from hookpack.project.entries import owned_entries, present_entries
from hookpack.project.handlers import is_hookpacks
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack, lock_bytes, parse_lock
from hookpack.project.options import parse_options
from hookpack.project.scopes import Scope
from hookpack.settings.document import codec_of, parse_settings
from hookpack.settings.edit import remove_entries
from hookpack.settings.entries import entries_of
from hookpack.settings.spans import Span
from hookpack.settings.splice import with_changes

# The markers of git, Subversion and Mercurial, then Perforce's, each with the side that follows.
_MARKERS = {
    rb"<{7} ": "ours",
    rb"\|{7}": "base",
    rb"={7}\s*$": "theirs",
    rb">{7} ": "both",
    rb">>>> ORIGINAL ": "base",
    rb"==== THEIRS ": "theirs",
    rb"==== YOURS ": "ours",
    rb"<<<<\s*$": "both",
}


def sides(data: bytes | None) -> tuple[bytes, bytes] | None:
    """Our version and theirs of a file with conflict markers; None of any other."""
    if data is None or not re.search(rb"(?m)^(<{7}|>>>> ORIGINAL) ", data):
        return None
    ours, theirs, side = [], [], "both"
    for line in data.splitlines(keepends=True):
        if marked := next((to for mark, to in _MARKERS.items() if re.match(mark, line)), None):
            side = marked
            continue
        if side in ("ours", "both"):
            ours.append(line)
        if side in ("theirs", "both"):
            theirs.append(line)
    return b"".join(ours), b"".join(theirs)


def needs_settling(lock: bytes) -> bool:
    return sides(lock) is not None or _each_pack_once(lock) != lock


def settled_lock(scope: Scope) -> Lock | None:
    """The lock; in a conflict, with the packs of both sides, but for any that one side removed."""
    data, name = lock_bytes(scope), scope.label(scope.lock_file)
    if not (both := sides(data)):
        return None if data is None else parse_lock(_each_pack_once(data), name)
    ours, theirs = (parse_lock(_each_pack_once(side), name) for side in both)
    packs = {}
    for pack, locked in (theirs.packs | ours.packs).items():
        if pack in ours.packs and pack in theirs.packs:
            packs[pack] = _better(scope, pack, locked, theirs.packs[pack])
        elif place_of(scope, pack, locked).exists():
            packs[pack] = locked
        elif (scope.folder / pack).is_dir():  # From a branch that was not yet converted.
            packs[pack] = locked._replace(loose=True)
    created = theirs.created | ours.created
    agents = {each.name: each for each in (*theirs.agents, *ours.agents)}
    runtime = ours.runtime or theirs.runtime
    served = tuple(agents[name] for name in sorted(agents))
    return Lock(packs, created, ours.made_base, runtime, served)


def settled_settings(scope: Scope, data: bytes | None, lock: Lock) -> bytes | None:
    """Our side of a conflict, if the sides differ only in entries that the plan writes anew."""
    if not (both := sides(data)):
        return data and without_twins(scope, data)
    label = scope.label(scope.settings_file)
    try:
        ours, theirs = (without_twins(scope, side) for side in both)
        if _users_part(scope, ours, lock) == _users_part(scope, theirs, lock):
            return ours
    except HookpackError:
        pass  # A side is not JSON on its own.
    raise HookpackError(
        f"{label} has a merge conflict in more than hookpack's entries. Settle it by hand, keeping "
        f"either side of those, then run `{scope.command('install')}`."
    )


def without_twins(scope: Scope, data: bytes) -> bytes:
    """Branches that each add an event merge cleanly into a file that has its key twice.

    The client reads only the last, so a twin that holds nothing but hookpack's entries goes.
    """
    if not parse_settings(data, scope.label(scope.settings_file)).get("hooks"):
        return data
    codec = codec_of(data)
    hooks = Span.root(data.decode(*codec)).at(("hooks",))
    left = Counter(member.key for member in hooks.members)
    twins: dict[Span, str | None] = {}
    for member in hooks.members:
        entries = entries_of({"hooks": {member.key: member.value}})
        if left[member.key] > 1 and entries and all(map(is_hookpacks, entries)):
            twins[member] = None
            left[member.key] -= 1
    return hooks.replaced_by(with_changes(hooks, twins) or hooks.source).encode(*codec)


def settled_options(scope: Scope, data: bytes | None) -> bytes | None:
    """Both sides' options, unless they give one option two values."""
    if not (both := sides(data)):
        return data
    label = scope.label(scope.options_file)
    merged, theirs = (parse_options(side, label).document for side in both)
    for pack, table in theirs.items():
        mine = merged.setdefault(pack, table)
        for key, value in table.items() if isinstance(table, dict) else ():
            if isinstance(mine, dict) and mine.setdefault(key, value) != value:
                raise HookpackError(
                    f"{label} has a merge conflict: the sides give {pack}.{key} different values. "
                    f"Choose one, then run `{scope.command('install')}`."
                )
    text = json.dumps(merged, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace")


def _each_pack_once(lock: bytes) -> bytes:
    """A pack that both branches installed can come out of a merge twice, with no conflict."""
    tables = re.split(rb"(?m)^(?=\[packs\.[\w-]+\])", lock)
    return b"".join({table.partition(b"]")[0]: table for table in tables}.values())


def _better(scope: Scope, name: str, ours: LockedPack, theirs: LockedPack) -> LockedPack:
    """The newer one if it can be fetched, or else the one whose ZIP the merge has left."""
    newer, older = (theirs, ours) if is_newer(theirs.version, ours.version) else (ours, theirs)
    if newer.is_indexed or newer.source == BUILTIN_SOURCE:
        return newer
    try:
        installed_bundle(scope, name, newer)
    except DamagedCopy:
        return older
    return newer


def _users_part(scope: Scope, data: bytes, lock: Lock) -> object:
    label = scope.label(scope.settings_file)
    present = present_entries(data, label)
    ours = [entry for entry in present if is_hookpacks(entry)]
    ours += [e for name, pack in lock.packs.items() for e in owned_entries(name, pack, present)]
    rest, _ = remove_entries(data, ours, {}, label)
    return parse_settings(rest or b"{}", label)
