"""The log files: JSON lines, shared by all of the user's sessions, and capped in size."""

from __future__ import annotations

import os

from hookpack.runtime import _transcript
from hookpack.runtime._locks import locked
from hookpack.runtime._log import append_row
from hookpack.runtime.errors import PackError
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.state import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._pack import Pack

FORMAT = 1
_LEAST_KB, _MOST_KB = 16, 65536


class Log:
    def __init__(self, pack: Pack, name: str) -> None:
        if not _LEAST_KB <= pack.options["max_kb"] <= _MOST_KB:
            raise PackError(
                f"max_kb must be from {_LEAST_KB} to {_MOST_KB}. "
                f"Run `{pack.config_command('max_kb', 2048)}`."
            )
        self.cap: int = pack.options["max_kb"] << 10
        self.path = os.path.join(state_dir(pack.name), f"{name}.jsonl")

    def records(self) -> list[dict[str, Any]]:
        """Oldest first, without damaged lines and those of another format."""
        return [row for row in _transcript.rows(self.path, b"{") if row.get("format") == FORMAT]

    def find(self, session: str) -> dict[str, Any]:
        data = self._read()
        start, end = _span(data, session)
        return _transcript.parse(data[start:end]) if end else {}

    def add(self, record: dict[str, Any], *, replace: bool = False) -> None:
        """Append a line. With `replace`, the session's earlier line goes."""
        row = self._fitted(record)
        line = dumps(row).encode() + b"\n"
        with locked(self.path + ".lock"):
            data = self._read()
            start, end = _span(data, record["session"]) if replace else (0, 0)
            if data and not data.endswith(b"\n"):  # A writer was killed in mid-line.
                data += b"\n"
            elif not end and len(data) + len(line) <= self.cap:
                append_row(self.path, row, self.cap)
                return
            data = data[:start] + data[end:]
            if len(data) + len(line) > self.cap:
                # Leave a quarter free, so that the next lines are plain appends.
                cut = data.find(b"\n", len(data) + len(line) - self.cap * 3 // 4)
                data = data[cut + 1 :] if cut >= 0 else b""
            write_atomically(self.path, data + line, 0o600, durable=False)

    def _read(self) -> bytes:
        return read_start(self.path, 2 * _MOST_KB << 10)

    def _fitted(self, record: dict[str, Any]) -> dict[str, Any]:
        """No line may push most others out: its longest field is halved until it fits."""
        record = {"format": FORMAT, "session": record["session"], **record}
        while len(dumps(record)) > self.cap // 4:
            key = max(record, key=lambda name: len(dumps(record[name])))
            value = record[key]
            half = len(value) // 2
            record[key] = dict([*value.items()][:half]) if isinstance(value, dict) else value[:half]
            record["shortened"] = True
        return record


def _span(data: bytes, session: str) -> tuple[int, int]:
    """Where the session's line starts and ends; (0, 0) if it has none."""
    start = data.rfind(f'{{"format":{FORMAT},"session":{dumps(session)},'.encode())
    end = data.find(b"\n", start) + 1 if start >= 0 else 0
    return (start, end) if end else (0, 0)
