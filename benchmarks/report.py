"""Results as Markdown. The first result is the baseline."""

import os
import platform
from statistics import median, quantiles

from benchmarks.measure import Result
from tests.support.environment import hook_python


def describe_machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"load {os.getloadavg()[0]:.1f}; hookpack on Python {platform.python_version()}, "
        f"hooks on {hook_python().name}."
    )


def table(results: list[Result]) -> str:
    header = "| Case | Median | Middle half | Ratio | Target | Peak memory |"
    rule = "|---|--:|--:|--:|---|--:|"
    return "\n".join([header, rule, *(_row(result, results[0]) for result in results)])


def meets_targets(results: list[Result]) -> bool:
    return all(_meets_target(result, results[0]) for result in results)


def _ratio(result: Result, baseline: Result) -> float:
    return median(result.seconds) / median(baseline.seconds)


def _meets_target(result: Result, baseline: Result) -> bool:
    if (limit := result.case.adds_at_most_ms) is not None:
        return 1000 * (median(result.seconds) - median(baseline.seconds)) <= limit
    return result.case.at_most is None or _ratio(result, baseline) <= result.case.at_most


def _row(result: Result, baseline: Result) -> str:
    low, middle, high = (1000 * seconds for seconds in quantiles(result.seconds))
    verdict = "met" if _meets_target(result, baseline) else "**missed**"
    added = result.case.adds_at_most_ms
    target = f"{added} ms more" if added else result.case.at_most
    cells = [
        result.case.label.replace("|", r"\|"),
        f"{middle:.1f} ms",
        f"{low:.1f} to {high:.1f}",
        f"{_ratio(result, baseline):.2f}",
        f"at most {target}: {verdict}" if target else "",
        f"{result.peak_kib / 1024:.1f} MiB" if result.peak_kib else "",
    ]
    return f"| {' | '.join(cells)} |"
