"""The private log of changes: a JSON line for each, in two files of bounded size."""

from __future__ import annotations

import os
import time

from hookpack.runtime.fastjson import dumps, loads
from hookpack.runtime.files import read_start
from hookpack.runtime.locks import locked
from hookpack.runtime.state import state_dir, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 2**20


def append(row: dict[str, object]) -> None:
    path = os.path.join(state_dir("config-guard"), "log.jsonl")
    line = dumps({"format": 1, "time": int(time.time()), **row}) + "\n"
    with locked(path + ".lock"):
        with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(line.encode())
        if os.path.getsize(path) > MAX_BYTES:
            os.replace(path, path + ".1")


def rows() -> list[dict[str, Any]]:
    found = []
    for name in ("log.jsonl.1", "log.jsonl"):
        for line in read_start(state_path("config-guard", name), 2 * MAX_BYTES).splitlines():
            try:
                row = loads(line)
            except ValueError:
                continue  # Cut short by a full disk.
            if isinstance(row, dict) and row.get("format") == 1:
                found.append(row)
    return found
