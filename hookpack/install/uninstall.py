"""Undoing an install: the settings, then the lock, then the files that they called."""

import os
from typing import Any, NamedTuple

from hookpack.errors import HookpackError
from hookpack.install import folders
from hookpack.install.keep_trust import keeping_trust
from hookpack.install.plan import base_is_ours, options_write, owned_entries, present_entries
from hookpack.install.schema_file import plan_schema
from hookpack.install.writes import Write, exclusively, perform, require_writable, resumable
from hookpack.project.lock import Lock, dump_lock, read_lock
from hookpack.project.options import OptionsError, drop_options, parse_options
from hookpack.project.scopes import Scope, all_scopes
from hookpack.project.stored import read_stored
from hookpack.project.verification import traces
from hookpack.settings.edit import remove_entries


class NotInstalled(HookpackError):
    """The scope has no trace of the pack."""


class Removal(NamedTuple):
    scope: Scope
    names: list[str]
    dropped_options: dict[str, Any]
    remaining: Lock
    settings: Write
    schema: Write
    options: Write
    lock: Write


def plan_removal(scope: Scope, names: list[str] | None) -> Removal:
    """What removing those packs, or all of them, would change."""
    lock = read_lock(scope) or Lock({}, {}, base_is_ours(scope))
    label = scope.label(scope.settings_file)
    before = read_stored(scope.settings_file)
    present = present_entries(before, label)
    known = lock.packs.keys() | traces(scope, present)
    names = sorted(known) if names is None else list(dict.fromkeys(names))
    unknown = [name for name in names if name not in known]
    if unknown and not _was_cut_off(scope, lock):
        raise NotInstalled(_not_installed(scope, unknown[0]))
    names = [name for name in names if name in known]

    kept = {name: pack for name, pack in lock.packs.items() if name not in names}
    needed = [entry for pack in kept.values() for entry in pack.entries]
    owned = [e for name in names for e in owned_entries(name, lock.packs.get(name), present)]
    for pack in (lock.packs[name] for name in names if name in lock.packs):
        owned += pack.entries  # As recorded, so that an edited copy is recognised too.
        needed += pack.borrowed
    after, created = before, lock.created
    if before is not None:
        after, created = remove_entries(before, owned, created, label, keep=needed)
    remaining = Lock(kept, created, lock.made_base)

    options, dropped = _without_options(scope, names)
    lock_before = read_stored(scope.lock_file)
    lock_after = lock_before if remaining == lock or lock_before is None else dump_lock(remaining)
    return Removal(
        scope,
        names,
        dropped,
        remaining,
        settings=Write(scope.settings_file, before, after),
        schema=plan_schema(scope, kept),
        options=options,
        lock=Write(scope.lock_file, lock_before, lock_after),
    )


def uninstall(scope: Scope, names: list[str] | None) -> Removal:
    with resumable(scope.folder), exclusively():
        removal = plan_removal(scope, names)
        writes = (removal.settings, removal.schema, removal.options, removal.lock)
        require_writable(writes)
        with keeping_trust(scope, writes, removal.names):
            folders.sweep(scope)
            for write in writes:
                perform(write)
            for name in removal.names:
                folders.remove_pack(scope, name)
            if not removal.remaining.packs:
                folders.dismantle(scope, removal.remaining.made_base)
        return removal


def _without_options(scope: Scope, names: list[str]) -> tuple[Write, dict[str, Any]]:
    label = scope.label(scope.options_file)
    before = read_stored(scope.options_file)
    try:
        values = parse_options(before, label)
    except OptionsError:
        # A broken file breaks the pack, which is a reason to remove it. The file stays as it is.
        return Write(scope.options_file, before, before), {}
    dropped = {name: values[name] for name in names if values.get(name)}
    return options_write(scope, before, drop_options(before, names, label)), dropped


def _was_cut_off(scope: Scope, lock: Lock) -> bool:
    """Whether an earlier uninstall may have removed the pack without finishing."""
    return bool(folders.leftovers(scope)) or (not lock.packs and folders.is_vacant(scope))


def _not_installed(scope: Scope, name: str) -> str:
    for other in all_scopes(scope.project):
        if other != scope and other.folder.is_dir() and name in os.listdir(other.folder):
            return (
                f"{name} is installed at {other.name} scope, not {scope.name}. "
                f"Run `hookpack uninstall {name} --scope {other.name}`."
            )
    return f"{name} is not installed at {scope.name} scope. `hookpack list` shows what is."
