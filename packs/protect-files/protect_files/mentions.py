"""`@file` mentions, which the client reads by itself, with no tool call."""

from __future__ import annotations

import os

from hookpack.runtime.event import Event
from protect_files.policy import Finding, Policy

MAX_NAME = 4096
_OPENERS = "。、？！，；："


def check_mentions(text: str, event: Event, policy: Policy) -> Finding | None:
    for name in dict.fromkeys(mentioned_names(text)):
        path = event.path(name)
        if os.path.isfile(path) and (finding := policy.on_read(path)):
            return finding
    return None


def mentioned_names(text: str) -> list[str]:
    names = []
    at = text.find("@")
    while at >= 0:
        if at == 0 or text[at - 1].isspace() or text[at - 1] in _OPENERS:
            names += _readings(text[at + 1 : at + MAX_NAME])
        at = text.find("@", at + 1)
    return [name for name in names if name and "\0" not in name]


def _readings(rest: str) -> list[str]:
    if rest.startswith('"') and '"' in rest[1:]:
        whole = trimmed = rest[1 : rest.index('"', 1)]
    elif rest and not rest[0].isspace():
        whole = rest.split(None, 1)[0]
        # The client ends a name at its last ASCII letter, digit or underscore.
        signs = [char for char in whole if not (char.isascii() and char.isalnum()) and char != "_"]
        trimmed = whole.rstrip("".join(signs))
    else:
        return []
    return [whole, trimmed, trimmed.partition("#")[0]]
