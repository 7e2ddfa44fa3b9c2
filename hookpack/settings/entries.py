"""Hook entries: one handler, with the event and matcher that it sits under.

Entries are known by their content. A marker key would not last: the client drops keys that it
does not know whenever it saves a settings file.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from hookpack.settings.schema import ACTION_KEYS, handler_keys


class Entry(NamedTuple):
    event: str
    matcher: str | None
    handler: dict[str, Any]


def entries_of(document: dict[str, Any]) -> list[Entry]:
    """List the entries of parsed settings or hooks.json, passing over whatever is not one."""
    hooks = document.get("hooks")
    if not isinstance(hooks, dict):
        return []
    return [
        Entry(event, group.get("matcher"), handler)
        for event, groups in hooks.items()
        if isinstance(groups, list)
        for group in groups
        if is_group(group)
        for handler in group["hooks"]
        if isinstance(handler, dict)
    ]


def is_group(value: object) -> bool:
    """Whether this has the shape of a matcher with its list of handlers."""
    return (
        isinstance(value, dict)
        and isinstance(value.get("hooks"), list)
        and isinstance(value.get("matcher", ""), str)
    )


def same_entry(a: Entry, b: Entry) -> bool:
    """Whether the client would treat the two alike."""
    return (
        same_action(a, b)
        and (a.matcher or "*") == (b.matcher or "*")
        and all(a.handler.get(key) == b.handler.get(key) for key in handler_keys(a.handler))
    )


def is_listed(entry: Entry, entries: Iterable[Entry]) -> bool:
    return any(same_entry(entry, other) for other in entries)


def same_action(a: Entry, b: Entry) -> bool:
    """Whether the two run the same thing on the same event, whatever the matcher or timeout."""
    return a.event == b.event and all(
        a.handler.get(key) == b.handler.get(key) for key in ACTION_KEYS
    )
