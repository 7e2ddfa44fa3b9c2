"""Where the values of a valid JSON text begin and end. Only the parts asked for are taken apart."""

import json
import re
from functools import cached_property
from typing import Any

WHITESPACE = " \t\r\n"
_FILLER = re.compile(r"[\ufeff \t\r\n,:]*")
_read_value = json.JSONDecoder().raw_decode


class Span:
    """One JSON value, at `text[start:end]`. In an object, its key begins at `member_start`."""

    def __init__(self, text: str, member_start: int, keyed: bool = False) -> None:
        self.text = text
        self.member_start = self.start = member_start
        self.key: str | None = None
        if keyed:
            self.key, key_end = _read_value(text, member_start)
            self.start = _next_token(text, key_end)
        self.value: Any
        self.value, self.end = _read_value(text, self.start)

    @classmethod
    def root(cls, text: str) -> "Span":
        return cls(text, _next_token(text, 0))

    @property
    def source(self) -> str:
        return self.text[self.start : self.end]

    @cached_property
    def members(self) -> list["Span"]:
        """The values in this object or array, in order, those of repeated keys included."""
        members: list[Span] = []
        if isinstance(self.value, dict | list):
            position = _next_token(self.text, self.start + 1)
            while position < self.end - 1:
                members.append(Span(self.text, position, keyed=isinstance(self.value, dict)))
                position = _next_token(self.text, members[-1].end)
        return members

    def get(self, key: str) -> "Span | None":
        """The value of a key. As in the client, the last of several counts."""
        return self._by_key.get(key)

    @cached_property
    def _by_key(self) -> dict[str | None, "Span"]:
        return {member.key: member for member in self.members}

    def at(self, path: tuple[str | int, ...]) -> "Span":
        """The value at the end of a path of keys and indexes, which must exist."""
        span = self
        for step in path:
            span = span.members[step] if isinstance(step, int) else span._by_key[step]
        return span

    def replaced_by(self, source: str) -> str:
        """The whole text, with other source in place of this value."""
        return self.text[: self.start] + source + self.text[self.end :]


def _next_token(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position
