"""Start a test command where nothing can make it wait for a person."""

from __future__ import annotations

import os
import shutil

from hookpack.runtime.process import Result, run_merged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from test_gate.job import Job

KEPT_BYTES = 1 << 20
_UNATTENDED = {
    "CI": "true",
    "NO_COLOR": "1",
    "TERM": "dumb",
    "GIT_TERMINAL_PROMPT": "0",
    "npm_config_update_notifier": "false",
    # Bytecode is checked by size and whole seconds, so it can hide a quick fix of equal length.
    "PYTHONDONTWRITEBYTECODE": "1",
}


def execute(job: Job, timeout: float) -> Result:
    shell = "bash" if shutil.which("bash") else "sh"
    env = {**os.environ, **_UNATTENDED, "PWD": job.folder}
    argv = [shell, "-c", job.command]
    return run_merged(argv, cwd=job.folder, timeout=max(timeout, 0), env=env, keep=KEPT_BYTES)
