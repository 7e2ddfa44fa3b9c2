"""Start a test command in the agent's environment, where nothing can make it wait for a person."""

from __future__ import annotations

import os
import shutil
import time

from hookpack.runtime._tools.programs import offline_environment
from hookpack.runtime._turns.environment import shell_environment
from hookpack.runtime._worktrees import source_checkout
from hookpack.runtime.process import run_merged
from test_gate import output
from test_gate.job import FROM_OPTIONS
from test_gate.python_probe import Probe
from test_gate.steps import hides_failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._turns.scratch import StartingCopy
    from hookpack.runtime.event import Event
    from test_gate.job import Job

KEPT_BYTES = 1 << 20
_UNATTENDED = {
    "CI": "true",
    "GIT_TERMINAL_PROMPT": "0",
    "npm_config_update_notifier": "false",
    # Bytecode is checked by size and whole seconds, so it can hide a quick fix of equal length.
    "PYTHONDONTWRITEBYTECODE": "1",
}
_INSTALL_NOTHING = {
    "UV_NO_SYNC": "1",
    "NuGetAudit": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
# An old failure must not end the run before a new one is reached.
_PYTEST_OPTIONS = "--maxfail=0 --continue-on-collection-errors -rfE"


class Run:
    """`strays` are the Python files loaded from another checkout; None if no Python reported."""

    def __init__(
        self, status: int, text: str, timed_out: bool, seconds: float, strays: set[str] | None
    ) -> None:
        self.status = status
        self.text = text
        self.timed_out = timed_out
        self.seconds = seconds
        self.was_probed = strays is not None
        self.strays = strays or set()


class Runner:
    def __init__(self, event: Event, root: str) -> None:
        self.event = event
        self.root = os.path.realpath(root)
        self._shell_environment: dict[str, str] = {}
        self._built: set[str] = set()

    def run(self, job: Job, timeout: float, copy: StartingCopy | None = None) -> Run:
        env = self._environment(job, copy)
        others = [path for path in (self.root if copy else "", source_checkout(self.root)) if path]
        here = copy.root if copy else self.root
        probe = Probe(self.event.session_dir(), others, here) if others else None
        if probe:
            probe.join(env)
        builds = [
            line for package, line in job.builds.items() if copy or package not in self._built
        ]
        line = " && ".join([*builds, f"{{ {job.command}\n}}"]) if builds else job.command
        argv = ["bash" if shutil.which("bash") else "sh", "-c", line]
        began = time.monotonic()
        try:
            done = run_merged(
                argv, cwd=job.folder, timeout=max(timeout, 0), env=env, keep=KEPT_BYTES
            )
        finally:
            strays = probe.finish() if probe else None
        seconds = time.monotonic() - began
        text = output.clean(done.stdout)
        status = done.returncode or int(hides_failure(job.command, text))
        if not (status or copy):
            self._built.update(job.builds)
        return Run(status, text, done.timed_out, seconds, strays)

    def _environment(self, job: Job, copy: StartingCopy | None) -> dict[str, str]:
        self._shell_environment = self._shell_environment or shell_environment(self.event)
        env = {**self._shell_environment, **_UNATTENDED, "PWD": job.folder}
        env["PYTEST_ADDOPTS"] = f"{env.get('PYTEST_ADDOPTS', '')} {_PYTEST_OPTIONS}"
        if copy or job.why != FROM_OPTIONS:
            env = {**offline_environment(env), **_INSTALL_NOTHING}
            if not job.command.startswith("npm "):  # It is for pnpm 10, and npm warns of it.
                env["npm_config_verify_deps_before_run"] = "false"
            # With a source that has no packages, dotnet restores from its own cache alone.
            env["RestoreSources"] = self.event.session_dir()
        if copy:
            env = copy.environment(env)
            env["GIT_CEILING_DIRECTORIES"] = copy.folder
            env["CARGO_TARGET_DIR"] = os.path.join(copy.root, "target")
        return env
