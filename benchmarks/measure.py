"""Time cases from process start to exit, interleaved so that a busy moment hits all alike."""

import contextlib
import os
import random
import shutil
import time
from dataclasses import dataclass

from benchmarks.cases import Case

WARM_UP_ROUNDS = 3


@dataclass
class Result:
    case: Case
    seconds: list[float]
    peak_kib: int | None


def measure(cases: list[Case], rounds: int) -> list[Result]:
    for case in cases * WARM_UP_ROUNDS:
        _run(case, case.argv)
    results = [Result(case, [], _peak_kib(case)) for case in cases]
    order = random.Random(0)
    for _ in range(rounds):
        for result in order.sample(results, len(results)):
            result.seconds.append(result.case.scale * _run(result.case, result.case.argv))
    return results


def _run(case: Case, argv: list[str]) -> float:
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
        raise SystemExit(f"{case.label} exited {code}:\n{text}")
    if not case.worked(text):
        raise SystemExit(f"{case.label} did not do its work:\n{text}")
    return seconds


def _peak_kib(case: Case) -> int | None:
    """Through GNU time, because a child of this process would inherit its high-water mark."""
    gnu_time = shutil.which("time" if os.uname().sysname == "Linux" else "gtime")
    if gnu_time is None:
        return None
    figure = case.box.root / "peak"
    _run(case, [gnu_time, "--format=%M", f"--output={figure}", *case.argv])
    return int(figure.read_text())
