"""Run a program in a pseudo-terminal and answer its prompts."""

import os
import pty
import select
import subprocess
import time

END_OF_INPUT = "\x04"
_QUIET_SECONDS = 0.05


def run_in_terminal(argv, answers, cwd, env, timeout=60):
    """Type one answer at each prompt, then Ctrl-D. `stdout` is all that the terminal showed."""
    ours, theirs = pty.openpty()
    child = subprocess.Popen(
        argv, cwd=cwd, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
    )
    os.close(theirs)
    try:
        shown = _converse(ours, (f"{answer}\n" for answer in answers), timeout)
        returncode = child.wait(timeout)
    finally:
        child.kill()
        os.close(ours)
    text = shown.decode("utf-8", "replace").replace("\r\n", "\n")
    return subprocess.CompletedProcess(argv, returncode, text, "")


def _converse(terminal, lines, timeout):
    shown, answered_at = b"", 0
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        if select.select([terminal], [], [], _QUIET_SECONDS)[0]:
            try:
                chunk = os.read(terminal, 65536)
            except OSError:  # Linux's way of saying that the other end has closed.
                chunk = b""
            if not chunk:
                return shown
            shown += chunk
        elif len(shown) > answered_at and not shown.endswith(b"\n"):  # A prompt is waiting.
            os.write(terminal, next(lines, END_OF_INPUT).encode())
            answered_at = len(shown)
    raise TimeoutError(f"Still running after showing:\n{shown.decode('utf-8', 'replace')}")
