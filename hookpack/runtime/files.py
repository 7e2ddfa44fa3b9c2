"""Read and write files that others may be using."""

from __future__ import annotations

import os
import stat

TEMPORARY_SUFFIX = ".hookpack~"


def read_start(path: str, limit: int) -> bytes:
    """Up to `limit` bytes of a regular file; nothing for a pipe, a folder or a missing file."""
    try:
        info = os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            return b""
        with open(path, "rb") as file:
            return file.read(min(limit, info.st_size))
    except (OSError, ValueError):
        return b""


def write_atomically(
    path: str | os.PathLike[str], data: bytes, mode: int | None = None, *, durable: bool = True
) -> None:
    """Replace a file's content in one step, keeping its mode and owner, and any link to it.

    `durable=False` skips the wait for the disk, for what can be made again.
    """
    target = os.path.realpath(path)
    try:
        before = os.stat(target)
    except FileNotFoundError:
        before = None
    if mode is None and before:
        mode = stat.S_IMODE(before.st_mode)
    temporary = f"{target}.{os.urandom(4).hex()}{TEMPORARY_SUFFIX}"
    first_mode = 0o666 if mode is None else 0o600
    try:
        with open(temporary, "xb", opener=lambda p, flags: os.open(p, flags, first_mode)) as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if before:
            _keep_owner(temporary, before)
        if mode is not None:
            os.chmod(temporary, mode)
        os.replace(temporary, target)
    except BaseException:
        if os.path.lexists(temporary):
            os.unlink(temporary)
        raise


def _keep_owner(path: str, before: os.stat_result) -> None:
    try:
        os.chown(path, before.st_uid, before.st_gid)
    except (AttributeError, OSError):
        pass  # Windows has no owners to set, and only root may give a file away.
