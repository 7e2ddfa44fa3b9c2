"""Reads single settings from the TOML and JSON files of tools.

Python 3.9 has no TOML reader, so this one finds strings and lists of strings and skips the rest.
"""

from __future__ import annotations

import re

from hookpack.runtime.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOML_TOKEN = re.compile(
    r'''"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?'''
    r"""|'''[\s\S]*?(?:'{3,5}|\Z)|'[^'\n]*'?|#.*|[\w-]+|[\[\]{}=\n]"""
)
_TOML_ESCAPE = re.compile(
    r"\\(?:[ \t]*\n\s*|u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))"
)
_MAX_DEPTH = 32  # of a table's name, which each of its keys repeats
_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_JSON_STRING = r'("(?:\\.|[^"\\\n])*"?)'


def toml_strings(text: str) -> dict[str, list[str]]:
    """The strings in each value, by dotted key."""
    found: dict[str, list[str]] = {}
    table: list[str] = []
    statement: list[str] = []
    depth = 0
    for token in [*_TOML_TOKEN.findall(text), "\n"]:
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token != "\n":
            if token[0] != "#":
                statement.append(token)
        elif statement and depth <= 0:
            if statement[0] == "[":
                parts = [_unquote(part) for part in statement if part not in ("[", "]")]
                table = parts[:_MAX_DEPTH]
            elif "=" in statement:
                equals = statement.index("=")
                key = ".".join(table + [_unquote(part) for part in statement[:equals]])
                found[key] = [_unquote(part) for part in statement[equals:] if part[0] in "\"'"]
            statement = []
    return found


def _unquote(token: str) -> str:
    quote = token[0]
    if quote not in "\"'":
        return token
    body = token[3:-3].removeprefix("\n") if token.startswith(quote * 3) else token[1:-1]
    return body if quote == "'" else _TOML_ESCAPE.sub(_unescape, body)


def _unescape(match: re.Match[str]) -> str:
    if digits := match[1] or match[2]:
        return int(digits, 16).to_bytes(4, "big").decode("utf-32-be", "replace")
    return _ESCAPES.get(match[3], match[3] or "")


def json_setting(text: str, *keys: str) -> Any:
    """A value in JSON that may have comments and trailing commas; None if there is none."""
    for noise in (r"|//.*|/\*[\s\S]*?(?:\*/|\Z)", r"|,(?=\s*[\]}])"):
        text = re.sub(_JSON_STRING + noise, lambda match: match[1] or "", text)
    try:
        value = loads(text.encode())
    except (ValueError, RecursionError):
        return None  # the tool says what is wrong with its own file
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def json_strings(text: str, *keys: str) -> list[str]:
    value = json_setting(text, *keys)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
