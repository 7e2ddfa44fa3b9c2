"""Whether the installed packs are whole, switched on and able to start."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from hookpack.diagnostics import WARNING, Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.client import machine_environment, too_old
from hookpack.project.copies import installed_bundle, place_of
from hookpack.project.launch import probe_launcher
from hookpack.project.options import read_options
from hookpack.project.scopes import Scope
from hookpack.project.status import PackStatus, ScopeStatus
from hookpack.project.switches import idle_fault, is_the_projects, programs_on
from hookpack.runtime import process
from hookpack.runtime.files import read_start
from hookpack.runtime.state import state_path

_PROOF = "import sys; print(sys.version_info >= (3, 9))"


def pack_findings(
    statuses: list[ScopeStatus], project: Path, version: str | None
) -> Iterator[Diagnostic]:
    seen: set[str] = set()
    needs_python = False
    for status in sorted(statuses, key=lambda each: each.scope.breadth):
        scope = status.scope
        for problem in status.problems:
            if problem.rule != "settings":  # A dropped file has a finding of its own.
                yield _damage(scope, problem).at(scope.label(scope.folder))
        for pack in status.packs:
            faults = [_damage(scope, problem) for problem in pack.problems]
            # Whatever cannot be read is among the problems already.
            with contextlib.suppress(HookpackError):
                metadata = installed_bundle(scope, pack.name, pack.locked).metadata
                needs_python |= metadata.uses_launcher or not pack.locked.loose
                if version:
                    faults += too_old(pack.name, metadata.oldest_client, version)
                if pack.name not in seen:
                    faults += filter(None, [idle_fault(scope, metadata, read_options(scope))])
            seen.add(pack.name)
            place = scope.label(place_of(scope, pack.name, pack.locked))
            yield from (
                fault if fault.rule == "faulty-rule" else fault.at(place) for fault in faults
            )
    if needs_python:
        yield from _start_findings(statuses, project)


def _start_findings(statuses: list[ScopeStatus], project: Path) -> Iterator[Diagnostic]:
    if not _has_python(project):
        lack = "Packs need Python 3.9 or newer on PATH, outside the project, and none runs."
        yield Diagnostic("missing-program", lack, "Install python3.")
    elif remembered := list(_remembered_python_findings(project)):
        yield from remembered
    else:
        for status in statuses:
            if status.packs and all(map(_is_safe_to_probe, status.packs)):
                yield from _probe_findings(status.scope)


def _is_safe_to_probe(pack: PackStatus) -> bool:
    """The probe runs the launcher and the runtime, and imports the built-in packs."""
    unverified = {"files", "lock", "signer"}
    return not pack.locked.loose and unverified.isdisjoint(each.rule for each in pack.problems)


def _probe_findings(scope: Scope) -> Iterator[Diagnostic]:
    if cause := probe_launcher(scope):
        problem = f"The launcher does not start, so no pack of this scope runs: {cause}"
        fix = "Put that right, or upgrade hookpack and run `hookpack upgrade`."
        yield Diagnostic("launcher-fails", problem, fix).at(scope.label(scope.launcher_file))


def _remembered_python_findings(project: Path) -> Iterator[Diagnostic]:
    """The launcher replaces one that is gone or changed, but cannot see that a library is."""
    memo = state_path("python")
    python = Path(os.fsdecode(read_start(memo, 4096)).strip())
    may_be_run = os.path.isfile(python) and not is_the_projects(python, project)
    if may_be_run and not _is_python(python, project):
        problem = f"Hooks start with {python}, which no longer runs."
        yield Diagnostic("missing-program", problem, f"Delete {memo}.")


def _damage(scope: Scope, problem: Diagnostic) -> Diagnostic:
    if problem.rule == "signer":  # The pack runs all the same.
        fix = "Confirm the key with the pack's author."
        return Diagnostic("unknown-signer", problem.message, fix, WARNING)
    if problem.rule == "rules":  # The problem names its file, and the pack itself is whole.
        return Diagnostic("faulty-rule", problem.problem, "Correct the rule.")
    fix = problem.fix or f"For details, run `{scope.command('verify')}`."
    return Diagnostic("damaged-pack", problem.problem, fix)


def _has_python(project: Path) -> bool:
    # Running it is the only proof: the Windows Store's placeholder exists as a file.
    candidates = programs_on(os.environ.get("PATH", ""), ("python3", "python", "py"), project)
    return any(_is_python(python, project) for python in candidates)


def _is_python(program: Path, project: Path) -> bool:
    argv = [str(program), "-I", "-S", "-c", _PROOF]
    try:
        done = process.run(argv, cwd=program.anchor, timeout=10, env=machine_environment(project))
    except OSError:
        return False
    return done.stdout.strip() == b"True"
