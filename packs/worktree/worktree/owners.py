"""Whether the process that uses a tree is still running."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For a process that cannot be seen from here.
PRESUMED_ENDED_AFTER_S = 86400


def process(pid: int, session: str = "") -> dict[str, Any]:
    return {"pid": pid, "machine": _machine(), "session": session, "since": time.time()}


def client(session: str) -> dict[str, Any]:
    pid = os.getenv("CLAUDE_PID", "")
    return process(int(pid) if pid.isdecimal() else 0, session)


def has_ended(owner: dict[str, Any]) -> bool:
    # On Windows, signal 0 is not a question: it interrupts.
    if sys.platform == "win32" or not owner["pid"] or owner["machine"] != _machine():
        return bool(time.time() - owner["since"] > PRESUMED_ENDED_AFTER_S)
    try:
        os.kill(owner["pid"], 0)
    except (OSError, OverflowError):
        return True  # Gone, or the number is now another user's.
    return False


def _machine() -> str:
    """Hosts and containers may share a HOME, but not process numbers."""
    if sys.platform == "win32":
        return ""
    namespace = "/proc/self/ns/pid"
    return os.uname().nodename + (os.readlink(namespace) if os.path.islink(namespace) else "")
