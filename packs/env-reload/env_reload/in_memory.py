"""A place for a script with secrets in it that is not on a disk. Only Linux has one."""

from __future__ import annotations

import os
import stat
import sys

from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import file_name


def keep(script_path: str, data: bytes) -> str:
    """The path of a private copy of `data`, or nothing. It replaces the script's last copy."""
    discard(script_path)
    if not data or not (client := os.getenv("CLAUDE_PID", "")).isdecimal():
        return ""
    try:
        if not (folder := _folder(make=True)):
            return ""
        path = f"{folder}/{client}-{file_name(script_path)}"
        write_atomically(path, data, 0o600, durable=False)
    except OSError:
        return ""
    return path


def discard(script_path: str) -> None:
    """This script's copy, and those of clients that were killed."""
    for name in os.listdir(folder) if (folder := _folder(make=False)) else ():
        client, _, script = name.partition("-")
        if script == file_name(script_path) or not os.path.exists(f"/proc/{client}"):
            try:
                os.unlink(f"{folder}/{name}")
            except FileNotFoundError:
                continue  # Another session is deleting it.


def _folder(make: bool) -> str:
    """Nothing unless it is this user's alone."""
    if sys.platform != "linux":
        return ""
    folder = f"/dev/shm/hookpack-env-{os.geteuid()}"
    if not os.access(folder, os.F_OK):
        if not make:
            return ""
        os.mkdir(folder, 0o700)
    info = os.lstat(folder)
    return folder if (info.st_uid, info.st_mode) == (os.geteuid(), stat.S_IFDIR | 0o700) else ""
