"""A rules file, checked and sorted by event. That is done once for each change of the file."""

from __future__ import annotations

import os

from hookpack.runtime.fastjson import dumps, loads
from hookpack.runtime.state import expire, file_name, state_dir, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE_NAME = "rules.json"
MAX_BYTES = 1 << 20
# Raise it whenever the same file would give another index.
_FORMAT = b"3\n"


def read_file(path: str) -> bytes | None:
    """None if there is no such file. It reads just enough to show that one is too large."""
    if not os.path.lexists(path):
        return None
    if not os.path.isfile(path):
        raise OSError(0, "it is not a file", path)
    with open(path, "rb") as file:
        return file.read(min(MAX_BYTES, os.fstat(file.fileno()).st_size) + 1)


def load_index(path: str, may_keep: bool) -> dict[str, Any]:
    """`faults` has sentences. Each event that has rules has a list of (signs, rule as JSON)."""
    try:
        data = read_file(path)
    except OSError as error:
        return {"faults": [f"{error.strerror}, so no rule applies"]}
    if data is None:
        return {}
    if not may_keep:
        return _made(data)
    head = b"%s%d\n%s" % (_FORMAT, len(data), data)
    kept = state_path("rules", file_name(path))
    try:
        with open(kept, "rb", 0) as file:
            if (stored := file.read()).startswith(head):
                index: dict[str, Any] = loads(stored[len(head) :])
                return index
    except (OSError, ValueError):
        pass
    from hookpack.runtime.files import write_atomically

    index = _made(data)
    try:
        expire(state_dir("rules"))
        write_atomically(kept, head + dumps(index).encode(), 0o600, durable=False)
    except OSError:
        pass  # Then it is made each time.
    return index


def _made(data: bytes) -> dict[str, Any]:
    from hookpack.runtime._rules.indexing import make_index

    return make_index(data)
