"""What on this machine keeps a scope's hooks from running, however whole its packs are."""

from hookpack.diagnostics import WARNING, Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.client import client_version, dropped_file
from hookpack.project.entries import present_entries
from hookpack.project.layers import read_layer, read_layers
from hookpack.project.scopes import Scope
from hookpack.project.status import ScopeStatus
from hookpack.project.switches import hook_switches, launcher_switches, stops
from hookpack.settings.entries import entries_of


class ClientTooOld(HookpackError):
    """The client would ignore a settings file that held these entries."""


def add_obstacles(statuses: list[ScopeStatus]) -> None:
    for status in statuses:
        if status.packs:
            faults = switch_faults(status.scope) + _client_obstacles(status.scope)
            status.problems.extend(fault for fault in faults if fault.is_error)
            status.warnings.extend(fault.message for fault in faults if not fault.is_error)


def _client_obstacles(scope: Scope) -> list[Diagnostic]:
    label = scope.label(scope.settings_file)
    layer = read_layer(scope.name, label, scope.settings_file)
    version = client_version(scope.project)
    return dropped_file(label, entries_of(layer.document), version) if layer and version else []


def switch_faults(scope: Scope) -> list[Diagnostic]:
    """What turns the scope's hooks off. Only a settings file that surely does so is an error."""
    layers = read_layers(scope.project)
    faults = []
    for switch in hook_switches(layers):
        if stops(switch, scope):
            fault = switch.fault if switch.layer else switch.fault._replace(level=WARNING)
            lead = f"Nothing at {scope.name} scope will run here: " if fault.is_error else ""
            faults.append(fault._replace(problem=lead + fault.problem))
    doubts = (each for each in launcher_switches(layers, scope.project) if stops(each, scope))
    return faults + [each.fault._replace(level=WARNING) for each in doubts]


def require_readable_by_client(scope: Scope, before: bytes | None, after: bytes | None) -> None:
    """Refuse a change after which the client on PATH would ignore the scope's settings."""
    if after is None or after == before or not (version := client_version(scope.project)):
        return
    label = scope.label(scope.settings_file)
    present = present_entries(before, label)
    added = [entry for entry in present_entries(after, label) if entry not in present]
    if faults := dropped_file(label, added, version):
        raise ClientTooOld(f"Nothing was changed. {faults[0].message}")
