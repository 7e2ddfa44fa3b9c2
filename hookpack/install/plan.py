"""Working out what an install would change, without changing it."""

import os
from collections.abc import Collection
from typing import NamedTuple

from hookpack.install.agents import AgentPlan, plan_agents
from hookpack.install.candidate import Candidate
from hookpack.install.changes import PackPlan, RuntimePlan, plan_pack, plan_runtime, with_companions
from hookpack.install.conflicts import refuse_second_creator
from hookpack.install.folders import base_is_ours
from hookpack.install.house_style import in_house_style
from hookpack.install.merging import needs_settling, settled_lock, settled_settings, sides
from hookpack.install.options_files import plan_options, plan_schema
from hookpack.install.pack_files import plan_archives, plan_support, plan_target
from hookpack.install.writes import Write
from hookpack.project.entries import (
    launcher_entries,
    needed_entries,
    owned_entries,
    present_entries,
    serves,
    sound_metadata,
)
from hookpack.project.launcher_check import has_launcher, is_read_alike
from hookpack.project.lock import Lock, LockedPack, dump_lock
from hookpack.project.managed import is_unpacked, with_pins
from hookpack.project.options import Assignment, parse_options, personal_options
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_trusted
from hookpack.project.small_files import read_if_present
from hookpack.runtime._options import Layer
from hookpack.settings.edit import add_entries, remove_entries
from hookpack.settings.entries import Entry, is_listed


class Plan(NamedTuple):
    scope: Scope
    packs: list[PackPlan]
    runtime: RuntimePlan
    assignments: list[Assignment]
    made_base: bool
    archives: list[Write]  # The ZIPs and the launcher. What they held before is not read.
    support: list[Write]
    schema: Write
    options: Write
    lock: Write
    settings: Write
    final_lock: Write  # Forgets retired entries and folders once they are gone.
    old_folders: list[str]  # The packs that 0.1.0 installed as folders.
    agents: list[AgentPlan]

    @property
    def candidates(self) -> list[Candidate]:
        return [pack.candidate for pack in self.packs]

    @property
    def agent_names(self) -> list[str]:
        return [each.locked.name for each in self.agents]

    @property
    def agent_files(self) -> list[Write]:
        return [each.write for each in self.agents]

    @property
    def files(self) -> list[Write]:
        return [*self.support, *self.archives]

    @property
    def writes(self) -> list[Write]:
        settings = [self.settings, *self.agent_files]
        return [*self.files, self.schema, self.options, self.lock, *settings, self.final_lock]

    @property
    def changes(self) -> bool:
        return any(write.changes for write in self.writes) or self._unpacks

    @property
    def _unpacks(self) -> bool:
        bundles = (pack.candidate.bundle for pack in self.packs if not pack.locked.shared)
        return self.scope.is_managed and not all(is_unpacked(self.scope, each) for each in bundles)

    @property
    def added_files(self) -> int:
        paths = {write.path for write in self.writes if write.after is not None}
        paths -= {write.path for write in self.agent_files}
        return sum(not os.path.lexists(path) for path in paths)

    @property
    def converts(self) -> bool:
        return bool(self.old_folders)

    @property
    def settles(self) -> bool:
        """Whether it ends a merge conflict."""
        return any(sides(write.before) for write in (self.lock, self.settings, self.options))

    def option_layers(self) -> list[Layer]:
        """What the hooks will read, once the plan is carried out."""
        own = parse_options(self.options.after, self.scope.label(self.options.path))
        return [own, *personal_options(self.scope)]

    def unknown_signers(self) -> list[Candidate]:
        """The candidates whose signer this user has not accepted before."""
        return [e for e in self.candidates if not is_trusted(e.bundle, receipt=e.receipt)]


def plan_install(
    scope: Scope,
    candidates: list[Candidate],
    assignments: list[Assignment],
    agents: Collection[str] = (),
) -> Plan:
    """`agents` are served besides those that the lock names."""
    old = settled_lock(scope) or Lock({}, {}, base_is_ours(scope))
    label = scope.label(scope.settings_file)
    before = read_if_present(scope.settings_file)
    after = settled_settings(scope, before, old)
    present = present_entries(after, label)
    runtime = plan_runtime(scope, old, candidates)
    candidates = with_companions(scope, old, candidates, runtime)
    packs = {each.name: plan_pack(scope, each, old, present) for each in candidates}
    arriving = {each.name: each.bundle.metadata for each in candidates}
    refuse_second_creator(scope, {name: each.entries for name, each in arriving.items()}, present)
    staying = {name: pack for name, pack in old.packs.items() if name not in packs}
    locked = staying | {name: pack.locked for name, pack in packs.items()}
    metadata = sound_metadata(scope, staying) | arriving

    needed = needed_entries(scope, locked, metadata, present)
    owned = {name: owned_entries(name, pack.previous, present) for name, pack in packs.items()}
    ours = launcher_entries(scope, present) + [entry for each in owned.values() for entry in each]
    stale = [entry for entry in ours if not is_listed(entry, needed)]
    missing = [entry for entry in needed if not is_listed(entry, present)]
    created = old.created
    if missing:
        after, created = add_entries(after, missing, created, label)
        if before is None:
            after = in_house_style(scope, after)
    retiring = {name: _retiring(pack, owned[name], stale) for name, pack in packs.items()}
    agent_plans = plan_agents(scope, old, locked, metadata, agents)
    served = tuple(each.locked for each in agent_plans)
    interim = Lock(locked | retiring, created, old.made_base, runtime.locked, served)
    if stale and after is not None:
        after, created = remove_entries(after, stale, created, label, keep=needed)
    if scope.is_managed:
        after = with_pins(after, label)
    final = Lock(locked, created, old.made_base, runtime.locked, served)

    lock_before = read_if_present(scope.lock_file)
    readable = not needs_settling(lock_before or b"") and is_read_alike(lock_before or b"", old)
    lock_interim = lock_before if readable and interim == old else dump_lock(interim)
    lock_final = lock_interim if final == interim else dump_lock(final)
    launches = not runtime.copies_files and has_launcher(scope, runtime.bundle) and readable
    in_merge = needs_settling(lock_before or b"") or sides(before) is not None
    for name, pack in packs.items():
        is_served = not any(serves(entry, name, pack.locked) for entry in stale + missing)
        packs[name] = pack._replace(in_order=launches and is_served, in_merge=in_merge)
    options = plan_options(scope, assignments)
    return Plan(
        scope,
        list(packs.values()),
        runtime,
        assignments,
        old.made_base,
        archives=plan_archives(scope, list(packs.values()), runtime),
        support=plan_support(scope, converting=interim.has_folders) + plan_target(scope),
        schema=plan_schema(scope, metadata.values(), options),
        options=options,
        lock=Write(scope.lock_file, lock_before, lock_interim),
        settings=Write(scope.settings_file, before, after),
        final_lock=Write(scope.lock_file, lock_interim, lock_final),
        old_folders=[name for name, pack in interim.packs.items() if pack.retired_folder],
        agents=agent_plans,
    )


def _retiring(pack: PackPlan, owned: list[Entry], stale: list[Entry]) -> LockedPack:
    """Until the settings are written, the lock must also name what is on its way out."""
    if pack.previous is None:
        return pack.locked
    return pack.locked._replace(
        retired=[e for e in owned if e.handler["type"] != "command" and is_listed(e, stale)],
        retired_folder=pack.previous.loose or pack.previous.retired_folder,
    )
