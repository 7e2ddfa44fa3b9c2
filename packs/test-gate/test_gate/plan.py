"""Choose the tests for a set of changed files."""

from __future__ import annotations

import os
from functools import cache

from hookpack.runtime._facts.build_output import BUILD_FOLDERS
from hookpack.runtime._tools.folders import names_in
from hookpack.runtime._turns.snapshot import BY_PRODUCTS
from hookpack.runtime._worktrees import source_checkout
from hookpack.runtime.errors import PackError
from hookpack.runtime.paths import absolute, ancestors, relative, work_root
from hookpack.runtime.patterns import Patterns
from hookpack.runtime.text import shell_word
from test_gate import node
from test_gate.dependents import affected_packages
from test_gate.job import FROM_OPTIONS, Job
from test_gate.runners import BUILD_FILES, CARGO_TEST, CARGO_WORKSPACE_TEST, jobs_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_FOLDERS_SEARCHED = 500
_NOT_PARTS = {
    "fixtures",
    "__fixtures__",
    "testdata",
    "examples",
    "templates",
    "third_party",
    "deps",
    "_deps",
}
_LANGUAGES = {
    "pytest": (".py", ".pyi"),
    "manage.py": (".py", ".pyi"),
    "tests.py": (".py", ".pyi"),
    "package.json": (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte"),
    "Cargo.toml": (".rs",),
    "go.mod": (".go",),
    "mix.exs": (".ex", ".exs", ".heex"),
    "Gemfile": (".rb", ".erb", ".rake"),
}


def plan(root: str, project: str, options: dict[str, Any], changes: list[str]) -> list[Job]:
    """The commands that the options give, or else those found. "." is the whole working copy."""
    home = project_in(root, project)
    by_path = options["commands"]
    if not all(isinstance(command, str) and command for command in by_path.values()):
        raise PackError('test-gate.commands must give each pattern a command: {"web/": "npm test"}')
    patterns = [(Patterns([pattern]), command) for pattern, command in by_path.items()]
    commands = list(by_path.values()) if "." in changes else []
    others = []
    for path in changes:
        inside = relative(absolute(path, root), home)
        given = [command for pattern, command in patterns if inside and pattern.matches(inside)]
        commands += given
        if not given:
            others.append(path)
    if others and options["command"]:
        commands, others = [*commands, options["command"]], []
    jobs = [_configured(command, home, root) for command in dict.fromkeys(commands)]
    return jobs + (_found(root, home, others) if others else [])


def _configured(command: str, home: str, root: str) -> Job:
    """A worktree with no virtualenv uses its main checkout's."""
    word, space, rest = command.partition(" ")
    if word.removeprefix("./").startswith((".venv/", "venv/")) and (main := source_checkout(root)):
        theirs = absolute(word, absolute(relative(home, root) or ".", main))
        if not os.path.exists(f"{home}/{word}") and os.path.exists(theirs):
            program = shell_word(theirs)
            return Job(program + space + rest, home, FROM_OPTIONS, program=program)
    return Job(command, home, FROM_OPTIONS)


def _found(root: str, home: str, changes: list[str]) -> list[Job]:
    """The nearest part with tests for each change, and for each package that depends on it."""
    dependents = {} if changes == ["."] else affected_packages(root, changes)

    @cache
    def offered(folder: str, build_file: str) -> list[Job]:
        is_part = _NOT_PARTS.isdisjoint((relative(folder, home) or "").split("/"))
        return jobs_in(folder, root, build_file) if is_part else []

    chosen: dict[str, Job] = {}
    shared = False
    for path in [*changes, *dependents]:
        target = home if path == "." else absolute(path, root)
        start = target if os.path.isdir(target) else os.path.dirname(target)
        name = os.path.basename(path)
        owners: list[Job] = []
        for folder in ancestors(start, root):
            jobs = offered(folder, name if name in BUILD_FILES else "")
            if jobs and (not owners or _is_same_build(jobs, owners)):
                owners = jobs
        if path in dependents and path not in changes:
            owners = [job for job in owners if not node.is_broad(job)]
        own = [job for job in owners if path.endswith((*_endings(job), f"/{job.why}"))]
        chosen.update({job.label: job for job in own or owners})
        # A lock file or a library with no tests of its own may affect every part.
        shared = shared or (not owners and path in changes)
    if shared:
        chosen.update({job.label: job for job in _parts(home, root)})
    jobs = _without_covered(list(chosen.values()))
    for job in jobs:
        if job.why == "package.json":
            manifest = relative(f"{job.folder}/package.json", root) or ""
            job.builds = node.builds(job.folder, dependents.get(manifest, []), root)
    return jobs


def project_in(root: str, project: str) -> str:
    """The project's folder within this working copy, which may be another worktree."""
    if relative(project, root) is not None and work_root(project, project) == root:
        return project
    folder = absolute(relative(project, work_root(project, project)) or ".", root)
    return folder if os.path.isdir(folder) else root


def _endings(job: Job) -> tuple[str, ...]:
    return _LANGUAGES.get("pytest" if "pytest" in job.command else job.why, ())


def _is_same_build(outer: list[Job], inner: list[Job]) -> bool:
    """Maven and Gradle modules need their siblings, which only the top of the build provides."""
    return any(
        all(any(sign in job.why for job in jobs) for jobs in (outer, inner))
        for sign in ("pom.xml", ".gradle")
    )


def _parts(home: str, root: str) -> list[Job]:
    jobs = []
    folders = [(home, 0)]
    for folder, depth in folders:
        found = jobs_in(folder, root)
        jobs += found
        for name in names_in(folder) if not found and depth < 3 else ():
            skipped = name in BY_PRODUCTS or name in BUILD_FOLDERS or name in _NOT_PARTS
            if skipped or name.startswith(".") or len(folders) >= MAX_FOLDERS_SEARCHED:
                continue
            if os.path.isdir(path := os.path.join(folder, name)) and not os.path.islink(path):
                folders.append((path, depth + 1))
    return jobs


def _without_covered(jobs: list[Job]) -> list[Job]:
    whole = [job.folder for job in jobs if job.command == CARGO_WORKSPACE_TEST]
    return [
        job
        for job in jobs
        if job.command != CARGO_TEST or not any(relative(job.folder, top) for top in whole)
    ]
