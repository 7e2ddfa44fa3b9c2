"""Settings and variables that turn hooks off, or keep a pack's launcher from starting."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hookpack.bundle.metadata import Metadata
from hookpack.diagnostics import Diagnostic, error_if
from hookpack.project.layers import Layer
from hookpack.project.options import switched_off_in
from hookpack.project.scopes import MANAGED, Scope
from hookpack.runtime import _options
from hookpack.runtime._consent import has_consent
from hookpack.runtime._facts.variables import CLIENT_MODES_WITHOUT_HOOKS, takes_over_shells
from hookpack.settings.schema import KeyPath


class Switch(NamedTuple):
    fault: Diagnostic  # Only a warning if a later file overrides it on this machine.
    layer: Layer | None  # None for the environment of this process.
    path: KeyPath


def stops_managed(switch: Switch) -> bool:
    """Only the administrator's own settings can."""
    is_theirs = switch.layer is not None and switch.layer.scope == MANAGED
    return (
        is_theirs
        and switch.path[0] in ("disableAllHooks", "env")
        and switch.fault.rule != "pack-disabled"
    )


def stops(switch: Switch, scope: Scope) -> bool:
    return not scope.is_managed or stops_managed(switch)


def hook_switches(layers: list[Layer]) -> Iterator[Switch]:
    """What turns off every hook, managed ones apart."""
    for position, layer in enumerate(layers):
        ask = layer.scope == MANAGED
        fix = "Ask whoever manages this machine to lift it." if ask else "Remove it."
        keys = ["disableAllHooks"]
        keys += ["allowManagedHooksOnly", "strictPluginOnlyCustomization"] if ask else []
        for key in keys:
            value = layer.document.get(key)
            if value is not True and not (isinstance(value, list) and "hooks" in value):
                continue
            later = [other for other in layers[position + 1 :] if key in other.document]
            # A local file is one person's: it does not turn the hooks back on for the team.
            if all(other.scope == "local" for other in later):
                problem = f"{layer.label} sets {key}, so no project or user hook runs."
                rule = "managed-policy" if ask else "hooks-disabled"
                yield Switch(Diagnostic(rule, problem, fix, error_if(not later)), layer, (key,))
    own = [layer for layer in layers if layer.scope in ("user", MANAGED)]
    # The client does not take these from a project's `env`.
    for name in CLIENT_MODES_WITHOUT_HOOKS:
        for setter, value, in_effect in _values(own, name):
            if value.strip().lower() in ("1", "true", "yes", "on"):
                yield _variable("hooks-disabled", setter, name, "turns hooks off", in_effect)


def pack_switches(layers: list[Layer], pack: str) -> Iterator[Switch]:
    for layer, value, in_effect in _values(layers, "HOOKPACK_DISABLE"):
        if re.search(rf"[, ]{re.escape(pack)},", f",{value},"):  # As the settings entry tests it.
            effect = f"turns {pack} off"
            yield _variable("pack-disabled", layer, "HOOKPACK_DISABLE", effect, in_effect)


def idle_fault(
    scope: Scope, metadata: Metadata, options: Sequence[_options.Layer]
) -> Diagnostic | None:
    """Why a whole copy of a pack would do nothing in this project."""
    name = metadata.name
    if layer := switched_off_in(metadata, options):
        problem = f"{layer.path} sets {name}.enabled to false."
        return Diagnostic("pack-disabled", problem, "Remove that to switch it on again.")
    is_gated = metadata.uses_launcher and "runs-project-code" in metadata.capabilities
    is_wide = scope.name == "user" or (
        scope.is_managed and "blocks-tools" not in metadata.capabilities
    )
    if is_wide and is_gated and not has_consent(str(scope.project)):
        problem = f"At {scope.name} scope {name} acts only in a trusted folder, and this is none."
        return Diagnostic("pack-idle", problem, "Run `hookpack trust`.")
    return None


def launcher_switches(layers: list[Layer], project: Path) -> Iterator[Switch]:
    """What in a settings `env` can keep any pack from starting."""
    for name in dict.fromkeys(name for layer in layers for name in layer.env):
        for layer, value, in_effect in _values(layers, name):
            if layer and (effect := _launcher_effect(name, value, layer, project)):
                yield _variable("launcher-environment", layer, name, effect, in_effect)


def programs_on(path: str, names: tuple[str, ...], project: Path) -> Iterator[Path]:
    """Programs of these names on a PATH, leaving out any that the project could have put there."""
    for folder in filter(os.path.isabs, path.split(os.pathsep)):
        for name in names:
            program = Path(folder, name + (".exe" if os.name == "nt" else ""))
            runs = os.path.isfile(program) and os.access(program, os.X_OK)
            if runs and not any(is_the_projects(p, project) for p in (program.parent, program)):
                yield program


def is_the_projects(path: Path, project: Path) -> bool:
    # A project that holds HOME holds the user's own programs, not a repository's.
    holds_home = Path.home().resolve().is_relative_to(project)
    return not holds_home and Path(os.path.realpath(path)).is_relative_to(project)


def _launcher_effect(name: str, value: str, layer: Layer, project: Path) -> str | None:
    if name == "PATH":
        if any(programs_on(value, ("python3", "python", "py"), project)):
            return None
        literal = " (`$PATH` is not expanded there)" if "$" in value else ""
        return f"leaves packs no Python outside the project{literal}"
    if name == "SHELLOPTS" and {"noexec", "nounset", "errexit", "onecmd"} & {*value.split(":")}:
        return "stops the launcher where sh is bash"
    if takes_over_shells(name) and value and layer.scope != MANAGED:
        return "can replace what every hook does"
    return None


def _values(layers: list[Layer], name: str) -> list[tuple[Layer | None, str, bool]]:
    """Who sets the variable, to what, and whether theirs is the value that hooks get."""
    found: list[tuple[Layer | None, str]] = [(None, os.environ[name])] if name in os.environ else []
    found += [(layer, layer.env[name]) for layer in layers if name in layer.env]
    return [(layer, value, value == found[-1][1]) for layer, value in found]


def _variable(rule: str, layer: Layer | None, name: str, effect: str, in_effect: bool) -> Switch:
    problem = f"{layer.label if layer else 'The environment'} sets {name}, which {effect}."
    fix = "Remove it from `env`." if layer else f"Run `unset {name}` before you start the client."
    return Switch(Diagnostic(rule, problem, fix, error_if(in_effect)), layer, ("env", name))
