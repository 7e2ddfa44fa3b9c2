"""Time cases from process start to exit, interleaved so that a busy moment hits all alike."""

import contextlib
import os
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.cases import Case, Failed

WARM_UP_RUNS = 2
FEWEST_RUNS = 3


@dataclass
class Result:
    case: Case
    seconds: list[float]
    baseline: Case
    baseline_seconds: list[float]
    peak_mb: float | None


def measure(cases: list[Case], budget: float, rounds: int | None = None) -> list[Result]:
    """Share `budget` seconds equally among the cases, or else run each `rounds` times."""
    baselines = {case: case.versus or cases[0] for case in cases[1:]}
    ours = [case for case in baselines if case not in baselines.values()]
    for case in cases * WARM_UP_RUNS:
        if not case.slow:
            run_once(case)
    peaks = {case: _peak_mb(case) for case in ours}
    seconds: dict[Case, list[float]] = {case: [] for case in cases}
    spent = dict.fromkeys(cases, 0.0)

    def is_due(case: Case) -> bool:
        runs = len(seconds[case])
        if rounds:
            return runs < rounds
        return runs < (2 if case.slow else FEWEST_RUNS) or spent[case] < budget / len(cases)

    while due := list(filter(is_due, cases)):
        case = min(due, key=lambda each: len(seconds[each]) if rounds else spent[each])
        start = time.perf_counter()
        seconds[case].append(case.scale * run_once(case))
        spent[case] += time.perf_counter() - start
    return [
        Result(case, seconds[case], baselines[case], seconds[baselines[case]], peaks[case])
        for case in ours
    ]


def run_once(case: Case, wrapper: Sequence[str] = ()) -> float:
    argv = [*wrapper, *case.argv]
    case.prepare()
    stdin, output = case.box.root / "stdin", case.box.root / "output"
    stdin.write_bytes(case.stdin)
    env = case.box.hook_environment()
    with stdin.open("rb") as source, output.open("wb") as sink, contextlib.chdir(case.box.project):
        streams = [
            (os.POSIX_SPAWN_DUP2, file.fileno(), number)
            for number, file in enumerate([source, sink, sink])
        ]
        # Not subprocess: its own cost would be added to both sides and flatter every ratio.
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(argv[0], argv, env, file_actions=streams), 0)
        seconds = time.perf_counter() - start
    text = output.read_text("utf-8", "replace")
    if code := os.waitstatus_to_exitcode(status):
        raise Failed(f"{case.label} exited {code}:\n{text}")
    if not case.worked(text):
        raise Failed(f"{case.label} did not do its work:\n{text}")
    return seconds + (run_once(case.then) if case.then else 0)


def _peak_mb(case: Case) -> float | None:
    """Through GNU time, because a child of this process would inherit its high-water mark."""
    gnu_time = shutil.which("time" if os.uname().sysname == "Linux" else "gtime")
    if gnu_time is None:
        return None
    figure = case.box.root / "peak"
    run_once(case, [gnu_time, "--format=%M", f"--output={figure}"])
    return int(figure.read_text()) * 1024 / 1e6
