"""How a pack is asked for: `[INDEX/]PACK[SPEC]`."""

import re
from typing import NamedTuple

from hookpack.bundle.metadata import NAME_PATTERN


class Request(NamedTuple):
    source: str | None
    name: str
    specifier: str = ""

    def __str__(self) -> str:
        return f"{self.source}/{self.recorded}" if self.source else self.recorded

    @property
    def recorded(self) -> str:
        """For the lock, which is shared: each teammate has their own name for an index."""
        return self.name + self.specifier


def parse_request(text: str) -> Request | None:
    match = re.fullmatch(rf"(?:({NAME_PATTERN})/)?({NAME_PATTERN})\s*([<>=!~].*)?", text.strip())
    return Request(match[1], match[2], match[3] or "") if match else None


def is_file_request(text: str) -> bool:
    return text.lower().endswith(".zip")


def recorded_specifier(text: str) -> str:
    """Of a lock's `request`, which may also be the name of a file."""
    request = None if is_file_request(text) else parse_request(text)
    return request.specifier if request else ""
