"""Run a command on the turn's starting content, to see which failures were there before."""

from __future__ import annotations

import os
import re

from hookpack.runtime._tools.folders import read_text
from hookpack.runtime._turns.changes import Changes
from hookpack.runtime.text import shell_word
from test_gate.failures import failures_in
from test_gate.job import Job
from test_gate.running import Runner

MAX_NAMED_FILES = 50
# These run code that is somewhere else, whichever folder they are started in.
_ELSEWHERE = re.compile(r"\b(?:docker|podman|kubectl|ssh|vagrant|ddev|lando|sail)\b")
_PYTHON_RAN = re.compile(r"^(?:FAILED|ERROR) \S+\.py|^Traceback \(most recent", re.M)


def failing_files(job: Job, failures: dict[str, str]) -> list[str]:
    """The files that pytest can be given in place of its whole suite; else none."""
    files = sorted({name.partition("::")[0] for name in failures})
    if not job.command.endswith("pytest -q") or len(files) > MAX_NAMED_FILES:
        return []
    return files if all(os.path.isfile(f"{job.folder}/{file}") for file in files) else []


def failures_at_start(
    job: Job, files: list[str], changes: Changes, runner: Runner, timeout: float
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
            moves = moves_seen_from(job.folder, changes)
            former = [moves.get(file, file) for file in files]
            old_files = [file for file in former if os.path.exists(f"{folder}/{file}")]
            if not os.path.isdir(folder) or (files and not old_files):
                return {}, ""  # The turn wrote these tests.
            command = " ".join([job.command, *map(shell_word, old_files)])
            if job.copy_set_up:
                command = f"{job.copy_set_up} && {command}"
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
    return failures_in(run.text.replace(copy.root, changes.root), changes.root), ""


def moves_seen_from(folder: str, changes: Changes) -> dict[str, str]:
    """The former path of each file that the turn moved, both as a runner in `folder` names them."""

    def seen(path: str) -> str:
        return os.path.relpath(f"{changes.root}/{path}", folder).replace(os.sep, "/")

    new = filter(changes.is_new, changes.paths)
    return {seen(path): seen(was) for path in new if (was := changes.former_name(path))}


def _recipes(job: Job) -> str:
    """The lines that a task runner is likely to run for this command."""
    text = read_text(job.folder, job.why) if job.command.startswith(("make ", "just ")) else ""
    recipes = re.findall(r"^@?(?:test|unit|check).*\n(?:[ \t].*\n?)*", text, re.M)
    scripts = re.findall(r'"(?:test|unit)[^"]*"\s*:.*', read_text(job.folder, "package.json"))
    return "\n".join(recipes + scripts)


def _names_new_code(text: str, changes: Changes) -> bool:
    return any(os.path.join(changes.root, path) in text for path in changes.paths[:1000])
