"""Find the failing part of a test run's output."""

from __future__ import annotations

import re

from hookpack.runtime.state import file_name
from hookpack.runtime.text import printable, shorten

MAX_LINE = 400
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_FAILURE = re.compile(
    r"^\s*(?:FAIL|ERROR\b|--- FAIL|not ok\b|Failed |[●✖✕×✗] |\(fail\)|\[ERROR\]|panic:|\d+\) )"
    r"|^E {2,}|^error(?:\[\w+\])?:|\bFAILED\b|panicked at|: error |^\S+\.go:\d+:\d+: "
)
_DETAIL = re.compile(
    r"^_{3,} .* _{3,}$|^Traceback|\w(?:Error|Exception)\b|^\s*(?i:assert|expected)"
)
_VARYING = re.compile(r"0x[0-9a-f]+|\d+(?:\.\d+)? ?m?s\b|\d+[.:]\d[\d.:]*|\d{4,}")


def clean(data: bytes) -> str:
    """Plain lines of bounded length, as a terminal would leave them."""
    text = _ESCAPES.sub("", data.decode("utf-8", "replace"))
    lines = (line.rstrip().rpartition("\r")[2] for line in text.split("\n"))
    return "\n".join(shorten(printable(line[: MAX_LINE + 1]), MAX_LINE) for line in lines).strip()


def failures(text: str) -> list[str]:
    """An id for each line that reports a failure, which timings and addresses do not alter."""
    lines = [line for line in text.split("\n") if _FAILURE.search(line)] or [text]
    return sorted({file_name(_VARYING.sub("", line)) for line in lines})


def excerpt(text: str, limit: int) -> str:
    """Within `limit`: the closing summary, the first failures with their context, then the end."""
    if _width(text) <= limit:
        return text or "(no output)"
    lines = text.split("\n")
    end = range(len(lines) - 1, -1, -1)
    strong = [number for number, line in enumerate(lines) if _FAILURE.search(line)]
    weak = [number for number, line in enumerate(lines) if _DETAIL.search(line)]
    chosen: set[int] = set()
    used = 4

    def add(numbers: list[int], ceiling: float) -> None:
        nonlocal used
        for number in numbers:
            if number in chosen or not 0 <= number < len(lines):
                continue
            gap = 0 if number - 1 in chosen or number + 1 in chosen else 4
            cost = _width(lines[number]) + 1 + gap
            if used + cost > ceiling:
                return
            chosen.add(number)
            used += cost

    add(list(end[:8]), limit * 0.2)
    add(strong, limit * 0.45)
    add(weak, limit * 0.6)
    around = (1, 2, 3, -1, -2, 4, 5, 6, -3, -4, 7, 8, 9, 10)
    add([number + step for number in strong[:20] + weak[:20] for step in around], limit)
    add(list(end[:limit]), limit if not strong else min(limit, used + 400))
    shown = []
    for number in sorted(chosen):
        if number and number - 1 not in chosen:
            shown.append("...")
        shown.append(lines[number])
    return "\n".join(shown)


def _width(text: str) -> int:
    """Length as the client counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2
