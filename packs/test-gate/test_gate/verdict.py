"""Tell tests that could not run from tests that failed."""

from __future__ import annotations

import os
import re

from test_gate import snapshot
from test_gate.job import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from test_gate.job import Job
    from test_gate.ledger import Ledger

_SOME_FAILED = re.compile(
    r"^(?:FAILED \S+::|--- FAIL|test result: FAILED|FAILED \(failures)|AssertionError"
    r"|^Tests:? +[1-9]\d* failed",
    re.M,
)
_NO_TESTS = re.compile(
    r"^(?:=* ?no tests ran|No tests found|No test files found|Error: no test specified"
    r"|Error: No test files found|NO TESTS RAN|no packages to test)",
    re.M,
)
_NO_RUNNER = re.compile(
    r"^(?:\S*(?:sh|make|env)\b.*: (?:command )?not found|make\S*: \S+: No such file or directory"
    r"|\S*python\S*: No module named \S+|error: Failed to spawn.*|Command not found: .*"
    r"|.*Missing script: .*|error: rustup could not choose.*|.*JAVA_HOME is not .*)$",
    re.M,
)
_NOT_FETCHED = re.compile(
    r"Couldn't find the node_modules state file|failed to download|Could not resolve host"
    r"|failed to get `\S+` as a dependency|Could not resolve (?:all )?(?:dependencies|files)"
    r"|Could not transfer artifact|error NU1301|module lookup disabled|\.go:\d+:\d+: .*dial tcp"
    r"|Unchecked dependencies for environment|Bundler::G(?:emNotFound|itError)"
    r"|Run `bundle install` to install missing gems|Could not find an SCM for dependency"
)
_MISSING_MODULE = re.compile(
    r"""(?:ModuleNotFoundError: No module named|Cannot find (?:module|package)"""
    r"""|Failed to resolve import) ['"]([^'"]+)['"]"""
)
_MANIFESTS = (
    "package.json", "pyproject.toml", "setup.cfg", "setup.py", "requirements.txt",
    "requirements-dev.txt", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "build.gradle.kts",
    "mix.exs", "Gemfile",
)  # fmt: skip


def why_not_run(job: Job, status: int, text: str, ledger: Ledger, changes: list[str]) -> str:
    """The cause, or nothing if the tests ran or the agent's own change kept them from it."""
    if status == 0:
        is_empty = re.fullmatch(r"(?:\?\s+\S+\s+\[no test files\]\n?)+", text)
        return "no tests were found" if is_empty else ""
    if _SOME_FAILED.search(text):
        return ""
    if _NO_TESTS.search(text) or (status == 5 and "pytest" in job.command):
        return "no tests were found"
    missing = _NO_RUNNER.search(text)
    # A failing test may print "not found" too, but then the status is the runner's own.
    if status in (126, 127) or (missing and _is_runner_error(missing[0], text)):
        detail = missing[0] if missing else text.rpartition("\n")[2]
        return f"the runner is missing or not installed ({detail})"
    edited_manifest = any(os.path.basename(path) in _MANIFESTS for path in changes)
    if (found := _NOT_FETCHED.search(text)) and not edited_manifest:
        return f"dependencies are not installed ({found[0]})"
    modules = sorted(set(_MISSING_MODULE.findall(text)))[:20]
    if modules and not any(_is_agents_doing(name, job, ledger, changes) for name in modules):
        return f"dependencies are not installed (no module {', '.join(modules)})"
    return ""


def _is_runner_error(line: str, text: str) -> bool:
    return not line.endswith("not found") or "Error 127" in text or "exit code 127" in text


def _is_agents_doing(module: str, job: Job, ledger: Ledger, changes: list[str]) -> bool:
    if "node_modules" in module:
        return False
    if module.startswith((".", "/", "@/", "~", "#")) or os.path.isabs(module):
        return True
    if "." in module and "/" not in module:
        return True  # Python names a submodule only when it has found the package.
    parts = module.split("/")
    package = "/".join(parts[:2]) if module.startswith("@") else parts[0]
    if any(package in re.split(r"[/.]", path) for path in changes if _is_gone(ledger, path)):
        return True
    word = re.compile(rf"(?<![\w-]){re.escape(package).replace('_', '[-_]')}(?![\w-])", re.I)
    if any(word.search(read(at, name)) for at in {job.folder, ledger.root} for name in _MANIFESTS):
        return False
    head = ledger.base.head if ledger.base else ""
    for path in changes[:200]:
        imports = [line for line in read(ledger.root, path).split("\n") if word.search(line)]
        if any("import" in line or "require" in line for line in imports):
            before = head and snapshot.git(ledger.root, "cat-file", "blob", f"{head}:{path}")
            if not word.search(before or ""):
                return True
    return False


def _is_gone(ledger: Ledger, path: str) -> bool:
    return not os.path.lexists(os.path.join(ledger.root, path))
