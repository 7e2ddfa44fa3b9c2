"""The test script of a package.json."""

from __future__ import annotations

import os
import re

from hookpack.runtime._facts.build_output import BUILD_FOLDERS
from hookpack.runtime._facts.toolchains import NODE_LOCK_FILES
from hookpack.runtime._tools.folders import Folder, read_text
from hookpack.runtime._turns.snapshot import git, is_git
from hookpack.runtime._worktrees import source_checkout
from hookpack.runtime.paths import ancestors, relative
from hookpack.runtime.text import shell_word
from test_gate.job import Job
from test_gate.steps import without_bail, without_first_check

_SCRIPTS = ("test:unit", "test-unit", "unit", "test:fast", "test", "test:ci", "test:run")
_LOCKS = {"pnpm-workspace.yaml": "pnpm", **NODE_LOCK_FILES}
_MANAGER = re.compile(r'"packageManager"\s*:\s*"(npm|pnpm|yarn|bun)@')
_WATCH = re.compile(r"\s--watch(?:All)?(?:=true)?(?=\s|$)|(?<=vitest) (?:watch|dev|-w)(?=\s|$)")
_WATCHER = re.compile(r"\b(?:nodemon|chokidar|watchexec|onchange)\b|cypress open|mocha.* -w\b")
_BROAD = re.compile(
    r"\b(?:turbo|lerna|nx|foreach|playwright|cypress)\b|\s(?:-r|--recursive|-ws|--workspaces)\b"
)


def is_broad(job: Job) -> bool:
    """Whether the script runs every package's tests, or drives a browser."""
    name = job.command.partition(" run ")[2].partition(" ")[0]
    script = Folder(job.folder).scripts().get(name, "")
    return job.why == "package.json" and bool(_BROAD.search(script))


def builds(user: str, manifests: list[str], root: str) -> dict[str, str]:
    """The build command of each of these packages that `user` imports as build output."""
    packages = [os.path.dirname(f"{root}/{manifest}") for manifest in manifests]
    return {package: line for package in packages if (line := _build_command(package, user, root))}


def _build_command(package: str, user: str, root: str) -> str:
    script = Folder(package).scripts().get("build")
    if not script or _WATCH.search(script) or _BROAD.search(script):
        return ""
    manifest = Folder(package).package()
    entries = str([manifest.get(key) for key in ("main", "module", "exports", "bin")])
    files = re.findall(r"'(?:\./)?([\w.-][^']*\.[cm]?js)'", entries)
    if is_git(root):
        is_built = bool(files and git(package, "check-ignore", "--", *files))
    else:
        is_built = any(file.partition("/")[0] in BUILD_FOLDERS for file in files)
    place = shell_word(os.path.relpath(package, user).replace(os.sep, "/"))
    return f"(cd {place} && {_manager(package, root)} run build)" if is_built else ""


def find(folder: str, root: str) -> Job | None:
    if not (text := read_text(folder, "package.json")):
        return None
    manager = _manager(folder, root)
    if '"test' in text and not Folder(folder).package():
        # Broken, perhaps by the agent: the package manager will say how.
        return Job(f"{manager} run test", folder, "package.json")
    scripts, obstacle = Folder(folder).scripts(), _borrowed_packages(root)
    usable = {
        name: body
        for name in _SCRIPTS
        if (body := scripts.get(name))
        and "no test specified" not in body
        and not _WATCHER.search(body)
    }
    for name, body in usable.items():
        if not _WATCH.search(body):
            command = f"{manager} run {name}"
            if body.startswith("ng test"):
                command += " -- --watch=false" if manager == "npm" else " --watch=false"
            job = Job(command, folder, "package.json", obstacle)
            job.past_failures = _past_failures(body, folder, root)
            return job
    for body in usable.values():
        # An explicit --watch beats CI=true, so run the script's own text without it.
        return _script_text(_WATCH.sub("", body), folder, root, obstacle)
    return None


def _script_text(text: str, folder: str, root: str, obstacle: str = "") -> Job:
    depths = range(len(ancestors(folder, root)))
    path = ":".join(f"$PWD/{'../' * depth}node_modules/.bin" for depth in depths)
    return Job(f'PATH="{path}:$PATH"; {text}', folder, "package.json", obstacle)


def _past_failures(body: str, folder: str, root: str) -> Job | None:
    """The script without its first check, and without stopping at the first test that fails."""
    rest = without_bail(without_first_check(body), folder)
    if rest == body:
        return None
    job = _script_text(rest, folder, root)
    job.past_failures = _past_failures(rest, folder, root)
    return job


def _borrowed_packages(root: str) -> str:
    """Node looks upwards, so a worktree inside its source finds that one's workspace packages."""
    is_workspace = read_text(root, "pnpm-workspace.yaml") or "workspaces" in Folder(root).package()
    modules = f"{root}/node_modules"
    if not is_workspace or (os.path.exists(modules) and not os.path.islink(modules)):
        return ""
    source = source_checkout(root)
    is_borrowed = relative(os.path.realpath(modules), source) is not None
    if source and is_borrowed and os.path.exists(f"{source}/node_modules"):
        return f"they would load the main checkout's packages. Install the dependencies in {root}"
    return ""


def _manager(folder: str, root: str) -> str:
    for place in ancestors(folder, root):
        named = _MANAGER.search(read_text(place, "package.json"))
        if named:
            return named[1]
        for lock, manager in _LOCKS.items():
            if os.path.exists(os.path.join(place, lock)):
                return manager
    return "npm"
