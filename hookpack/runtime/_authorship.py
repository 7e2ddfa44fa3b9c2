"""The session's record of what the agent wrote, each change as "from this content to that".

A file is the agent's own if such steps lead to its present content from nothing or from a commit.
"""

from __future__ import annotations

import os

from hookpack.runtime._cpython import blake2
from hookpack.runtime.state import file_name, session_dir, state_path

FORMAT = 1
MAX_FILE = 16 << 20
ABSENT = "absent"
CLEAN = "clean"  # As committed. Such a step stands for the paths in `only`, `except` some.
_MAX_RECORD = 4 << 20
_PACK = "protect-work"


def digest(content: bytes) -> str:
    return blake2(content, 12)


def read_whole(path: str) -> bytes | None:
    """None for what is missing, unreadable, no regular file or larger than MAX_FILE."""
    try:
        if os.path.isfile(path) and os.stat(path).st_size <= MAX_FILE:
            with open(path, "rb") as file:
                return file.read()
    except (OSError, ValueError):
        pass
    return None


def record_path(session_id: str) -> str:
    return state_path("sessions", file_name(session_id), _PACK, "writes.jsonl")


def note(session_id: str, path: str, step: dict[str, object]) -> None:
    """Never fails: without its step a file merely counts as the user's."""
    from hookpack.runtime._log import append_row

    try:
        session_dir(session_id, _PACK)
        append_row(record_path(session_id), {"format": FORMAT, "path": path, **step}, _MAX_RECORD)
    except OSError:
        pass


def note_rewrite(session_id: str, path: str, before: bytes, after: bytes) -> None:
    """A pack has changed a file on the agent's behalf, as a formatter does."""
    if os.access(record_path(session_id), os.F_OK):
        step: dict[str, object] = {"before": digest(before), "after": digest(after)}
        note(session_id, os.path.realpath(path), step)
