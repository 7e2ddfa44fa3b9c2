"""The private record of what packs did in a project, which `hookpack log` shows."""

from __future__ import annotations

import os
import time

from hookpack.runtime.fastjson import dumps
from hookpack.runtime.state import expire, file_name, state_dir, state_path
from hookpack.runtime.text import shorten

FORMAT = 1
MAX_BYTES = 1 << 20
_MAX_REASON = 500


def decisions_path(project: str) -> str:
    """One JSON object a line, oldest first. The lines before these are in PATH.1."""
    return state_path("log", file_name(os.path.realpath(project)) + ".jsonl")


def record(project: str, session: str, pack: str, event: str, action: str, reason: str) -> None:
    """Never fails: a full disk must not change a decision."""
    # The line that reports a mask names keys only, and is on the path of every masked call.
    if action != "masked":
        from hookpack.runtime._masking.outgoing import masked

        reason = masked([reason], project, pasted=True)[0]
    row = {
        "format": FORMAT,
        "time": time.time(),
        "project": os.path.realpath(project),
        "session": session,
        "pack": pack,
        "event": event,
        "action": action,
        "reason": shorten(reason, _MAX_REASON),
    }
    path = decisions_path(project)
    try:
        if not os.access(path, os.F_OK):
            expire(state_dir("log"))
        append_row(path, row, MAX_BYTES)
    except OSError:
        pass


def note_run(project: str) -> None:
    """The time of the file says when the hooks last ran, so a call that passes adds no line."""
    path = decisions_path(project)
    try:
        try:
            os.utime(path)
        except FileNotFoundError:
            expire(state_dir("log"))
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    except OSError:
        pass


def append_row(path: str, row: dict[str, object], max_bytes: int) -> None:
    """One write, so that parallel hooks never mix lines. A full file becomes PATH.1."""
    with open(path, "ab", 0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(dumps(row).encode() + b"\n")
        is_full = file.tell() > max_bytes and os.path.samestat(
            os.fstat(file.fileno()), os.stat(path)
        )
    if is_full:
        os.replace(path, path + ".1")
