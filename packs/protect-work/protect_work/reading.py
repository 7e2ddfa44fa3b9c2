"""Look at the disk without failing: what cannot be read is empty."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start


def read_text(path: str, limit: int = 1 << 20) -> str:
    text = read_start(path, limit).decode("utf-8", "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", "")


def list_folder(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
