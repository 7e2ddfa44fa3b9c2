"""Tell tests that could not run from tests that failed."""

from __future__ import annotations

import os
import re

from hookpack.runtime._tools.folders import read_text
from hookpack.runtime._turns.changes import Changes
from test_gate.job import Job

# A test ran and failed, so nothing else that the output says can be an excuse.
_SOME_FAILED = re.compile(
    r"^(?:FAILED \S+::| *--- FAIL|test result: FAILED|FAILED \(failures"
    r"|ERROR: test\w+ \((?!unittest)| *(?:not ok \d+ -|✖) (?!.*\.[cm]?[jt]sx?\b|failing tests)"
    r"| *Tests:? +[1-9]\d* failed|\(fail\) | *[1-9]\d* failing|Failed! | +failed: [1-9]"
    r"|\d+ (?:examples?|(?:doc)?tests?|runs).*, [1-9]\d* failures?|\d+ runs.*, [1-9]\d* errors"
    r"|\d+ tests? completed, \d+ failed|\[ERROR\] Tests run: |The following tests FAILED"
    r"|E {3}(?!ModuleNotFound)\w+Error)|AssertionError",
    re.M,
)
_SOME_PASSED = re.compile(
    r"^(?:[= ]*(?:\d+ \w+, )*[1-9]\d* passed\b| *Tests:? +(?:\d+ \w+, )*[1-9]\d* passed"
    r"|Ran [1-9]\d* tests? in .*\n+OK| *[1-9]\d* pass(?:ing)?\b|\S pass [1-9]"
    r"|test result: ok\. [1-9]"
    r"|ok\s+\S+\s+\S+$|[1-9]\d* (?:examples?|(?:doc)?tests?|runs).*, 0 failures|Passed! "
    r"|Test run summary: Passed!|\[\w+\] Tests run: [1-9]|100% tests passed"
    r"|> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?$)",
    re.M,
)
_NO_TESTS = re.compile(
    r"^(?:[= ]*no tests ran|[= ]*(?:\d+ (?:skipped|deselected|warnings?),? )+in "
    r"|No tests (?:were )?found"
    r"|(?:Error: )?No test (?:files|projects) (?:were )?found|Error: no test specified|NO TESTS RAN"
    r"|no packages to test|Ran 0 tests|No examples found|0 runs, |There are no tests to run"
    r"|\[INFO\] (?:No tests to run|Tests are skipped)|> Task \S*:test NO-SOURCE|\S tests 0$"
    r"| *0 passing|running 0 tests|No test is available|Test run summary: Zero tests"
    r"|.*\[no test files\]$)",
    re.M,
)
_WRONG_VERSION = re.compile(
    r"Your Ruby version is .*, but your Gemfile specified \S+|No interpreter found for Python.*"
    r"|(?:py|rb|nod)env: version .* is not installed|No (?:preset )?version (?:is set|installed).*"
    r"|Python version .* is not (?:supported|allowed) by the project|ERR_PNPM_UNSUPPORTED_ENGINE"
    r'|The engine "node" is incompatible|rustc \S+ is not supported|toolchain \S+ is not installed'
    r"|go\.mod requires go >= \S+|it supports only Elixir .*|invalid (?:target|source) release: \d+"
    r"|release version \d+ not supported|Cannot find a Java installation"
    r"|Unsupported class file major version|A compatible \.NET SDK was not found|error NETSDK1045"
    r"|You must install or update \.NET"
)
_NO_RUNNER = re.compile(
    r"^(?:\S*(?:sh|make|env)\b.*: (?:command )?not found|make\S*: \S+: No such file or directory"
    r"|\S*python\S*: No module named \S+|error: Failed to spawn.*|Command not found: .*"
    r"|.*pytest\S*: error: unrecognized arguments: .*|(?:py|rb)env: \S+: command not found"
    r"|bundler: command not found: .*|ImportError: Couldn't import Django.*"
    r"|.*Missing script: .*|error: rustup could not choose.*|.*JAVA_HOME is not .*)$",
    re.M,
)
_NOT_FETCHED = re.compile(
    r"Couldn't find the node_modules state file|failed to download|Could not resolve host"
    r"|failed to get `\S+` as a dependency|Could not resolve (?:all )?(?:dependencies|files)"
    r"|Could not transfer artifact|NU1[13]0[123]:|module lookup disabled|\.go:\d+:\d+: .*dial tcp"
    r"|Unchecked dependencies for environment|Bundler::G(?:emNotFound|itError)"
    r"|Run `bundle install` to install missing gems|Could not find an SCM for dependency"
    r"|one of its dependencies could not be resolved|Non-resolvable (?:parent|import) POM"
    r"|Plugin \[id: .*\] was not found|No cached version of \S+|you're using offline mode"
    r"|but --offline was specified|Network access disabled by the environment"
    r"|Cannot access \S+ .* in offline mode"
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


def why_not_run(job: Job, status: int, text: str, changes: Changes) -> str:
    """The cause, or nothing if the tests ran or the agent's own change kept them from it."""
    if status == 0:
        # `dotnet test` says nothing at all of a project without tests.
        may_be_empty = job.command.startswith("dotnet test") or _NO_TESTS.search(text)
        return "no tests were found" if may_be_empty and not _SOME_PASSED.search(text) else ""
    if _SOME_FAILED.search(text):
        return ""
    # Go and Cargo also say of one package that it has no tests, while another does not compile.
    is_empty = _NO_TESTS.search(text) and not re.search(r"^(?:FAIL|error[:\[])", text, re.M)
    if is_empty or (status == 5 and "pytest" in job.command):
        return "no tests were found"
    missing = _NO_RUNNER.search(text)
    # A failing test may print "not found" too, but then the status is the runner's own.
    if status in (126, 127) or (missing and _is_runner_error(missing[0], text)):
        detail = missing[0] if missing else text.rpartition("\n")[2]
        return f"the runner is missing or not installed ({detail})"
    edited_manifest = any(os.path.basename(path) in _MANIFESTS for path in changes.paths)
    if (found := _WRONG_VERSION.search(text)) and not edited_manifest:
        return f"the project needs another version of its toolchain ({found[0]})"
    if (found := _NOT_FETCHED.search(text)) and not edited_manifest:
        return f"dependencies are not installed ({found[0]})"
    modules = sorted(set(_MISSING_MODULE.findall(text)))[:20]
    if modules and not any(_is_agents_doing(name, job, changes) for name in modules):
        return f"dependencies are not installed (no module {', '.join(modules)})"
    return ""


def _is_runner_error(line: str, text: str) -> bool:
    signs = ("Error 127", "exit code 127", "node_modules missing")
    return not line.endswith("not found") or any(sign in text for sign in signs)


def _is_agents_doing(module: str, job: Job, changes: Changes) -> bool:
    if "node_modules" in module:
        return False
    if module.startswith((".", "/", "@/", "~", "#")) or os.path.isabs(module):
        return True
    if "." in module and "/" not in module:
        return True  # Python names a submodule only when it has found the package.
    parts = module.split("/")
    package = "/".join(parts[:2]) if module.startswith("@") else parts[0]
    gone = [path for path in changes.paths if not os.path.lexists(f"{changes.root}/{path}")]
    if any(package in re.split(r"[/.]", path) for path in gone):
        return True
    word = re.compile(rf"(?<![\w-]){re.escape(package).replace('_', '[-_]')}(?![\w-])", re.I)
    if any(
        word.search(read_text(at, name)) for at in {job.folder, changes.root} for name in _MANIFESTS
    ):
        return False
    for path in changes.paths[:200]:
        imports = [line for line in read_text(changes.root, path).split("\n") if word.search(line)]
        if any("import" in line or "require" in line for line in imports):
            before = changes.original(path) or b""
            if not word.search(before.decode("utf-8", "replace")):
                return True
    return False
