"""Commands of several steps, where an old failure in one can keep the next from running."""

from __future__ import annotations

import re

from test_gate.job import read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from test_gate.job import Job

# Only checks are ever passed over. Any other step may prepare for the tests, or guard them.
_CHECK = re.compile(
    r"[\s@+-]*(?:\w+=\S* )*(?:(?:npm|pnpm|yarn|bun|uv|poetry) (?:run )?|npx |python3? -m |\S*/)?"
    r"(?:lint|eslint|oxlint|biome|xo|standard|prettier|typecheck|type-check|tsc --noEmit|tsd|ruff"
    r"|flake8|mypy|pylint|shellcheck|vet|jest|vitest|mocha|ava|tap|pytest|unittest|bats|prove"
    r"|node --test|(?:go|cargo) (?:test|vet|clippy)|(?:\w+[_-])?tests?[:._-][\w:.-]+"
    r"|(?<=/)(?:\w+[_-])?tests?|(?:ba)?sh \S*test\S*)(?![\w-])[^&|;]*"
)
_ENDED_EARLY = re.compile(
    r"not remade because of errors|^\[INFO\] .* SKIPPED$|^panic: |stopping after \d+ failure"
    r"|\[(?:build|setup) failed\]$|^> Task \S*:compile\w* FAILED",
    re.M,
)
_SCRIPT = re.compile(r"\.sh\b|^(?:ba)?sh |^\./(?!mvnw|gradlew)")


def is_check(step: str) -> bool:
    return _CHECK.fullmatch(step) is not None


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
        flags.append(f"--eval=.IGNORE:{target}")
    return " ".join(["make -k", *flags, target]) if flags else ""


def hides_failure(command: str, text: str) -> bool:
    """Whether a run failed, though it exited 0 since the gate told it to go on."""
    if "--eval=.IGNORE:" in command:
        return bool(re.search(r"^g?make: \[.*\] \w+ \d+ \(", text, re.M))
    return "-Dmaven.test.failure.ignore" in command and "\n[ERROR] " in text


def stopped_early(job: Job, text: str) -> bool:
    """Whether a failed run may have left tests out."""
    if _ENDED_EARLY.search(text) or _SCRIPT.search(job.command):
        return True
    program, target = job.command.partition(" ")[0], job.command.rpartition(" ")[2]
    steps = [job.command.rpartition('$PATH"; ')[2]]
    if program in ("make", "just"):
        names = [job.why, "GNUmakefile", "Makefile", "justfile"]
        needed, steps = rule("\n".join(read(job.folder, n) for n in dict.fromkeys(names)), target)
        if "--eval=.IGNORE:" in job.command:
            return any(map(_has_steps, steps))
        if program == "just":
            steps = needed + steps
    elif program in ("npm", "pnpm", "yarn", "bun"):
        script = rf'"{re.escape(target)}"\s*:\s*"((?:[^"\\]|\\.)*)"'
        steps = re.findall(script, read(job.folder, "package.json"))
    return len(steps) > 1 or any(map(_has_steps, steps))


def _has_steps(line: str) -> bool:
    """The steps that only prepare do not count: if one fails, the output names no test."""
    *earlier, last = line.split("&&")
    return any(map(is_check, earlier)) or bool(_SCRIPT.search(last.strip())) or "|| exit" in line
