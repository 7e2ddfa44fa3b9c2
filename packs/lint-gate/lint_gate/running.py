"""Runs one job's linter, in the working copy or in a copy of it, and reads what it found."""

from __future__ import annotations

import os
import sys
import time

from hookpack.runtime import paths, process, state
from hookpack.runtime._tools import installed, programs
from hookpack.runtime.files import read_start
from hookpack.runtime.text import shorten
from lint_gate import imports, quirks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from hookpack.runtime._turns.scratch import StartingCopy
    from lint_gate.findings import Finding
    from lint_gate.plan import Job

MAX_FILE = 8 << 20
_MAX_NAMES_LENGTH = 6000  # cmd.exe takes 8,191 characters
_ENVIRONMENT = {
    **installed.VOID_PROXY,
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYRIGHT_PYTHON_IGNORE_WARNINGS": "1",  # or it asks PyPI for its newest version
    "PIP_NO_INDEX": "1",
    "npm_config_offline": "true",
    "RUBOCOP_OPTS": "",
}
# The project's own launchers for the same checks.
_PREFERRED = {"tsc": "vue-tsc", "rubocop": "bin/rubocop"}


class CouldNotRun(Exception):
    """Its message follows the linter's name."""


class Failed(CouldNotRun):
    """The linter started, and ended in an error of its own."""


class LeadsBack(CouldNotRun):
    """Nothing proves that a run in the copy would see the old code."""


class Runner:
    """Raises CouldNotRun, as its methods do."""

    def __init__(
        self, job: Job, root: str, project: str, env: Mapping[str, str], deadline: float
    ) -> None:
        found = installed.find_installed(job.usage, project, env)
        preferred = _PREFERRED.get(job.linter.name)
        if own := preferred and programs.find_in_project(preferred, job.folder, project):
            found = own, programs.offline_environment(env)
        if not found:
            raise CouldNotRun(installed.missing(job.usage))
        self.job = job
        self.root = root
        self.program, self.env = found[0], {**found[1], **_ENVIRONMENT}
        self.deadline = deadline
        is_python = job.linter.name in imports.CHECKERS
        self.python = programs.find_in_project("python", job.folder, project) if is_python else None
        self.flags = [*job.flags, *self._interpreter()]

    def lint(self, names: list[str], copy: StartingCopy | None = None) -> list[Finding]:
        """`names` start at the top of the working copy, or of the `copy` of it."""
        top = copy.root if copy else self.root
        env = self._environment(copy)
        found = []
        for files in self.operands([name for name in names if os.path.isfile(f"{top}/{name}")]):
            found += self._run(files, top, env)
        lines: dict[str, list[bytes]] = {}
        for finding in found:
            if finding.file not in lines:
                lines[finding.file] = read_start(f"{top}/{finding.file}", MAX_FILE).splitlines()
            _add_code(finding, lines[finding.file])
        return found

    def lint_text(self, name: str, text: bytes) -> list[Finding]:
        words = [word.replace("{path}", self._operand(name)) for word in self.job.linter.piped]
        found = self._run(words, self.root, self.env, text)
        lines = text.splitlines()
        for finding in found:
            finding.file = name
            _add_code(finding, lines)
        return found

    def operands(self, names: list[str]) -> Iterator[list[str]]:
        """The files of each run. None is needed if all are gone."""
        if self.job.targets is not None:
            yield self.job.targets
            return
        batch: list[str] = []
        for name in names:
            if sum(map(len, batch)) > _MAX_NAMES_LENGTH:
                yield batch
                batch = []
            batch.append(self._operand(name))
        if batch:
            yield batch

    def argv(self, files: list[str], cache: str) -> list[str]:
        lists = {"{flags}": self.flags, "{files}": files}
        words = [lists.get(w, [w.replace("{cache}", cache)]) for w in self.job.linter.command[1:]]
        return [self.program, *(word for group in words for word in group)]

    def _operand(self, name: str) -> str:
        path = os.path.relpath(f"{self.root}/{name}", self.job.folder)
        return os.path.join(".", path) if path.startswith(("-", "@")) else path

    def _interpreter(self) -> list[str]:
        """A type checker from elsewhere has to be shown the project's packages."""
        if not self.python or self.job.usage.hook:
            return []
        if self.job.linter.name == "pyright":
            return ["--pythonpath", self.python]
        is_apart = os.path.dirname(self.python) != os.path.dirname(self.program)
        return ["--python-executable", self.python] if is_apart else []

    def _environment(self, copy: StartingCopy | None) -> dict[str, str]:
        """One in which imports stay in the tree that is linted."""
        env = copy.environment(self.env) if copy else self.env
        if self.job.linter.name not in imports.CHECKERS:
            return env
        from hookpack.runtime._worktrees import source_checkout

        others = [path for path in (self.root if copy else "", source_checkout(self.root)) if path]
        if not others:
            return env
        beside = os.path.join(os.path.dirname(self.program), "python")
        python = self.python or (beside if os.path.exists(beside) else sys.executable)
        try:
            folders = imports.own_folders(python, env, others, copy.root if copy else self.root)
        except OSError as error:
            raise LeadsBack(f"may import another checkout's code: {error}.") from error
        if copy and (lost := [folder for folder in folders if not os.path.isdir(folder)]):
            name = paths.relative(lost[0], copy.root)
            raise LeadsBack(f"would import the changed code, from {name}.")
        search = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), *folders]))
        return {**env, "PYTHONPATH": search} if folders else env

    def _run(
        self, files: list[str], top: str, env: dict[str, str], stdin: bytes = b""
    ) -> list[Finding]:
        folder = os.path.normpath(os.path.join(top, os.path.relpath(self.job.folder, self.root)))
        if not os.path.isdir(folder):
            return []  # The turn made it.
        result = self._start(files, top, folder, env, stdin)
        # A NUL parts the streams, since a reader of JSON wants only the first.
        output = (result.stdout + b"\0\n" + result.stderr).decode("utf-8", "replace")
        if quirks.took_no_file(self.job.linter.name, output):
            return []
        try:
            found = list(self.job.linter.read(output.replace("\r\n", "\n")))
        except (ValueError, LookupError, TypeError) as error:
            raise Failed(_failure(result)) from error
        if not found and not result.ok:
            raise Failed(_failure(result))
        unique = {}
        for finding in found:
            finding.file = _located(finding.file, folder, top)
            finding.message = finding.message.replace(top, self.root)
            unique[tuple(vars(finding).values())] = finding
        return [finding for finding in unique.values() if finding.file]

    def _start(
        self, files: list[str], top: str, folder: str, env: dict[str, str], stdin: bytes
    ) -> process.Result:
        name = self.job.linter.name
        cache = self._cache(top) if self.job.linter.follows_imports else ""
        if name == "clippy":
            env = {**env, "CARGO_TARGET_DIR": cache}
        elif name == "golangci-lint" and top != self.root:
            # Its cache would answer with the paths of whichever copy it saw first.
            env = {**env, "GOLANGCI_LINT_CACHE": top + ".cache"}
        argv = self.argv(files, cache)
        if reason := quirks.obstacle(name, argv, folder):
            raise CouldNotRun(reason)
        locks = [f"{at}/Cargo.lock" for at in paths.ancestors(folder, top) if name == "clippy"]
        absent = [lock for lock in locks if not os.path.lexists(lock)]
        try:
            left = max(self.deadline - time.monotonic(), 0)
            result = process.run_quickly(argv, cwd=folder, timeout=left, stdin=stdin, env=env)
        except OSError as error:
            raise CouldNotRun(f"cannot be run ({error}). Install it again.") from error
        finally:
            for lock in filter(os.path.lexists, absent):
                os.unlink(lock)  # cargo cannot be told not to write one
        if result.timed_out:
            raise CouldNotRun("ran out of time and was stopped. Raise the option `timeout`.")
        return result

    def _cache(self, top: str) -> str:
        """Kept between sessions. Only mypy checks contents, and so can share one with a copy."""
        name = self.job.linter.name
        is_apart = top != self.root and name != "mypy"
        key = state.file_name(repr((self.root if name == "clippy" else self.job.key, is_apart)))
        try:
            os.utime(state.state_path("lint-caches", key))
        except OSError:
            state.expire(state.state_dir("lint-caches"))
        return state.state_dir("lint-caches", key)


def _located(file: str, folder: str, top: str) -> str:
    """Relative to `top`, or empty if outside it. Cargo names files from its workspace's top."""
    candidates = [paths.absolute(file, at) for at in paths.ancestors(folder, top)]
    return paths.relative(next(filter(os.path.exists, candidates), candidates[0]), top) or ""


def _add_code(finding: Finding, lines: list[bytes]) -> None:
    if 0 < finding.line <= len(lines) and not finding.file.endswith(".ipynb"):
        finding.code = lines[finding.line - 1].strip()[:300].decode("utf-8", "replace")


def _failure(result: process.Result) -> str:
    said = (result.stderr.strip() or result.stdout)[:20_000].decode("utf-8", "replace")
    lines = [shorten(line.strip(), 200) for line in said.splitlines() if line.strip()]
    return "\n  ".join([f"could not run (status {result.returncode}).", *lines[:5]])
