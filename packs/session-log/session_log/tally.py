"""Count what a session did, from its transcript and those of its subagents."""

from __future__ import annotations

import os
import time

from hookpack.runtime import _transcript, paths
from hookpack.runtime._facts.tools import EDIT_TOOLS
from hookpack.runtime.fastjson import loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKENS = ("input", "output", "cache_read", "cache_write")
_MAX_FILES = 200
_LARGE = 1 << 20


def measure(record: dict[str, Any], deadline: float) -> dict[str, Any]:
    """A session's record with its counts filled in, as far as they get by `deadline`."""
    tally = _Tally(record["session"])
    complete = tally.read(record["transcript"], deadline)
    stamps, prompts = sorted(tally.stamps), len(tally.prompts)
    for path in _transcripts_in(os.path.splitext(record["transcript"])[0] + "/subagents"):
        complete = complete and tally.read(path, deadline)
    tools: dict[str, int] = {}
    for name in tally.calls.values():
        tools[name] = tools.get(name, 0) + 1
    files = [*dict.fromkeys(tally.edits.values())]
    return {
        **record,
        "started": stamps[0] if stamps else record["ends"][0],
        "seconds": _length(stamps, record["ends"]),
        "prompts": prompts,
        "messages": len(tally.usage),
        "models": sorted(tally.models),
        "tokens": {
            name: sum([each[n] for each in tally.usage.values()]) for n, name in enumerate(_TOKENS)
        },
        "tools": dict(sorted(tools.items(), key=lambda item: -item[1])),
        "file_count": len(files),
        "files": [paths.relative(f, record["project"]) or f for f in files[:_MAX_FILES]],
        "partial": not complete,
    }


class _Tally:
    """Everything is keyed by its id: a message spans several rows, and rows can be repeated."""

    def __init__(self, session: str) -> None:
        self.session = session
        self.usage: dict[str, tuple[int, int, int, int]] = {}
        self.calls: dict[str, str] = {}
        self.edits: dict[str, str] = {}
        self.models: set[str] = set()
        self.prompts: set[str] = set()
        self.stamps: list[str] = []

    def read(self, path: str, deadline: float) -> bool:
        if os.path.isfile(path) and os.path.getsize(path) > _LARGE:
            import gc

            gc.disable()  # Rows hold no cycles, and looking for some is slow.
        for piece in _transcript.pieces(path):
            if time.monotonic() > deadline:
                return False
            for row in _rows_that_count(piece):
                try:
                    self._add(row)
                except (AttributeError, KeyError, TypeError):
                    pass  # Not a row of the shape that we count.
        return True

    def _add(self, row: dict[str, Any]) -> None:
        message = row["message"]
        if row["type"] != "assistant":
            self._add_user(row)
        elif "forkedFrom" in row or row.get("requestSessionId", self.session) != self.session:
            # A fork starts with a copy of its parent, which has a line of its own.
            self.prompts.clear()
            self.stamps.clear()
            return
        elif (model := message.get("model")) != "<synthetic>":  # The client's own notices.
            if usage := message.get("usage"):
                # The last row has the final count. A unary plus refuses all but numbers.
                self.usage[message["id"]] = (
                    +(usage.get("input_tokens") or 0),
                    +(usage.get("output_tokens") or 0),
                    +(usage.get("cache_read_input_tokens") or 0),
                    +(usage.get("cache_creation_input_tokens") or 0),
                )
            if type(model) is str:
                self.models.add(model)
            for block in message["content"]:
                if block["type"] == "tool_use":
                    self._add_call(block, row)
        if type(stamp := row["timestamp"]) is str:
            self.stamps.append(stamp)

    def _add_call(self, block: dict[str, Any], row: dict[str, Any]) -> None:
        name = self.calls[block["id"]] = str(block["name"])
        if name in EDIT_TOOLS:
            path = block["input"].get("file_path") or block["input"]["notebook_path"]
            if path[0:1] != "/" or "/." in path:
                path = paths.absolute(path, row.get("cwd", ""))
            self.edits[block["id"]] = path

    def _add_user(self, row: dict[str, Any]) -> None:
        if row.get("promptSource", "system") != "system":
            self.prompts.add(row["uuid"])
        for block in _transcript.message_blocks(row):
            if block.get("is_error"):
                self.edits.pop(block["tool_use_id"], None)


def _rows_that_count(piece: bytes) -> list[Any]:
    """Replies, prompts and failed calls. One parse for them all is twice as quick as one each."""
    wanted: list[str] = []
    replaceable = ""
    for line in piece.decode("utf-8", "replace").lstrip("\ufeff").split("\n"):
        if '"assistant"' in line:
            # A row of text or thought adds nothing to the next row of the same message.
            if replaceable and replaceable in line and line.endswith("}"):
                wanted.pop()
            at = -1 if '"input"' in line else line.find('"id":"msg_')
            replaceable = line[at : line.find('"', at + 10) + 1] if at >= 0 else ""
            wanted.append(line)
        elif '"promptSource"' in line or ('"is_error"' in line and '"is_error":false' not in line):
            replaceable = ""
            wanted.append(line)
    try:
        return list(loads(f"[{','.join(wanted)}]".encode()))
    except (ValueError, RecursionError):
        return [_transcript.parse(line.encode()) for line in wanted]


def _transcripts_in(folder: str) -> list[str]:
    if not os.path.isdir(folder):  # `os.walk` would load the rest of `os`.
        return []
    found = [os.path.join(top, name) for top, _, names in os.walk(folder) for name in names]
    return [path for path in found if path.endswith(".jsonl")]


def _length(stamps: list[str], ends: list[str]) -> int:
    """Seconds from the first row to the last, less the time between an end and a resume."""
    total = 0.0
    for end in ends[:-1]:
        run = [stamp for stamp in stamps if stamp <= end]
        total += _between(run)
        stamps = stamps[len(run) :]
    return round(total + _between(stamps))


def _between(stamps: list[str]) -> float:
    try:
        return seconds_of(stamps[-1]) - seconds_of(stamps[0])
    except (IndexError, OverflowError, ValueError):
        return 0


def seconds_of(stamp: str) -> float:
    """A UTC time in ISO form as seconds since 1970, without the cost of importing `datetime`."""
    year, month, day = map(int, stamp[:10].split("-"))
    year, month = (year - 1, month + 9) if month < 3 else (year, month - 3)
    days = year * 365 + year // 4 - year // 100 + year // 400 + (153 * month + 2) // 5 + day
    clock = int(stamp[11:13]) * 3600 + int(stamp[14:16]) * 60 + float(stamp[17:].rstrip("Z"))
    return (days - 719469) * 86400 + clock
