"""Undoing an install: the settings, then the lock, then the files that they called."""

from collections.abc import Collection
from typing import Any, NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.install import folders
from hookpack.install.agents import AgentPlan, plan_agents, write_agents
from hookpack.install.keep_consent import keeping_consent
from hookpack.install.managed import prepare_folder, readable_by_all
from hookpack.install.merging import without_twins
from hookpack.install.options_files import options_write, plan_schema
from hookpack.install.writes import Write, exclusively, perform, require_writable, resumable
from hookpack.project.copies import unlocked_archives
from hookpack.project.entries import (
    launcher_entries,
    needed_entries,
    owned_entries,
    pack_named,
    present_entries,
    sound_metadata,
)
from hookpack.project.format1.entries import folder_run_by
from hookpack.project.format1.folders import remove_earlier_folder, remove_folder
from hookpack.project.lock import Lock, LockedPack, dump_lock, read_lock
from hookpack.project.managed import without_pins
from hookpack.project.options import OptionsError, drop_options, parse_options
from hookpack.project.scopes import Scope, all_scopes, find_scope
from hookpack.project.small_files import read_if_present
from hookpack.settings.edit import add_entries, remove_entries


class NotInstalled(HookpackError):
    """The scope has no trace of the pack."""


class Removal(NamedTuple):
    scope: Scope
    names: list[str]
    dropped_options: dict[str, Any]
    remaining: Lock
    old_folders: list[str]  # The packs that 0.1.0 installed as folders.
    settings: Write
    schema: Write
    options: Write
    lock: Write
    agents: list[AgentPlan]


def plan_removal(scope: Scope, names: list[str] | None, agents: Collection[str] = ()) -> Removal:
    """What removing those packs, or all of them, and those agents' entries would change."""
    found = read_lock(scope)
    lock = found or Lock({}, {}, folders.base_is_ours(scope))
    label = scope.label(scope.settings_file)
    before = read_if_present(scope.settings_file)
    after = before and without_twins(scope, before)
    present = present_entries(after, label)
    known = lock.packs.keys() | set(filter(None, map(pack_named, present)))
    # A ZIP that the lock does not name may be the user's own, so `--all` leaves it.
    if names or found is None:
        known |= unlocked_archives(scope, lock)
    names = sorted(known) if names is None else _installed_of(names, known, scope, lock)

    kept = {name: pack for name, pack in lock.packs.items() if name not in names}
    leaving = {name: pack for name, pack in lock.packs.items() if name in names}
    metadata = sound_metadata(scope, kept)
    needed = needed_entries(scope, kept, metadata, present)
    owned = [e for name in names for e in owned_entries(name, leaving.get(name), present)]
    for pack in leaving.values():
        owned += pack.entries  # As recorded, so that an edited copy is recognised too.
    created = lock.created
    if not kept or any(pack.shared for pack in leaving.values()):
        # What the other built-in packs still need of the shared entries may be narrower.
        owned += [e for e in launcher_entries(scope, present) if not (kept and pack_named(e))]
        if shared := [e for e in launcher_entries(scope, needed) if not pack_named(e)]:
            after, created = add_entries(after, shared, created, label)
    if after is not None:
        borrowed = [entry for pack in leaving.values() for entry in pack.borrowed]
        after, created = remove_entries(after, owned, created, label, keep=needed + borrowed)
    if scope.is_managed and after is not None and not kept:
        after = without_pins(after, label)
    served, dropped_agents = _plan_agents(scope, lock, kept, metadata, agents)
    remaining = lock._replace(
        packs=kept, created=created, agents=tuple(each.locked for each in served)
    )
    old_folders = {name for name, pack in leaving.items() if pack.loose or pack.retired_folder}
    old_folders |= {name for name in map(folder_run_by, present) if name in names}

    options, dropped = _without_options(scope, names)
    lock_before = read_if_present(scope.lock_file)
    lock_after = dump_lock(remaining) if kept and remaining != lock else lock_before
    return Removal(
        scope,
        names,
        dropped,
        remaining,
        sorted(old_folders),
        settings=Write(scope.settings_file, before, after),
        schema=plan_schema(scope, metadata.values(), options),
        options=options,
        lock=Write(scope.lock_file, lock_before, lock_after),
        agents=served + dropped_agents,
    )


def uninstall(scope: Scope, names: list[str] | None, agents: Collection[str] = ()) -> Removal:
    with resumable(scope.folder), exclusively(), readable_by_all(scope):
        removal = plan_removal(scope, names, agents)
        writes = [removal.settings, removal.schema, removal.options, removal.lock]
        writes += [each.write for each in removal.agents]
        require_writable(writes)
        with keeping_consent(scope, writes, removal.names):
            folders.sweep(scope)
            write_agents(removal.agents)
            for write in (removal.settings, removal.schema, removal.options):
                perform(write)
            for name in removal.old_folders:
                remove_folder(scope, name)
            for name in removal.names:
                remove_earlier_folder(scope, name)
            # With no pack left the lock goes last, so that it names whatever a kill leaves.
            perform(removal.lock)
            folders.remove(map(scope.archive, removal.names))
            if scope.name == "project":
                _drop_personal_options(scope, removal.names)
            if scope.is_managed:
                prepare_folder(scope, removal.remaining)
            if not removal.remaining.packs:
                folders.dismantle(scope, removal.remaining.made_base)
        return removal


def _plan_agents(
    scope: Scope,
    lock: Lock,
    kept: dict[str, LockedPack],
    metadata: dict[str, Metadata],
    leaving: Collection[str],
) -> tuple[list[AgentPlan], list[AgentPlan]]:
    """For the agents that stay, and for those that go."""
    if unknown := set(leaving) - {each.name for each in lock.agents}:
        raise NotInstalled(f"No entries for {min(unknown)} are installed at {scope.name} scope.")
    stay = lock._replace(agents=tuple(each for each in lock.agents if each.name not in leaving))
    go = lock._replace(agents=tuple(each for each in lock.agents if each.name in leaving))
    return plan_agents(scope, stay, kept, metadata), plan_agents(scope, go, {}, {})


def _without_options(scope: Scope, names: list[str]) -> tuple[Write, dict[str, Any]]:
    label = scope.label(scope.options_file)
    before = read_if_present(scope.options_file)
    try:
        values = parse_options(before, label).document
    except OptionsError:
        # A broken file breaks the pack, which is a reason to remove it. The file stays as it is.
        return Write(scope.options_file, before, before), {}
    if scope.kind.private and (shared := find_scope(scope.project, "project")):
        # These options also lie over the project's copy of a pack.
        names = [name for name in names if not shared.archive(name).exists()]
    dropped = {name: values[name] for name in names if values.get(name)}
    return options_write(scope, before, drop_options(before, names, label)), dropped


def _drop_personal_options(project: Scope, names: list[str]) -> None:
    """With packs of its own, the local scope's file may still serve them, and is left alone."""
    local = next(scope for scope in all_scopes(project.project) if scope.kind.private)
    if local.folder.is_symlink() or local.lock_file.exists():
        return
    perform(_without_options(local, names)[0])
    if folders.is_vacant(local):
        folders.dismantle(local, made_base=False)


def _installed_of(names: list[str], known: set[str], scope: Scope, lock: Lock) -> list[str]:
    """Another name is an error, unless an uninstall that was cut off may have removed it."""
    unknown = [name for name in names if name not in known]
    if unknown and not (folders.leftovers(scope) or (not lock.packs and folders.is_vacant(scope))):
        raise NotInstalled(_not_installed(scope, unknown[0]))
    return [name for name in dict.fromkeys(names) if name in known]


def _not_installed(scope: Scope, name: str) -> str:
    for other in all_scopes(scope.project):
        if other != scope and (other.archive(name).exists() or (other.folder / name).is_dir()):
            return (
                f"{name} is installed at {other.name} scope, not {scope.name}. "
                f"Run `hookpack uninstall {name} --scope {other.name}`."
            )
    return f"{name} is not installed at {scope.name} scope. `hookpack list` shows what is."
