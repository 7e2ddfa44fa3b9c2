"""Show at install which tests the gate would run."""

from __future__ import annotations

import shutil

from hookpack.runtime._survey import Survey
from hookpack.runtime.paths import relative, work_root
from hookpack.runtime.text import printable, shorten
from test_gate.job import FROM_OPTIONS, Job
from test_gate.plan import plan
from test_gate.python import ON_IMPORT_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


SHOWN = 3
_ROOM = 102  # For the commands, in a sentence of 150 characters.
NO_COMMAND = "No test command was found. Set one: hookpack config test-gate.command COMMAND"


def survey(project: str, options: dict[str, Any]) -> Survey:
    jobs = plan(work_root(project, project), project, options, ["."])
    if not jobs:
        return Survey(idle=NO_COMMAND)
    shown = [_named(job, project) for job in jobs[:SHOWN]]
    while len(shown) > 1 and len(", ".join(shown)) > _ROOM:
        shown.pop()
    if len(jobs) > len(shown):
        shown.append(f"{len(jobs) - len(shown)} more")
    listed = " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
    return Survey(summary=printable(f"Runs {listed} before the agent finishes."))


def _named(job: Job, project: str) -> str:
    inside = relative(job.folder, project)
    place = f" in {shorten(inside, 30)}" if inside else ""
    program = job.command.partition(" ")[0]
    if job.why != FROM_OPTIONS and program.isalnum() and not shutil.which(program):
        place += " (not on PATH)"
    return f"`{shorten(job.command.removeprefix(ON_IMPORT_PATH), 65)}`{place}"
