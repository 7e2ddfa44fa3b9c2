"""Check answers against a form's schema, which the client does not do. No value is ever quoted."""

from __future__ import annotations

from hookpack.runtime.text import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "array": (list,),
}
_NOTES = ("title", "description", "default", "enumNames", "examples", "$comment")


def form_problem(schema: dict[str, Any], content: dict[str, Any]) -> str:
    for name in schema.get("required") or []:
        if name not in content:
            return f'there is no answer for "{shorten(name, 60)}"'
    for name, value in content.items():
        if keyword := _unmet(schema["properties"][name], value):
            return f'the answer for "{shorten(name, 60)}" does not pass its "{keyword}"'
    return ""


def _unmet(field: dict[str, Any], value: Any) -> str:
    """The first keyword that the value fails, or that cannot be checked."""
    for keyword, wanted in field.items():
        check = _CHECKS.get(keyword)
        try:
            if keyword not in _NOTES and not (check and check(value, wanted)):
                return shorten(keyword, 30)
        except (TypeError, ValueError, AttributeError):
            return keyword
    return ""


def _has_format(value: str, name: str) -> bool:
    if value.split() != [value]:
        return False
    if name == "email":
        user, _, host = value.partition("@")
        return bool(user) and "@" not in host and "." in host.strip(".")
    if name == "uri":
        scheme, _, rest = value.partition(":")
        is_scheme = scheme[:1].isalpha() and all(c.isalnum() or c in "+-." for c in scheme)
        return is_scheme and bool(rest)
    from datetime import date, datetime

    if name == "date":
        return date.fromisoformat(value).isoformat() == value
    if name == "date-time" and value[10:11] == "T":
        return datetime.fromisoformat(value.replace("Z", "+00:00")).tzinfo is not None
    return False


def _same(value: Any, other: Any) -> bool:
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)


# `pattern` is left out: MCP's forms have none, and a server's expression could run for ever.
_CHECKS: dict[str, Callable[[Any, Any], bool]] = {
    "type": lambda value, name: type(value) in _TYPES.get(name, ()),
    "const": _same,
    "enum": lambda value, choices: any(_same(value, choice) for choice in choices),
    "oneOf": lambda value, choices: sum(not _unmet(choice, value) for choice in choices) == 1,
    "anyOf": lambda value, choices: any(not _unmet(choice, value) for choice in choices),
    "items": lambda values, field: not any(_unmet(field, value) for value in values),
    "uniqueItems": lambda values, wanted: not wanted or len(set(values)) == len(values),
    "format": _has_format,
    "minimum": lambda value, limit: value >= limit,
    "maximum": lambda value, limit: value <= limit,
    "exclusiveMinimum": lambda value, limit: value > limit,
    "exclusiveMaximum": lambda value, limit: value < limit,
    "minLength": lambda value, limit: len(value) >= limit,
    "maxLength": lambda value, limit: len(value) <= limit,
    "minItems": lambda value, limit: len(value) >= limit,
    "maxItems": lambda value, limit: len(value) <= limit,
}
