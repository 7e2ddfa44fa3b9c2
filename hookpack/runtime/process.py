"""Run a program under a time limit, and leave none of its processes behind."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from subprocess import Popen


class Result:
    def __init__(self, returncode: int, stdout: bytes, stderr: bytes, timed_out: bool) -> None:
        self.returncode = returncode
        self.stdout = stdout
        self.stderr = stderr
        self.timed_out = timed_out

    @property
    def ok(self) -> bool:
        return self.returncode == 0 and not self.timed_out


def run(
    argv: Sequence[str],
    *,
    cwd: str,
    timeout: float,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
) -> Result:
    """Run with no terminal. `env` is the whole environment. OSError if it cannot start."""
    import signal
    from subprocess import PIPE, Popen, TimeoutExpired

    child = Popen(
        argv, cwd=cwd, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
    )
    # The client ends a hook with SIGTERM, which does not reach the child's own session.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        stdout, stderr = child.communicate(stdin, timeout)
        return Result(child.returncode, stdout, stderr, False)
    except BaseException as error:
        _end_group(child)
        if isinstance(error, TimeoutExpired):
            return Result(child.wait(), error.stdout or b"", error.stderr or b"", True)
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)


def _end_group(child: Popen[bytes]) -> None:
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True)
    else:
        import signal

        try:
            os.killpg(child.pid, signal.SIGKILL)
        except (ProcessLookupError, PermissionError):
            pass  # Already gone.
