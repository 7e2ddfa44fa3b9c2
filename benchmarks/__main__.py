"""Run the benchmarks and print Markdown. Exits 1 if a target is missed or cannot be measured."""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
import time
import traceback

from benchmarks import subjects
from benchmarks.cases import OFFLINE_VARIABLE, NewBox, Unavailable
from benchmarks.measure import measure
from benchmarks.report import HEADER, describe_machine, meets_targets, rows, unmeasured_row
from tests.support.network import why_no_namespace, without_network
from tests.support.sandbox import Sandbox

NAMES = [module.name.replace("_", "-") for module in pkgutil.iter_modules(subjects.__path__)]
SECONDS_A_CASE = 0.7


def leave_the_network() -> None:
    """Start again in a namespace with only loopback, so that no timed command pays for that."""
    if OFFLINE_VARIABLE not in os.environ and why_no_namespace() is None:
        argv = without_network([sys.executable, *sys.orig_argv[1:]])
        os.execvpe(argv[0], argv, {**os.environ, OFFLINE_VARIABLE: "1"})


def run_subject(name: str, new_box: NewBox, rounds: int | None) -> bool:
    try:
        subject = importlib.import_module(f"{subjects.__name__}.{name.replace('-', '_')}")
        cases = list(subject.cases(new_box))
        results = measure(cases, getattr(subject, "SECONDS", SECONDS_A_CASE * len(cases)), rounds)
    except Exception as error:
        if not isinstance(error, Unavailable):
            traceback.print_exc()
        print(unmeasured_row(name, error), flush=True)
        return False
    print(rows(name, results), flush=True)
    return meets_targets(results)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"one of {', '.join(NAMES)}")
    parser.add_argument("--rounds", type=int, help="timed runs of each case, with no time budget")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(NAMES)}")
    if args.rounds is not None and args.rounds < 1:
        parser.error("--rounds must be at least 1")
    leave_the_network()
    print(f"{describe_machine()}\n\n{HEADER}", flush=True)
    start = time.monotonic()
    # Nothing is deleted until the end: subjects share a large tree, and ext4 is slow to reuse
    # inodes that were just freed.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        verdicts = [
            run_subject(name, lambda: Sandbox(tempfile.mkdtemp(dir=scratch)), args.rounds)
            for name in args.names or NAMES
        ]
        print(f"\nMeasured in {time.monotonic() - start:.0f} s.", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
