"""Whether a turn changed a linter's configuration, which can put findings in any file."""

from __future__ import annotations

import os

from hookpack.runtime._tools.folders import MAX_BYTES
from hookpack.runtime._turns.changes import Changes
from hookpack.runtime.files import read_start
from lint_gate.table import Linter


def reconfigures(path: str, linter: Linter, changes: Changes) -> bool:
    name = os.path.basename(path)
    for config in linter.configs:
        if name.startswith(config[:-1]) if config.endswith("*") else name == config:
            return True
    starts = tuple(start[1:] for file, start in linter.sections if file == name)
    key = linter.package_key if name == "package.json" else ""
    if not (starts or key) or (before := changes.original(path)) is None:
        return False
    now = read_start(f"{changes.root}/{path}", MAX_BYTES)
    return _own_part(before, starts, key) != _own_part(now, starts, key)


def _own_part(data: bytes, starts: tuple[str, ...], key: str) -> object:
    """Of a file that many tools share."""
    text = data.decode("utf-8-sig", "replace")
    if key:
        from hookpack.runtime._tools.configs import json_setting

        return json_setting(text, key) if key in text else None
    return [part.split() for part in f"\n{text}".split("\n[") if part.startswith(starts)]
