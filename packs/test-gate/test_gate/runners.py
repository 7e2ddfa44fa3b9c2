"""The test commands that one folder offers."""

from __future__ import annotations

import re

from hookpack.runtime._tools.folders import names_in, read_text
from hookpack.runtime.paths import find_upward
from hookpack.runtime.text import shell_word
from test_gate import cmake, node, python
from test_gate.job import Job
from test_gate.steps import make_past_failures

# An old failure must not end the run before a new one is reached.
CARGO_TEST = "cargo test --no-fail-fast"
CARGO_WORKSPACE_TEST = "cargo test --workspace --no-fail-fast"
BUILD_FILES = ("CMakeLists.txt", "pom.xml", "build.gradle", "build.gradle.kts")
_QUICK = (
    "test-unit",
    "test_unit",
    "unit-test",
    "unit-tests",
    "unittest",
    "test-short",
    "test-fast",
)
_OPTIONAL_PARAMETERS = r"""(?: +(?:\*\$?[\w-]+|[*+]?\$?[\w-]+ *= *(?:'[^']*'|"[^"]*"|[^\s:]+)))*"""
_DOTNET_TESTS = r"Test\.Sdk|MSTest|xunit|NUnit|TUnit"
_TESTING_PLATFORM = r'"runner"\s*:\s*"Microsoft.Testing.Platform"'
_TASK_FILES = {
    "justfile": "just",
    "Justfile": "just",
    ".justfile": "just",
    "GNUmakefile": "make",
    "makefile": "make",
    "Makefile": "make",
}


def jobs_in(folder: str, root: str, changed: str = "") -> list[Job]:
    """A task named as the quick tests, else each language's own runner, else a `test` task.

    Of two build systems, the one runs whose own file is the one `changed`.
    """
    names = names_in(folder)
    if "CMakeCache.txt" in names and "CMakeLists.txt" not in names:
        return []  # Its Makefile is generated, and tests whatever was last built.
    if changed == "CMakeLists.txt" and (ctest := cmake.find(folder)):
        return [ctest]
    if quick := _task(folder, names, _QUICK):
        return [quick]
    found = [python.find(folder, root), node.find(folder, root), _java(folder, root, changed)]
    if jobs := [*filter(None, found), *_toolchains(folder, root, names)]:
        return jobs
    job = _task(folder, names, ("test", "tests", "check")) or cmake.find(folder)
    return [job] if job else []


def _task(folder: str, names: list[str], targets: tuple[str, ...]) -> Job | None:
    for name in (name for name in _TASK_FILES if name in names):
        text, program = read_text(folder, name), _TASK_FILES[name]
        # A recipe of just may have parameters, so long as none is required.
        rest = _OPTIONAL_PARAMETERS if program == "just" else r"(?: +[\w-]+)*"
        for target in targets:
            if re.search(rf"^@?{target}{rest} *:(?!:?=)", text, re.M):
                if program == "just":
                    return Job(f"just {target}", folder, name)
                job = Job(f"make -k {target}", folder, name)
                if command := make_past_failures(text, target):
                    job.past_failures = job.with_command(command)
                return job
    return None


def _toolchains(folder: str, root: str, names: list[str]) -> list[Job]:
    found = []
    manifest = read_text(folder, "Cargo.toml")
    if "Cargo.toml" in names and "cargo-fuzz = true" not in manifest:  # That one has no tests.
        is_workspace = re.search(r"^\[workspace[\].]", manifest, re.M)
        found.append((CARGO_WORKSPACE_TEST if is_workspace else CARGO_TEST, "Cargo.toml"))
    if "go.mod" in names:
        found.append(("go test -short ./...", "go.mod"))
    if dotnet := _dotnet(folder, root, names):
        found.append(dotnet)
    if "mix.exs" in names:
        found.append(("mix test", "mix.exs"))
    if "Gemfile" in names and (ruby := _ruby(folder, names)):
        found.append((ruby, "Gemfile"))
    return [Job(command, folder, why) for command, why in found]


def _java(folder: str, root: str, changed: str) -> Job | None:
    names = names_in(folder)
    gradle = [name for name in names if name.startswith(("build.gradle", "settings.gradle"))]
    uses_gradle = changed in gradle or (
        ".gradle" in names and "target" not in names and changed != "pom.xml"
    )
    if "pom.xml" in names and not (gradle and uses_gradle):
        job = Job(f"{'./mvnw' if 'mvnw' in names else 'mvn'} -B -o test", folder, "pom.xml")
        if "<module>" in read_text(folder, "pom.xml"):
            # Maven skips the modules that come after one whose tests fail.
            job.past_failures = job.with_command(f"{job.command} -Dmaven.test.failure.ignore")
        return job
    if gradle and not _is_gradle_extra(folder, root, names):
        program = "./gradlew" if "gradlew" in names else "gradle"
        return Job(f"{program} test --console=plain --offline --continue", folder, gradle[0])
    return None


def _dotnet(folder: str, root: str, names: list[str]) -> tuple[str, str] | None:
    """A solution may hold only C++, which `dotnet` cannot build."""
    solutions = _holding(folder, names, (".sln", ".slnx"), r"\.(?:cs|fs|vb)proj")
    projects = _holding(folder, names, (".csproj", ".fsproj", ".vbproj"), _DOTNET_TESTS)
    if not (solutions or projects):
        return None
    name = (solutions or projects)[0]
    target = shell_word(f"./{name}")
    settings = find_upward(folder, ("global.json",), root)
    if settings and re.search(_TESTING_PLATFORM, read_text(folder, settings)):
        return f"dotnet test {'--solution' if solutions else '--project'} {target}", name
    return f"dotnet test {target} --nologo", name


def _holding(folder: str, names: list[str], endings: tuple[str, ...], sign: str) -> list[str]:
    files = [name for name in names if name.endswith(endings)]
    return [name for name in files if re.search(sign, read_text(folder, name))]


def _is_gradle_extra(folder: str, root: str, names: list[str]) -> bool:
    """A build file with no sources or modules, as a C library keeps to package it for Android."""
    signs = ("src", "gradlew", "settings.gradle")
    is_bare = folder != root and not any(name.startswith(signs) for name in names)
    return is_bare and "CMakeLists.txt" in names_in(root)


def _ruby(folder: str, names: list[str]) -> str:
    if ".rspec" in names or "spec_helper.rb" in names_in(f"{folder}/spec"):
        return "bundle exec rspec"
    if "test" not in names:
        return ""
    if "rails" in names_in(f"{folder}/bin"):
        return "bin/rails test"
    has_task = re.search(r"TestTask|\btask\W+test\b|:test\b", read_text(folder, "Rakefile"))
    return "bundle exec rake test" if has_task else ""
