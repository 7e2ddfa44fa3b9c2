"""Results as rows of one Markdown table. A baseline has no row: it is a column of the others."""

import os
import platform
from statistics import median

from benchmarks.measure import Result
from tests.support.environment import hook_python

HEADER = (
    "| Subject | Case | Median | Baseline | Ratio | Target | Peak memory |\n"
    "|---|---|--:|---|--:|---|--:|"
)
_MISSED = " **missed**"


def describe_machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"load {os.getloadavg()[0]:.1f}; hookpack on Python {platform.python_version()}, "
        f"hooks on {hook_python().name}."
    )


def rows(subject: str, results: list[Result]) -> str:
    return "\n".join(_row(subject, *_cells(result)) for result in results)


def unmeasured_row(subject: str, error: Exception) -> str:
    reason = str(error).partition("\n")[0].rstrip(":")[:200]
    return _row(subject, f"**Not measured:** {reason}", *[""] * 5)


def meets_targets(results: list[Result]) -> bool:
    return all(_fast_enough(result) and _small_enough(result) for result in results)


def _fast_enough(result: Result) -> bool:
    ours, theirs = median(result.seconds), median(result.baseline_seconds)
    if (limit := result.case.adds_at_most_ms) is not None:
        return 1000 * (ours - theirs) <= limit
    return result.case.at_most is None or ours / theirs <= result.case.at_most


def _small_enough(result: Result) -> bool:
    limit = result.case.under_mb
    return limit is None or result.peak_mb is None or result.peak_mb < limit


def _cells(result: Result) -> list[str]:
    case = result.case
    ours, theirs = median(result.seconds), median(result.baseline_seconds)
    target = f"≤ {case.at_most}" if case.at_most else ""
    if case.adds_at_most_ms:
        target = f"≤ +{case.adds_at_most_ms} ms"
    peak = f"{result.peak_mb:.0f} MB" if result.peak_mb else ""
    return [
        case.label,
        _time(ours),
        f"{result.baseline.label}: {_time(theirs)}",
        f"{ours / theirs:.2f}",
        target + ("" if _fast_enough(result) else _MISSED),
        peak + ("" if _small_enough(result) else _MISSED),
    ]


def _time(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
