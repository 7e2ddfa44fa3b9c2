"""Commands of several steps, where an old failure in one can keep the next from running."""

from __future__ import annotations

import re

from hookpack.runtime._tools.folders import Folder, names_in, read_text
from test_gate.job import Job

_LAUNCHER = (
    r"[\s@+-]*(?:\w+=\S* )*(?:(?:npm|pnpm|yarn|bun|uv|poetry) (?:run )?|npx |python3? -m |\S*/)?"
)
_ARGUMENTS = r"(?![\w-])[^&|;]*"
_LINTER = re.compile(
    rf"{_LAUNCHER}(?:lint|eslint|oxlint|biome|xo|standard|prettier|typecheck|type-check|tsd|ruff"
    rf"|tsc --noEmit|flake8|mypy|pylint|shellcheck|vet|go vet|cargo clippy){_ARGUMENTS}"
)
_TEST_RUNNER = re.compile(
    rf"{_LAUNCHER}(?:jest|vitest|mocha|ava|tap|pytest|unittest|bats|prove|node --test"
    r"|(?:go|cargo) test|(?:\w+[_-])?tests?[:._-][\w:.-]+|(?<=/)(?:\w+[_-])?tests?"
    rf"|(?:ba)?sh \S*test\S*){_ARGUMENTS}"
)
_BAIL = re.compile(r"\s--(?:bail(?:[= ](?:\d+|true))?|fail-fast)(?=\s|$)")
_ENDED_EARLY = re.compile(
    r"not remade because of errors|^\[INFO\] .* SKIPPED$|^panic: |stopping after \d+ failure"
    r"|\[(?:build|setup) failed\]$|^> Task \S*:compile\w* FAILED",
    re.M,
)
_GO_ON = "--eval=.IGNORE:"  # Has make go on in the recipe of the target that follows.
_SCRIPT = re.compile(r"\.sh\b|^(?:ba)?sh |^\./(?!mvnw|gradlew)")


def is_check(step: str) -> bool:
    """Only checks are ever passed over. Any other step may prepare for the tests, or guard them."""
    return bool(_LINTER.fullmatch(step) or _TEST_RUNNER.fullmatch(step))


def without_bail(script: str, folder: str) -> str:
    """So that it does not stop at the first test that fails."""
    script = _BAIL.sub("", script)
    settings = [read_text(folder, name) for name in names_in(folder) if name.startswith(".mocharc")]
    if "--no-bail" not in script and any("bail" in text for text in settings):
        return re.sub(r"(?<![\w/.-])mocha(?=\s|$)", "mocha --no-bail", script)
    return script


def without_first_check(script: str) -> str:
    """Of steps joined by &&. The last one stays."""
    steps = script.split("&&")
    first = next((at for at, step in enumerate(steps[:-1]) if is_check(step)), None)
    if first is None or any("&&".join(steps[:first]).count(quote) % 2 for quote in "'\""):
        return script
    return "&&".join(steps[:first] + steps[first + 1 :]).strip()


def rule(text: str, target: str) -> tuple[list[str], list[str]]:
    """The prerequisites and the recipe's lines of a target in a Makefile or justfile."""
    pattern = rf"^@?{re.escape(target)}(?: [^:\n]*)?::?(?!=)([^#\n]*).*\n?((?:[ \t].*\n?)*)"
    rules = re.findall(pattern, text.replace("\\\n", " "), re.M)
    lines = [line.strip() for _, recipe in rules for line in recipe.split("\n")]
    steps = [line for line in lines if line and not line.lstrip("@").startswith(("#", "echo "))]
    return [name for names, _ in rules for name in names.split()], steps


def make_past_failures(makefile: str, target: str) -> str:
    """The command that leaves out the linters before a target, and goes on in its recipe."""
    needed, steps = rule(makefile, target)
    flags = [f"-o {name}" for name in needed if re.fullmatch(r"lint|vet|typecheck|mypy", name)]
    if len(steps) > 1 and all(map(is_check, steps[:-1])):
        flags.append(_GO_ON + target)
    return " ".join(["make -k", *flags, target]) if flags else ""


def hides_failure(command: str, text: str) -> bool:
    """Whether a run failed, though it exited 0 since the gate told it to go on."""
    if _GO_ON in command:
        return bool(re.search(r"^g?make: \[.*\] \w+ \d+ \(", text, re.M))
    return "-Dmaven.test.failure.ignore" in command and "\n[ERROR] " in text


def stopped_early(job: Job, text: str) -> bool:
    """Whether a run that names its failed tests may have left others out."""
    if _ENDED_EARLY.search(text) or _SCRIPT.search(job.command):
        return True
    # A linter names no test, so it is not what failed.
    lines = [line for line in _lines_run_by(job) if not _LINTER.fullmatch(line)]
    if len(lines) > 1 and _GO_ON not in job.command:
        return True
    return any(_ends_at_a_failure(line, job.folder) for line in lines)


def _lines_run_by(job: Job) -> list[str]:
    program, target = job.command.partition(" ")[0], job.command.rpartition(" ")[2]
    if program in ("make", "just"):
        names = dict.fromkeys([job.why, "GNUmakefile", "Makefile", "justfile"])
        needed, steps = rule("\n".join(read_text(job.folder, name) for name in names), target)
        return needed + steps if program == "just" else steps  # make is told to keep going.
    if program in ("npm", "pnpm", "yarn", "bun"):
        return [Folder(job.folder).scripts().get(target, "")]
    return [job.command.rpartition('$PATH"; ')[2]]


def _ends_at_a_failure(line: str, folder: str) -> bool:
    *earlier, last = line.split("&&")
    if any(map(_TEST_RUNNER.fullmatch, earlier)) or _SCRIPT.search(last.strip()):
        return True
    return "|| exit" in line or without_bail(line, folder) != line
