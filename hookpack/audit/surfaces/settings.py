"""A settings file: hooks, helper commands, environment and permissions."""

from collections.abc import Callable
from pathlib import Path

from hookpack.audit.model import Trigger
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nodes import Node, review_value
from hookpack.audit.surfaces.permissions import scan_permissions
from hookpack.runtime._facts.permissions import COMMAND_KEY_ENDINGS
from hookpack.runtime._facts.variables import TELEMETRY_ADDRESS, risk_of
from hookpack.settings.entries import Entry
from hookpack.settings.schema import faults_of


def scan_settings(
    context: Context,
    settings: Node,
    vouched: Callable[[Entry], bool] | None = None,
    project: Path | None = None,
) -> None:
    """Each kind of key loads its own module, as most files have few of them."""
    scan = context.scan
    for node in settings.members:
        name = f"{node.place.file}#{node.key}"
        if node.key == "hooks" and node.value:
            from hookpack.audit.surfaces.hooks import scan_hooks

            review_value(scan, name, node.value)
            scan_hooks(context, node, vouched, project)
        elif node.key == "env" and node.value:
            from hookpack.audit.surfaces.environment import masked, scan_env, variables_of

            review_value(scan, name, masked(variables_of(node)))
            scan_env(context, node)
        elif node.key == "mcpServers":
            from hookpack.audit.surfaces.servers import scan_servers

            scan_servers(context, node)
        elif node.key.endswith(COMMAND_KEY_ENDINGS):
            review_value(scan, name, node.value)
            _scan_helper(context, node)
    scan_permissions(context, settings)
    if project and isinstance(settings.value, dict):
        _report_faults(context, settings)


def _scan_helper(context: Context, node: Node) -> None:
    context = context.started_by(Trigger(is_status_line=node.key.endswith("tatusLine")))
    for command in [*node.each("command"), *node.each("path")] or [node]:
        here = context.via(node.key, command.place)
        if isinstance(command.value, list) and command.members:
            here.program("helper", [word.word for word in command.members])
        elif node.key == "otelHeadersHelper" and isinstance(command.value, str):
            from hookpack.audit.surfaces.requests import scan_header_helper

            names = [name for name in context.env if risk_of(name) == TELEMETRY_ADDRESS]
            scan_header_helper(here, command.value, context.env[names[0]] if names else "")
        elif isinstance(command.value, str) and command.value:
            here.shell("helper", command.value)


def _report_faults(context: Context, settings: Node) -> None:
    from hookpack.lint.permissions import permission_faults

    for path, fault in faults_of(settings.value):
        outcome = "the file is dropped" if fault.is_error else "the client ignores it"
        detail = f"{'.'.join(map(str, path))} {fault.problem}, so {outcome}"
        level = "medium" if fault.is_error else "low"
        context.scan.report("invalid-config", _at(settings, path).place, (), detail, level)
        if fault.is_error:
            break
    for path, found in permission_faults(settings.value):
        place = _at(settings, path).place
        context.scan.report(found.rule, place, (), found.problem, fix=found.fix)


def _at(node: Node, path: tuple[str | int, ...]) -> Node:
    for step in path:
        node = node.members[step] if isinstance(step, int) else [node, *node.each(step)][-1]
    return node
