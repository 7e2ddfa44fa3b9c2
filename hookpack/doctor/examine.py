"""Put every check together. Nothing of the repository's is run."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from hookpack.diagnostics import WARNING, Diagnostic
from hookpack.doctor.clashes import clash_findings
from hookpack.doctor.files import file_findings, start_findings
from hookpack.doctor.machine import machine_faults
from hookpack.doctor.model import Hook, Source
from hookpack.errors import HookpackError
from hookpack.lint.faults import hook_faults
from hookpack.project.client import age_faults, client_version
from hookpack.project.handlers import is_hookpacks
from hookpack.project.installed import installed_packs
from hookpack.project.layers import Layer, read_layers
from hookpack.project.scopes import MANAGED, all_scopes
from hookpack.project.switches import (
    Switch,
    hook_switches,
    launcher_switches,
    pack_switches,
    stops_managed,
)


class Examination(NamedTuple):
    client: str | None
    files: list[str]
    hooks: int
    findings: list[Diagnostic]  # Errors first.

    @property
    def ok(self) -> bool:
        return not any(finding.is_error for finding in self.findings)


def examine(project: Path, start: Path) -> Examination:
    """`start` is the folder in which the client would be started."""
    layers = read_layers(project)
    sources = [Source(layer) for layer in layers]
    hooks = [hook for source in sources for hook in source.hooks()]
    version = client_version(project)
    env = {name: value for layer in layers for name, value in layer.env.items()}
    findings = [finding for source in sources for finding in file_findings(source)]
    findings += _switch_findings(layers, hooks, project)
    findings += start_findings(start)
    for hook in hooks:
        findings += map(hook.finding, _faults(hook, layers, project, env, version))
    findings += clash_findings(hooks, project)
    findings += _pack_findings(project, hooks, version)
    if hooks and not version:
        problem = "No `claude` on PATH, outside the project, gave its version, so it is unchecked."
        fix = "Put Claude Code on PATH."
        findings.append(Diagnostic("client-unknown", problem, fix, WARNING))
    ordered = sorted(dict.fromkeys(findings), key=lambda finding: not finding.is_error)
    return Examination(version, [layer.label for layer in layers], len(hooks), ordered)


def _faults(
    hook: Hook, layers: list[Layer], project: Path, env: dict[str, str], version: str | None
) -> Iterator[Diagnostic]:
    entry = hook.entry
    faults = hook_faults(entry, project, env)
    yield from faults
    if version:
        yield from age_faults(entry, version)
    garbled = any(fault.rule in ("backslash-path", "shell-syntax") for fault in faults)
    if entry.handler["type"] == "command" and not (is_hookpacks(entry) or garbled):
        yield from machine_faults(entry, project, env.get("PATH", os.environ.get("PATH", "")))
    if entry.handler["type"] == "http":
        yield from _address_faults(entry.handler["url"], layers)


def _address_faults(url: str, layers: list[Layer]) -> Iterator[Diagnostic]:
    lists = [layer.document.get("allowedHttpHookUrls") for layer in layers]
    allowed = [patterns for patterns in lists if isinstance(patterns, list)]
    # Only `*` is special in these patterns.
    patterns = (str(p).replace("[", "[[]").replace("?", "[?]") for ps in allowed for p in ps)
    if allowed and not any(fnmatchcase(url, pattern) for pattern in patterns):
        problem = "The hook's address is not in allowedHttpHookUrls, so it is never called."
        yield Diagnostic("address-not-allowed", problem, "Add it to that list.")


def _switch_findings(layers: list[Layer], hooks: list[Hook], project: Path) -> Iterator[Diagnostic]:
    packs = _installed_names(project) if any(is_hookpacks(h.entry) for h in hooks) else []
    switches: list[Switch] = [*hook_switches(layers)]
    switches += [switch for pack in packs for switch in pack_switches(layers, pack)]
    switches += launcher_switches(layers, project) if packs else []
    for switch in switches:
        fault, layer, path = switch
        if not any(stops_managed(switch) or hook.source.layer.scope != MANAGED for hook in hooks):
            fault = fault._replace(level=WARNING)
        yield Source(layer).finding(fault, path) if layer else fault


def _installed_names(project: Path) -> list[str]:
    try:
        return list(dict.fromkeys(pack.name for pack in installed_packs(all_scopes(project))))
    except HookpackError:
        return []  # A damaged lock has a finding of its own.


def _pack_findings(project: Path, hooks: list[Hook], version: str | None) -> list[Diagnostic]:
    scopes = all_scopes(project)
    if not any(s.folder.exists() for s in scopes) and not any(is_hookpacks(h.entry) for h in hooks):
        return []
    # Signatures take a while to load, and hand-written hooks have none.
    from hookpack.doctor.packs import pack_findings
    from hookpack.project.rules import add_rule_faults
    from hookpack.project.verification import check_scope

    statuses = [check_scope(scope) for scope in scopes]
    add_rule_faults(statuses)
    return list(pack_findings(statuses, project, version))
