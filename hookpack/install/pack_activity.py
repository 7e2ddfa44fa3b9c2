"""For each installed pack: when it last acted in a project, or why it can do nothing there."""

from pathlib import Path
from typing import NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_metadata, builtin_names
from hookpack.install.survey import why_idle
from hookpack.project.activity import Decision, read_activity
from hookpack.project.copies import installed_bundle
from hookpack.project.layers import Layer, read_layers
from hookpack.project.lock import BUILTIN_SOURCE
from hookpack.project.options import read_options
from hookpack.project.scopes import Scope
from hookpack.project.status import PackStatus, ScopeStatus
from hookpack.project.switches import hook_switches, idle_fault, pack_switches, stops


class PackActivity(NamedTuple):
    idle: str  # Why it can do nothing here, if so.
    last_act: Decision | None
    last_run: float | None  # Of any hook in the project.
    keeps_log: bool  # Other people's plugins start their own commands, which tell us nothing.


def pack_activities(
    project: Path, statuses: list[ScopeStatus]
) -> dict[tuple[str, str], PackActivity]:
    """By the names of the scope and the pack. One that does not verify has its problems instead."""
    activity, settings = read_activity(project), read_layers(project)
    found = {}
    for status in statuses:
        for pack in status.packs:
            if pack.problems:
                continue
            try:
                metadata = installed_bundle(status.scope, pack.name, pack.locked).metadata
                idle = _what_stops(status.scope, pack, metadata, settings)
            except HookpackError:
                continue  # The scope's own problems say that its options cannot be read.
            keeps_log = metadata.uses_launcher and not pack.locked.loose
            last_act = activity.last_of(pack.name)
            found[status.scope.name, pack.name] = PackActivity(
                idle, last_act, activity.last_run, keeps_log
            )
    return found


def _what_stops(scope: Scope, pack: PackStatus, metadata: Metadata, settings: list[Layer]) -> str:
    for switch in (*hook_switches(settings), *pack_switches(settings, pack.name)):
        if switch.fault.is_error and stops(switch, scope):
            return switch.fault.message
    options = read_options(scope)
    if fault := idle_fault(scope, metadata, options):
        return fault.message
    # The survey is this hookpack's code, and speaks for no other version of the pack.
    is_ours = pack.locked.source == BUILTIN_SOURCE and pack.name in builtin_names()
    if not is_ours or metadata != builtin_metadata(pack.name):
        return ""
    return why_idle(metadata, scope.project, options)
