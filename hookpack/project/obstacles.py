"""What on this machine keeps a scope's hooks from running, however whole its packs are."""

from typing import TYPE_CHECKING

from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.client import client_version, dropped_file
from hookpack.project.layers import read_layer, read_managed_layers
from hookpack.project.scopes import Scope
from hookpack.project.switches import hook_switches, stops_managed
from hookpack.settings.document import parse_settings
from hookpack.settings.entries import entries_of

if TYPE_CHECKING:
    from hookpack.project.verification import ScopeStatus


class ClientTooOld(HookpackError):
    """The client would ignore a settings file that held these entries."""


def add_obstacles(statuses: list["ScopeStatus"]) -> None:
    for status in statuses:
        if status.packs:
            status.problems.extend(policy_obstacles(status.scope))
            status.problems.extend(_client_obstacles(status.scope))


def _client_obstacles(scope: Scope) -> list[Diagnostic]:
    label = scope.label(scope.settings_file)
    layer = read_layer(scope.name, label, scope.settings_file)
    version = client_version(scope.project)
    return dropped_file(label, entries_of(layer.document), version) if layer and version else []


def policy_obstacles(scope: Scope) -> list[Diagnostic]:
    faults = []
    for switch in hook_switches(read_managed_layers()):
        if (not scope.is_managed or stops_managed(switch)) and switch.fault.is_error:
            problem = f"Nothing at {scope.name} scope will run here: {switch.fault.problem}"
            faults.append(switch.fault._replace(problem=problem))
    return faults


def require_readable_by_client(scope: Scope, before: bytes | None, after: bytes | None) -> None:
    """Refuse a change after which the client on PATH would ignore the scope's settings."""
    if after is None or after == before or not (version := client_version(scope.project)):
        return
    label = scope.label(scope.settings_file)
    present = entries_of(parse_settings(before, label)) if before else []
    added = [entry for entry in entries_of(parse_settings(after, label)) if entry not in present]
    if faults := dropped_file(label, added, version):
        raise ClientTooOld(f"Nothing was changed. {faults[0].message}")
