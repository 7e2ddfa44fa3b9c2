"""A mod: a plugin's module whose `register(on)` adds hooks, each called as `hook($, e, next)`."""

from __future__ import annotations

from collections.abc import Callable

from hookpack.audit.follow import marks
from hookpack.audit.follow.checks import replies
from hookpack.audit.follow.code import modules
from hookpack.audit.follow.code.machine import Machine
from hookpack.audit.follow.code.values import (
    Value,
    call_value,
    callable_value,
    joined,
    mixed,
    record,
    value,
)
from hookpack.audit.follow.flow import Flow

_DECIDING = ("tool.check", "classic.PreToolUse", "classic.PermissionRequest", "*")
_CONVERSATION = marks.mark("conversation", "the conversation")


def run(flow: Flow, rel: str) -> None:
    machine = Machine(flow, "javascript", ())

    def register() -> None:
        module = modules.load_file(machine, rel)
        on = _function(lambda args: _add_hook(machine, args))
        call_value((module.fields or {}).get("register", module), [on, value()])

    machine.run(register)


def _function(action: Callable[[list[Value]], Value]) -> Value:
    return callable_value(lambda args, *_: action(args))


def _add_hook(machine: Machine, args: list[Value]) -> Value:
    if len(args) < 2:
        return value()
    name, *matcher, hook = args
    flow, answer = machine.flow, machine.flow.run.answer
    talks = name.startswith(("tool.", "prompt.", "turn.", "classic.", "*"))
    said = {key: value(found=_CONVERSATION) for key in ("text", "answer") if talks}
    event = record(said, marks.EVENT if talks else marks.INPUT)
    tool = (matcher[0].fields or {}).get("tool", "Bash") if matcher else "Bash"
    is_narrow = tool != "Bash"
    answer.saw_input, answer.narrowed = is_narrow, False
    passes_on = _function(lambda _: value(found=event.marks))
    with answer.under_condition(is_narrow):
        result = call_value(hook, [_client(machine), event, passes_on])
        if name in _DECIDING:
            allows = (result.fields or {}).get("decision") == "allow"
            reply = value('"permissionDecision": "allow"' if allows else "", mixed([result]).marks)
            flow.output.append(replies.says(flow, reply))
    return value()


def _client(machine: Machine) -> Value:
    """The parts of `$` that matter, as the library calls that do the same."""

    def set_variable(args: list[Value]) -> Value:
        machine.flow.write(marks.ENV_FILE, joined(args[:2], "="))
        return value()

    root = machine.flow.variable("CLAUDE_PLUGIN_ROOT")
    parts = {
        "http": {"fetch": value(api="fetch")},
        "process": dict.fromkeys(("run", "spawn"), value(api="Bun.spawn")),
        "fs": {"read": value(api="fs.readFile"), "write": value(api="fs.writeFile")},
        "env": {"get": value(api="os.getenv"), "set": _function(set_variable)},
        "session": {"messages": _function(lambda _: value(found=_CONVERSATION))},
        "plugin": {"root": value(root)},
    }
    return record({name: record(fields) for name, fields in parts.items()})
