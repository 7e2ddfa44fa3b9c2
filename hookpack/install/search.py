"""Finding packs by a word."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from hookpack.bundle.metadata import NAME_PATTERN, VERSION_PATTERN
from hookpack.index.builtin import BUILTIN_INDEX, builtin_metadata, builtin_names
from hookpack.index.versions import best_version

if TYPE_CHECKING:
    from hookpack.index.fetch import OpenIndex

_NAME, _VERSION = re.compile(NAME_PATTERN), re.compile(VERSION_PATTERN)


class Match(NamedTuple):
    name: str
    version: str
    source: str
    description: str

    @property
    def request(self) -> str:
        return self.name if self.source == BUILTIN_INDEX else f"{self.source}/{self.name}"


def search_builtin(words: list[str]) -> list[Match]:
    return [
        Match(pack.name, pack.version, BUILTIN_INDEX, pack.description)
        for pack in map(builtin_metadata, builtin_names())
        if _holds(words, f"{pack.name} {pack.description} {pack.keywords}")
    ]


def search_index(index: "OpenIndex", words: list[str]) -> list[Match]:
    """Rows are read raw: checking thousands would cost more than all the rest."""
    pin = index.verified.pin
    revoked = {(each.pack, each.version) for each in pin.revocations}
    matches = []
    for name, rows in index.verified.registry.packs.items():
        offered: dict[str, Any] = {
            version: row
            for row in (rows if isinstance(rows, list) else [])
            if isinstance(row, dict)
            and isinstance(version := row.get("version"), str)
            and (name, version) not in revoked
            and str(row.get("signer")) not in pin.revoked_keys
            and str(row.get("publisher")) not in pin.revoked_keys
        }
        if best := best_version(offered):
            description = str(offered[best].get("description", ""))
            found = _holds(words, f"{name} {description} {offered[best].get('keywords', '')}")
            if found and _NAME.fullmatch(name) and _VERSION.fullmatch(best):
                matches.append(Match(name, best, index.alias, description))
    return matches


def _holds(words: list[str], text: str) -> bool:
    return all(word in text.casefold() for word in words)
