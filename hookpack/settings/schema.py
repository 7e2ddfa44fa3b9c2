"""What the client requires of parsed settings, as observed on version 2.1.358.

The hooks are checked in full. Of the other keys, only the common ones are.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from hookpack.diagnostics import ERROR, WARNING, Diagnostic, error_if
from hookpack.runtime._facts.events import EVENTS, HANDLER_TYPES

KeyPath = tuple[str | int, ...]
Located = tuple[KeyPath, Diagnostic]  # The problem is a phrase that follows the path.


def _fault(path: KeyPath, problem: str, level: str = ERROR) -> Located:
    """With an error the client drops the whole file, and with a warning only this part."""
    return path, Diagnostic("malformed-entry", problem, level=level)


class _Rule(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]


def _one_of(*choices: str) -> _Rule:
    return _Rule("one of " + ", ".join(choices), lambda value: value in choices)


_TEXT = _Rule("a string", lambda value: isinstance(value, str))
_FLAG = _Rule("true or false", lambda value: isinstance(value, bool))
_LIST = _Rule("an array", lambda value: isinstance(value, list))
_TABLE = _Rule("an object", lambda value: isinstance(value, dict))
_TEXTS = _Rule(
    "an array of strings", lambda value: _LIST.accepts(value) and all(map(_TEXT.accepts, value))
)
_POSITIVE = _Rule("a number above 0", lambda value: type(value) in (int, float) and value > 0)
_URL = _Rule("a URL", lambda value: isinstance(value, str) and ":" in value)
_COMMAND = _Rule(
    'an object with "type": "command" and a "command"',
    lambda value: _TABLE.accepts(value) and value.get("type") == "command" and "command" in value,
)

# The client drops a file with a mode that it does not know, and its guards with it. A mode from
# a later client cannot be told from a mistake, so it is refused too.
_MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")
_MODE = _Rule(
    f"one of {', '.join(_MODES)} (for a newer mode, upgrade hookpack)", _one_of(*_MODES).accepts
)

_EVERY_HANDLER = {"if": _TEXT, "timeout": _POSITIVE, "statusMessage": _TEXT, "once": _FLAG}
_ON_FAILURE = _one_of("continue", "block")
_HANDLERS = {
    "command": {
        "command": _TEXT,
        "args": _TEXTS,
        "shell": _one_of("bash", "powershell"),
        "onFailure": _ON_FAILURE,
        "async": _FLAG,
        "asyncRewake": _FLAG,
        "rewakeMessage": _TEXT,
        "rewakeSummary": _TEXT,
    },
    "http": {"url": _URL, "headers": _TABLE, "allowedEnvVars": _TEXTS, "onFailure": _ON_FAILURE},
    "mcp_tool": {"server": _TEXT, "tool": _TEXT, "input": _TABLE},
    "prompt": {"prompt": _TEXT, "model": _TEXT, "continueOnBlock": _FLAG},
    "agent": {"prompt": _TEXT, "model": _TEXT},
}
_REQUIRED_KEYS = ("command", "url", "server", "tool", "prompt")
ACTION_KEYS = ("type", *_REQUIRED_KEYS, "args", "input")

_SETTINGS = {
    "permissions": _TABLE,
    "env": _TABLE,
    "model": _TEXT,
    "apiKeyHelper": _TEXT,
    "outputStyle": _TEXT,
    "statusLine": _COMMAND,
    "sandbox": _TABLE,
    "enabledPlugins": _TABLE,
    "disableAllHooks": _FLAG,
    "includeCoAuthoredBy": _FLAG,
    "alwaysThinkingEnabled": _FLAG,
    "enableAllProjectMcpServers": _FLAG,
    "enabledMcpjsonServers": _TEXTS,
    "disabledMcpjsonServers": _TEXTS,
    "cleanupPeriodDays": _POSITIVE,
}
_PERMISSIONS = {
    "allow": _LIST,
    "ask": _LIST,
    "deny": _LIST,
    "additionalDirectories": _TEXTS,
    "defaultMode": _MODE,
}

# Sooner than run without a guard that it cannot read, the client gives up the whole file.
_GUARD_EVENTS = [name for name, info in EVENTS.items() if info.strict]
# Objects whose keys are the user's to choose.
_FREE_FORM = (
    "env",
    "enabledPlugins",
    "extraKnownMarketplaces",
    "pluginConfigs",
    "headers",
    "input",
)


def handler_keys(handler: dict[str, Any]) -> list[str]:
    """The keys that the client keeps in a handler of this type; all, if the type is unknown."""
    kind = handler.get("type")
    return [*_EVERY_HANDLER, *_HANDLERS[kind]] if kind in HANDLER_TYPES else list(handler)


def faults_of(document: dict[str, Any]) -> Iterator[Located]:
    """Find what the client would refuse or ignore in settings or hooks.json."""
    yield from _mismatches(document, _SETTINGS, ())
    if isinstance(document.get("permissions"), dict):
        yield from _mismatches(document["permissions"], _PERMISSIONS, ("permissions",))
    yield from _misplaced_guards(document, ())
    hooks = document.get("hooks", {})
    if not isinstance(hooks, dict):
        yield _fault(("hooks",), "must be an object whose keys are events", WARNING)
        return
    for event, groups in hooks.items():
        path = ("hooks", event)
        if event in EVENTS:
            level = error_if(event in _GUARD_EVENTS and groups is not None)
            for place, fault in _event_faults(groups, path):
                yield place, fault._replace(level=level)
        else:
            yield path, Diagnostic("unknown-event", "is not a known event", level=WARNING)


def _misplaced_guards(value: object, path: KeyPath) -> Iterator[Located]:
    """Find what may be a guard where the client does not look for one, at any depth."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _misplaced_guards(item, (*path, index))
    elif isinstance(value, dict):
        for key, item in value.items():
            if key in _GUARD_EVENTS and path != ("hooks",) and item not in (None, []):
                yield _fault((*path, key), 'belongs directly under the top-level "hooks"')
            elif key not in EVENTS and path[:1] != ("hooks",) and _holds_groups(item):
                yield _fault((*path, key), 'holds hooks, which belong under an event in "hooks"')
            elif key not in _FREE_FORM:
                yield from _misplaced_guards(item, (*path, key))


def _holds_groups(value: object) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and isinstance(item.get("hooks"), list) and item["hooks"]
        for item in value
    )


def _event_faults(groups: object, path: KeyPath) -> Iterator[Located]:
    if not isinstance(groups, list):
        yield _fault(path, "must be an array")
        return
    for index, group in enumerate(groups):
        here = (*path, index)
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            yield _fault(here, 'must have its handlers in an inner array: {"hooks": [...]}')
            continue
        yield from _mismatches(group, {"matcher": _TEXT}, here)
        for position, handler in enumerate(group["hooks"]):
            yield from _handler_faults(handler, (*here, "hooks", position))


def _handler_faults(handler: object, path: KeyPath) -> Iterator[Located]:
    if not isinstance(handler, dict) or handler.get("type") not in HANDLER_TYPES:
        yield _fault(path, 'must be an object whose "type" is one of ' + ", ".join(HANDLER_TYPES))
        return
    rules = _HANDLERS[handler["type"]]
    for key in _REQUIRED_KEYS:
        if key in rules and key not in handler:
            yield _fault(path, f'must have a "{key}"')
    yield from _mismatches(handler, _EVERY_HANDLER | rules, path)


def _mismatches(table: dict[str, Any], rules: dict[str, _Rule], path: KeyPath) -> Iterator[Located]:
    for key, rule in rules.items():
        if key in table and not rule.accepts(table[key]):
            yield _fault((*path, key), f"must be {rule.expected}")
