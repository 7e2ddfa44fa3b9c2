"""Which settings entries a scope's packs need, and which of those in a file are hookpack's."""

from collections.abc import Mapping

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_metadata, builtin_names
from hookpack.project.copies import installed_bundle
from hookpack.project.format1.entries import folder_run_by
from hookpack.project.handlers import is_ours, pack_of, scope_entries
from hookpack.project.lock import LockedPack
from hookpack.project.scopes import Scope
from hookpack.settings.document import parse_settings
from hookpack.settings.entries import Entry, entries_of, is_listed


def present_entries(settings: bytes | None, label: str) -> list[Entry]:
    return [] if settings is None else entries_of(parse_settings(settings, label))


def pack_named(entry: Entry) -> str | None:
    """The one pack that an entry runs. None for a shared entry, and for anyone else's."""
    return pack_of(entry) or folder_run_by(entry)


def sound_metadata(scope: Scope, packs: Mapping[str, LockedPack]) -> dict[str, Metadata]:
    """Of those packs whose installed copy matches the lock."""
    found = {}
    for name, locked in packs.items():
        try:
            found[name] = installed_bundle(scope, name, locked).metadata
        except HookpackError:
            continue  # `verify` reports it.
    return found


def needed_entries(
    scope: Scope,
    packs: Mapping[str, LockedPack],
    metadata: Mapping[str, Metadata],
    present: list[Entry],
) -> list[Entry]:
    """All that `packs` need. One that lacks `metadata`, being damaged, keeps what it has."""
    known, kept = [], []
    for name, locked in sorted(packs.items()):
        if name in metadata and not locked.loose:
            known.append(metadata[name])
        elif locked.shared and name in builtin_names():
            known.append(builtin_metadata(name))
        else:
            kept += locked.entries + [entry for entry in present if pack_of(entry) == name]
    shared = [name for name, locked in packs.items() if locked.shared]
    return scope_entries(scope, known, shared) + kept


def owned_entries(name: str, locked: LockedPack | None, present: list[Entry]) -> list[Entry]:
    """Those entries of a settings file that are there for this pack alone."""
    recorded = [*locked.entries, *locked.retired] if locked else []
    borrowed = locked.borrowed if locked else []
    return [
        entry
        for entry in present
        if pack_named(entry) == name
        or (is_listed(entry, recorded) and not is_listed(entry, borrowed))
    ]


def launcher_entries(scope: Scope, present: list[Entry]) -> list[Entry]:
    return [entry for entry in present if is_ours(entry, scope)]


def serves(entry: Entry, name: str, locked: LockedPack) -> bool:
    """Whether one of hookpack's entries runs this pack, alone or with others."""
    if entry.handler.get("type") != "command":
        return is_listed(entry, [*locked.entries, *locked.retired])
    alone = pack_named(entry)
    return alone == name if alone else locked.shared and entry.event in locked.events
