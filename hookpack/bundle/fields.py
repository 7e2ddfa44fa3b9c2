"""Taking typed values out of parsed JSON or TOML, with errors that name the place."""

import re
from collections.abc import Collection
from typing import Any, TypeVar

from hookpack.errors import HookpackError

T = TypeVar("T")

_KIND_WORDS: dict[type, str] = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "a list",
    dict: "a table of keys and values",
}


class Fields:
    """One table of a file. `error` is the class of what is raised about it."""

    def __init__(self, table: Any, where: str, error: type[HookpackError]) -> None:
        self.where = where
        self.error = error
        if not isinstance(table, dict):
            raise self.fault(f"must be {_KIND_WORDS[dict]}")
        self.table: dict[str, Any] = table

    def fault(self, problem: str) -> HookpackError:
        return self.error(f"{self.where}: {problem}")

    def optional(self, key: str, kind: type[T]) -> T | None:
        value = self.table.get(key)
        if value is not None and type(value) is not kind:
            raise self.fault(f"{key!r} must be {_KIND_WORDS[kind]}")
        return value

    def required(self, key: str, kind: type[T]) -> T:
        value = self.optional(key, kind)
        if value is None:
            raise self.fault(f"{key!r} is missing")
        return value

    def flag(self, key: str) -> bool:
        return self.optional(key, bool) or False

    def matching(self, key: str, pattern: str, words: str) -> str:
        value = self.required(key, str)
        if not re.fullmatch(pattern, value):
            raise self.fault(f"{key!r} must be {words}, not {value[:80]!r}")
        return value

    def strings(self, key: str) -> list[str]:
        values = self.optional(key, list) or []
        if not all(isinstance(value, str) for value in values):
            raise self.fault(f"{key!r} must be a list of strings")
        return values

    def child(self, key: str) -> "Fields":
        return Fields(self.table.get(key, {}), f"{self.where}, {repr(key)[1:-1]}", self.error)

    def children(self, key: str) -> list["Fields"]:
        return [
            Fields(table, f"{self.where}, {repr(key)[1:-1]} #{number}", self.error)
            for number, table in enumerate(self.optional(key, list) or [], 1)
        ]

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.table:
            if key not in known:
                raise self.fault(f"unknown key {key!r}; the keys are {', '.join(known)}")

    def check_format(self, supported: int) -> None:
        found = self.required("format", int)
        if found != supported:
            advice = "upgrade hookpack" if found > supported else f"use format {supported}"
            raise self.fault(f"format {found} is unknown; {advice}")
