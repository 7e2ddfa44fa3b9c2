"""`verify --require`: whether a pack is installed, new enough and switched on."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.index.request import Request, parse_request
from hookpack.index.versions import BadSpecifier, best_version
from hookpack.project.copies import installed_bundle
from hookpack.project.layers import Layer, read_layers
from hookpack.project.options import effective_options, read_options
from hookpack.project.scopes import Scope
from hookpack.project.status import PackStatus, ScopeStatus
from hookpack.project.switches import (
    hook_switches,
    idle_fault,
    launcher_switches,
    pack_switches,
    stops,
)
from hookpack.runtime import _options


class Loosening(NamedTuple):
    scope: str
    option: str
    value: Any
    help: str


class Verdict(NamedTuple):
    requirement: Request
    problems: list[Diagnostic]  # Of the rules missing, version, disabled and damaged.
    loosened: list[Loosening]


def parse_requirement(text: str) -> Request:
    if request := parse_request(text):
        with contextlib.suppress(BadSpecifier):
            best_version([], request.specifier)
            return request
    raise HookpackError(f"{text!r} is not a requirement. Write PACK, or 'PACK>=1.2'.")


def check_requirement(wanted: Request, project: Path, statuses: list[ScopeStatus]) -> Verdict:
    layers = read_layers(project)
    verdict = Verdict(wanted, [], [])
    ordered = sorted(statuses, key=lambda status: status.scope.breadth)
    copies = [(s.scope, pack) for s in ordered for pack in s.packs if pack.name == wanted.name]
    if not copies:
        message = f"{wanted.name} is not installed. Run `hookpack install {wanted.name}`."
        verdict.problems.append(Diagnostic("missing", message))
        return verdict
    if copies[-1][0].is_managed:  # Nothing narrower replaces that copy, or turns it off.
        copies = copies[-1:]
    verdict.problems.extend(_version_problems(wanted, *copies[0]))
    for scope, pack in copies:
        metadata = _check_copy(scope, pack, layers, verdict)
        if not (metadata and metadata.guard):
            break  # Only a guard acts in several scopes at once.
    switches = [
        *hook_switches(layers),
        *pack_switches(layers, wanted.name),
        *launcher_switches(layers, project),
    ]
    verdict.problems.extend(
        each.fault._replace(rule="disabled") for each in switches if stops(each, copies[0][0])
    )
    return verdict


def _version_problems(wanted: Request, scope: Scope, pack: PackStatus) -> list[Diagnostic]:
    problems = []
    version, specifier = pack.locked.version, wanted.specifier
    if specifier and not best_version([version], specifier):
        install = scope.command(f"install '{wanted.recorded}'")
        message = f"{pack.name} is {version}, not {specifier}. Run `{install}`."
        problems.append(Diagnostic("version", message))
    if wanted.source and pack.locked.source.get("name") != wanted.source:
        message = f"The {pack.name} installed here is not from the index {wanted.source}."
        problems.append(Diagnostic("missing", message))
    return problems


def _check_copy(
    scope: Scope, pack: PackStatus, layers: list[Layer], verdict: Verdict
) -> Metadata | None:
    if any(layer.error for layer in layers if layer.scope == scope.name):
        message = f"Claude Code drops {scope.label(scope.settings_file)}, and {pack.name} with it."
        verdict.problems.append(Diagnostic("disabled", message))
    if pack.problems:
        message = f"{pack.name} does not verify at {scope.name} scope."
        verdict.problems.append(Diagnostic("damaged", message))
    try:
        metadata = installed_bundle(scope, pack.name, pack.locked).metadata
        options = read_options(scope)
    except HookpackError:
        if not pack.problems:
            message = f"{pack.name} cannot read {scope.label(scope.options_file)}."
            verdict.problems.append(Diagnostic("damaged", message))
        return None
    # Each file is judged alone too: teammates lack the personal one that may override it.
    faults = (idle_fault(scope, metadata, [layer]) for layer in options)
    for fault in dict.fromkeys(filter(None, faults)):
        verdict.problems.append(fault._replace(rule="disabled"))
    own, *personal = options
    verdict.loosened.extend(_loosenings(scope.name, metadata, [own]))
    verdict.loosened.extend(_loosenings("local", metadata, personal, [own]))
    return metadata


def _loosenings(
    origin: str,
    metadata: Metadata,
    layers: Sequence[_options.Layer],
    below: Sequence[_options.Layer] = (),
) -> list[Loosening]:
    before = effective_options(metadata, below)
    after = effective_options(metadata, [*below, *layers])
    return [
        Loosening(origin, f"{metadata.name}.{key}", after[key], option.help)
        for key, option in metadata.options.items()
        if option.loosens and after[key] != before[key]
    ]
