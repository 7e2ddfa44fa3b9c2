"""Scan a session's transcript in bounded memory, parsing only the rows that matter.

A marker is a JSON string with its quotes, such as b'"tool_use"'. It matches whatever the spacing,
and not inside a message's text, where quotes are escaped.
"""

from __future__ import annotations

import os

from hookpack.runtime.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

MAX_ROW = 4 << 20
_PIECE = 1 << 18


def lines(path: str) -> Iterator[bytes]:
    """Each row's bytes; none if there is no such file. Huge rows lose the middle of long values."""
    if not os.path.isfile(path):
        return
    with open(path, "rb", buffering=_PIECE) as file:
        while line := file.readline(_PIECE):
            if len(line) == _PIECE:
                row, piece = bytearray(line), line
                while piece and not piece.endswith(b"\n"):
                    last = piece
                    piece = file.readline(_PIECE)
                    if len(row) <= MAX_ROW:
                        row += piece
                    elif b'"' in piece.replace(b'\\"', b"") and len(row) <= 2 * MAX_ROW:
                        _splice(row, last, piece)
                line = bytes(row)
            yield line


def _splice(row: bytearray, last: bytes, piece: bytes) -> None:
    """Append `piece`. After a gap, join at spaces, which are never inside an escape."""
    if not row.endswith(last) and (space := row.rfind(b" ", -_PIECE)) >= 0 and b" " in last:
        del row[space:]
        row += b" [...]" + last[last.index(b" ") :]
    row += piece


def parse(line: bytes) -> dict[str, Any]:
    """The row, or an empty one if it is damaged or half written."""
    try:
        row = loads(line)
    except (ValueError, RecursionError):
        return {}
    return row if isinstance(row, dict) else {}


def rows(path: str, *markers: bytes) -> Iterator[dict[str, Any]]:
    """The rows that hold any of `markers`, in order."""
    for line in lines(path):
        if any(marker in line for marker in markers) and (row := parse(line)):
            yield row


def blocks(content: object) -> list[dict[str, Any]]:
    """A message's content as a list of blocks, whichever form it was stored in."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []


def message_blocks(row: dict[str, Any]) -> list[dict[str, Any]]:
    message = row.get("message")
    return blocks(message.get("content")) if isinstance(message, dict) else []
