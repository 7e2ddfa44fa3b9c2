"""Planning and making the changes to other agents' settings files."""

import contextlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_metadata, builtin_names
from hookpack.install.house_style import in_house_style
from hookpack.install.merging import sides
from hookpack.install.writes import Write, perform
from hookpack.project.agents import AGENTS, agent_entries, agent_scopes, our_entries
from hookpack.project.handlers import pack_of
from hookpack.project.lock import Lock, LockedAgent, LockedPack
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present
from hookpack.settings.edit import add_entries, remove_entries
from hookpack.settings.entries import is_listed


class AgentPlan(NamedTuple):
    locked: LockedAgent
    write: Write


def plan_agents(
    scope: Scope,
    lock: Lock,
    packs: Mapping[str, LockedPack],
    metadata: Mapping[str, Metadata],
    added: Collection[str] = (),
) -> list[AgentPlan]:
    """Give the lock's agents, and those `added`, the entries of `packs` and no others."""
    if added and scope.name != "project":
        raise HookpackError("Other agents are served at project scope only. Leave out --scope.")
    known = {each.name: each for each in lock.agents}
    for name in added:
        folder = scope._replace(agent=name).settings_file.parent
        known.setdefault(name, LockedAgent(name, {}, made_folder=not folder.exists()))
    scopes = agent_scopes(scope, lock._replace(agents=tuple(known[key] for key in sorted(known))))
    # A damaged built-in pack keeps its part in the shared entries.
    shared = [name for name in packs if packs[name].shared and name not in metadata]
    spare = {name: builtin_metadata(name) for name in shared if name in builtin_names()}
    return [_plan(each, known[each.agent], packs, {**spare, **metadata}) for each in scopes]


def write_agents(plans: Collection[AgentPlan]) -> None:
    for locked, write in plans:
        if write.after is not None:
            write.path.parent.mkdir(exist_ok=True)
        perform(write)
        if write.after is None and locked.made_folder:
            with contextlib.suppress(OSError):  # It has other files by now.
                write.path.parent.rmdir()


def _plan(
    scope: Scope,
    locked: LockedAgent,
    packs: Mapping[str, LockedPack],
    metadata: Mapping[str, Metadata],
) -> AgentPlan:
    path, label = scope.settings_file, scope.label(scope.settings_file)
    # A clone decides where its links point, and ~/.codex would serve every project.
    if not path.resolve().is_relative_to(scope.project.resolve()):
        raise HookpackError(f"{label} is a link out of the project. Replace it with a real file.")
    before, parse = read_if_present(path), AGENTS[scope.agent].parse
    after, created = _settled(scope, before), locked.created
    present = our_entries(scope, after)
    needed = agent_entries(scope, packs, metadata)
    needed += [entry for entry in present if pack_of(entry) in packs.keys() - metadata.keys()]
    if missing := [entry for entry in needed if not is_listed(entry, present)]:
        after, created = add_entries(after, missing, created, label, parse)
        if before is None:
            after = in_house_style(scope, after)
    if after is not None:
        after, created = remove_entries(after, present, created, label, needed, parse)
    return AgentPlan(locked._replace(created=created), Write(path, before, after))


def _settled(scope: Scope, data: bytes | None) -> bytes | None:
    """Our side of a merge conflict, if the sides differ only in hookpack's entries."""
    if not (both := sides(data)):
        return data
    label, parse = scope.label(scope.settings_file), AGENTS[scope.agent].parse
    ours, theirs = (
        remove_entries(side, our_entries(scope, side), {}, label, (), parse)[0] for side in both
    )
    return both[0] if ours == theirs else data
