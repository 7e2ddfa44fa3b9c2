"""Run a command on the turn's starting content, to see which failures were there before."""

from __future__ import annotations

import os
import re

from hookpack.runtime.text import shell_word
from test_gate import cmake
from test_gate.failures import UNNAMED, failures_in
from test_gate.job import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._turns.changes import Changes
    from test_gate.job import Job
    from test_gate.running import Runner

MAX_NAMED_FILES = 50
# These run code that is somewhere else, whichever folder they are started in.
_ELSEWHERE = re.compile(r"\b(?:docker|podman|kubectl|ssh|vagrant|ddev|lando|sail)\b")
_PYTHON_RAN = re.compile(r"^(?:FAILED|ERROR) \S+\.py|^Traceback \(most recent", re.M)


def failures_at_start(
    job: Job, failures: dict[str, str], changes: Changes, runner: Runner, timeout: float
) -> tuple[dict[str, str], str]:
    """The failures, or else why nothing proves that the old code ran."""
    from hookpack.runtime._turns.scratch import NoCopyError, StartingCopy

    said = f"{job.command}\n{_recipes(job)}"
    if _ELSEWHERE.search(said) or changes.root in job.command.removeprefix(job.program):
        return {}, "the command may not run the code in its own folder"
    try:
        with StartingCopy(changes) as copy:
            folder = copy.counterpart(job.folder)
            if copy.naming_original:
                return {}, "a file names the working copy by its full path"
            if not os.path.isdir(folder):
                return {}, ""
            command = _narrowed(job, list(failures), folder, moves_seen_from(job.folder, changes))
            if not command:
                return {}, ""
            if job.why == "CMakeLists.txt":
                command = f"{cmake.configure_command(job)} && {command}"
            run = runner.run(job.with_command(command, folder), timeout, copy)
    except NoCopyError as error:
        return {}, f"the starting content could not be copied, since {error}"
    if run.timed_out:
        return {}, "the run on the starting content timed out"
    if run.status == 0:
        return {}, ""
    if run.strays.intersection(changes.paths) or _names_new_code(run.text, changes):
        return {}, "the copy loaded the changed code"
    if _PYTHON_RAN.search(run.text) and not run.was_probed:
        return {}, "Python did not report which code it loaded"
    found = failures_in(run.text.replace(copy.root, changes.root), changes.root)
    if list(found) == [UNNAMED] and UNNAMED not in failures:
        return {}, "the run on the starting content did not reach the tests"
    return found, ""


def moves_seen_from(folder: str, changes: Changes) -> dict[str, str]:
    """The former path of each file that the turn moved, both as a runner in `folder` names them."""

    def seen(path: str) -> str:
        return os.path.relpath(f"{changes.root}/{path}", folder).replace(os.sep, "/")

    new = filter(changes.is_new, changes.paths)
    return {seen(path): seen(was) for path in new if (was := changes.former_name(path))}


def _recipes(job: Job) -> str:
    """The lines that a task runner is likely to run for this command."""
    text = read(job.folder, job.why) if job.command.startswith(("make ", "just ")) else ""
    recipes = re.findall(r"^@?(?:test|unit|check).*\n(?:[ \t].*\n?)*", text, re.M)
    scripts = re.findall(r'"(?:test|unit)[^"]*"\s*:.*', read(job.folder, "package.json"))
    return "\n".join(recipes + scripts)


def _narrowed(job: Job, names: list[str], folder: str, moves: dict[str, str]) -> str:
    """For pytest, only the files with failures; nothing if the turn wrote all of those."""
    files = sorted({name.partition("::")[0] for name in names})
    is_named = all(os.path.isfile(os.path.join(job.folder, file)) for file in files)
    if not (job.command.endswith("pytest -q") and is_named and len(files) <= MAX_NAMED_FILES):
        return job.command
    files = [moves.get(file, file) for file in files]
    old = [shell_word(file) for file in files if os.path.exists(os.path.join(folder, file))]
    return " ".join([job.command, *old]) if old else ""


def _names_new_code(text: str, changes: Changes) -> bool:
    return any(os.path.join(changes.root, path) in text for path in changes.paths[:1000])
