"""Find the failing part of a test run's output."""

from __future__ import annotations

import os
import re

from hookpack.runtime.text import printable, shorten, utf16_length

MAX_LINE = 400
MAX_NAMES = 100
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# What pnpm and Turborepo put before each line when they run several packages.
_PACKAGE_PREFIX = re.compile(r"^[\w@./-]{1,99}[ :]test(?::\w+)?: ", re.M)
FAILURE_LINE = re.compile(
    r"^\s*(?:FAIL|ERROR\b|--- FAIL|not ok\b|Failed |[●✖✕×✗] |\(fail\)|\[fail|\[ERROR\]"
    r"|panic:|\d+\) )|^E {2,}|^error(?:\[\w+\])?:|\bFAILED\b|panicked at|: error "
    r"|^\S+\.go:\d+:\d+: "
)
_DETAIL = re.compile(
    r"^_{3,} .* _{3,}$|^Traceback|\w(?:Error|Exception)\b|^\s*(?i:assert|expected)"
)
# What a failure's excerpt can do without: tests that passed, and the Rust compiler's warnings.
_NOISE = re.compile(
    r"^(?:\s*(?:\[pass\]|\(pass\)|[✓✔]|--- PASS:|\[ +OK \]) .*|test .* \.\.\. ok"
    r"|warning: .*\n +--> .*(?:\n.+)*\n)\n",
    re.M,
)
# Programs on Windows write either UTF-8 or the system's code page.
LOCAL_ENCODING = "mbcs" if os.name == "nt" else "utf-8"


def clean(data: bytes) -> str:
    """Plain lines of bounded length, as a terminal would leave them."""
    text = _ESCAPES.sub("", "\n".join(map(_decoded, data.split(b"\n"))))
    text = _PACKAGE_PREFIX.sub("", text).replace("\u2009", " ")  # pnpm pads with thin spaces.
    lines = (line.rstrip().rpartition("\r")[2] for line in text.split("\n"))
    return "\n".join(shorten(printable(line[: MAX_LINE + 1]), MAX_LINE) for line in lines).strip()


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode(LOCAL_ENCODING, "replace")


def excerpt(text: str, limit: int, names: list[str]) -> str:
    """Within `limit`: the closing summary, the tests in `names`, other failures, then the end."""
    if utf16_length(text) > limit:
        text = _NOISE.sub("", text)
    if utf16_length(text) <= limit:
        return text or "(no output)"
    lines = text.split("\n")
    end = range(len(lines) - 1, -1, -1)
    strong = [number for number, line in enumerate(lines) if FAILURE_LINE.search(line)]
    weak = [number for number, line in enumerate(lines) if _DETAIL.search(line)]
    chosen: set[int] = set()
    used = 4

    def add(numbers: list[int], ceiling: float) -> None:
        nonlocal used
        for number in numbers:
            if number in chosen or not 0 <= number < len(lines):
                continue
            gap = 0 if number - 1 in chosen or number + 1 in chosen else 4
            cost = utf16_length(lines[number]) + 1 + gap
            if used + cost > ceiling:
                return
            chosen.add(number)
            used += cost

    add(list(end[:8]), limit * 0.2)
    add(_reports_of(names, lines), limit * 0.7)
    add(strong, used + (limit - used) * 0.3)
    add(weak, used + (limit - used) * 0.3)
    around = (1, 2, 3, -1, -2, 4, 5, 6, -3, -4, 7, 8, 9, 10)
    add([number + step for number in strong[:20] + weak[:20] for step in around], limit)
    add(list(end[:limit]), limit if not strong else min(limit, used + 400))
    shown = []
    for number in sorted(chosen):
        if number and number - 1 not in chosen:
            shown.append("...")
        shown.append(lines[number])
    return "\n".join(shown)


def without_reports(text: str, old: list[str], new: list[str]) -> str:
    """Less the lines from one that names an old failure to one that names a new one."""
    naming_old, naming_new = _naming(old[:MAX_NAMES]), _naming(new[:MAX_NAMES])
    if not old or not naming_new.search(text):
        return text
    *lines, summary = text.split("\n")
    kept = []
    is_old = False
    for line in lines:
        is_old = not naming_new.search(line) and (is_old or bool(naming_old.search(line)))
        if not is_old:
            kept.append(line)
    return "\n".join([*kept, summary])


def _naming(names: list[str]) -> re.Pattern[str]:
    """Reports give a test's own name, with or without its file and class."""
    own = sorted({re.split(r"::| > | \u203a ", name)[-1] for name in names})
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, own))})(?!\w)")


def _reports_of(names: list[str], lines: list[str]) -> list[int]:
    """The lines that name these tests, and the errors below those, nearest first."""
    naming = _naming(names[:5])
    named = [number for number, line in enumerate(lines) if naming.search(line)][:20]
    errors = [
        [n for n in range(start, min(start + 60, len(lines))) if _is_error(lines[n])][:6]
        for start in named
    ]
    near = [start + step for step in range(1, 8) for start in named]
    return named + [number for found in errors for number in found] + near


def _is_error(line: str) -> bool:
    return bool(FAILURE_LINE.search(line) or _DETAIL.search(line))
