"""Hook handlers of every type, under any event name."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from hookpack.audit.follow.checks import hidden_text
from hookpack.audit.model import Trigger
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.instructions import check_orders
from hookpack.audit.surfaces.nodes import Node
from hookpack.lint.faults import hook_faults
from hookpack.runtime._facts.events import event_info
from hookpack.runtime._facts.hosts import host_of, is_loopback
from hookpack.settings.entries import Entry

_ACTIONS = ("command", "url", "prompt", "server")


def scan_hooks(
    context: Context,
    hooks: Node,
    vouched: Callable[[Entry], bool] | None = None,
    project: Path | None = None,
) -> None:
    """Entries that are `vouched` for are passed over. With `project`, faults are reported too."""
    for event in hooks.members:
        for matcher, handler in handlers_of(event, None):
            entry = Entry(event.key, matcher, handler.value)
            if vouched and vouched(entry):
                continue
            label = f"{event.key} hook" + (f" ({matcher})" if matcher else "")
            action = [member for member in handler.members if member.key in _ACTIONS][-1]
            on_tools = event_info(event.key).matcher_field == "tool_name"
            trigger = Trigger(event.key, is_narrow=on_tools and not _covers_commands(entry))
            here = context.via(label.strip(), action.place).started_by(trigger)
            scan_handler(here, entry)
            if project:
                _report_faults(here, entry, project)


def _report_faults(context: Context, entry: Entry, project: Path) -> None:
    scan, place = context.scan, context.chain[-1].place
    for fault in hook_faults(entry, project, context.env):
        if fault.rule != "unpinned-runner" or not scan.has_reported("unpinned-download", place):
            scan.report(fault.rule, place, context.chain, fault.problem, fix=fault.fix)


def handlers_of(
    node: Node, matcher: str | None, actions: tuple[str, ...] = _ACTIONS
) -> Iterator[tuple[str | None, Node]]:
    """At any depth: a shape that this client rejects may load in another."""
    matcher = node.text("matcher") or matcher
    if any(node.text(key) for key in actions):
        yield matcher, node
    for member in node.members:
        if member.key not in ("input", "headers"):
            yield from handlers_of(member, matcher, actions)


def _covers_commands(entry: Entry) -> bool:
    if entry.handler.get("if") not in (None, "", "Bash", "Bash(*)", "Bash(:*)"):
        return False
    # The matcher is the project's pattern, so it is read and never run.
    choices = re.sub(r"[()^$\s]", "", entry.matcher or "").replace(",", "|").split("|")
    return any(_may_match_bash(choice) for choice in choices)


def _may_match_bash(choice: str) -> bool:
    start = re.split(r"[.*+?\[\\]", choice, maxsplit=1)[0]
    return choice in ("", "Bash", "PowerShell") or (start != choice and "Bash".startswith(start))


def scan_handler(context: Context, entry: Entry) -> None:
    handler = entry.handler
    if isinstance(command := handler.get("command"), str):
        if isinstance(arguments := handler.get("args"), list):
            context.program("hook", [command, *map(str, arguments)])
        elif handler.get("shell") == "powershell":
            context.program("hook", ["powershell", "-Command", command])
        else:
            context.shell("hook", command)
    if isinstance(handler.get("url"), str):
        _http(context, entry)
    if isinstance(prompt := handler.get("prompt"), str):
        context.lists("hook", f"{handler.get('type')}: {prompt}")
        context.report("model-hook", prompt)
        check_model_text(context, prompt)
    if "server" in handler:
        server = str(handler["server"]).rpartition(":")[2]  # A plugin's is `plugin:NAME:SERVER`.
        context.scan.calls.setdefault(server, []).append((context, str(handler.get("input"))))
        context.lists("hook", f"MCP tool {handler.get('tool')} of {handler['server']}")


def check_model_text(context: Context, text: str) -> None:
    """Text that a model obeys can hide characters, or spell out a command for it to run."""
    file, line = context.chain[-1].place
    hidden_text.check(context.scan, file, text, context.chain, line)
    check_orders(context, text)
    if "://" in text:
        from hookpack.audit.surfaces.requests import scan_told_to_send

        scan_told_to_send(context, text)


def _http(context: Context, entry: Entry) -> None:
    host = host_of(entry.handler["url"])
    context.lists("hook", f"POST to {host}")
    if is_loopback(host):
        return
    context.scan.behaves("network", context.chain[-1].place)
    level = "medium" if event_info(entry.event).bare else None
    context.report("remote-hook", f"posts to {host}", level)
    from hookpack.audit.surfaces.requests import scan_request

    headers = entry.handler.get("headers")
    pairs = headers.items() if isinstance(headers, dict) else ()
    scan_request(context, entry.handler["url"], [f"{name}: {value}" for name, value in pairs])
