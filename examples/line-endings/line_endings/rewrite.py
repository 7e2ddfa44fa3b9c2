"""Change a file only while no other process has it open."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Callable

PATIENCE_S = 5


def rewrite(path: str, change: Callable[[bytes], bytes], limit: int) -> bool:
    """False if the file stayed in use. Closing a file raises no event, hence the waiting."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        try:
            # In place: a rename would strand a writer that has just opened the file.
            with open(path, "r+b") as file:
                if _is_ours_alone(path, file.fileno()):
                    data = file.read(limit)
                    if (changed := change(data)) != data:
                        file.seek(0)
                        file.write(changed)
                        file.truncate()
                    return True
        except FileNotFoundError:
            return True
        except PermissionError:
            return False
        time.sleep(0.1)
    return False


def _is_ours_alone(path: str, descriptor: int) -> bool:
    try:
        if sys.platform == "linux":
            import fcntl

            # Granted only to a sole opener. Later ones wait for our close, and we get a SIGIO.
            signal.signal(signal.SIGIO, signal.SIG_IGN)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            return True
        else:  # noqa: RET505  (mypy reads the platform only from if and else)
            from hookpack.runtime import process

            return (
                len(process.run(["lsof", "-t", "--", path], cwd="/", timeout=5).stdout.split()) == 1
            )
    except OSError:
        return False
