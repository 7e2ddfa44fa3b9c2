"""Run the benchmarks and print Markdown. Exits 1 if a target is missed or cannot be measured."""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile

from benchmarks import subjects
from benchmarks.cases import OFFLINE_VARIABLE, Unavailable
from benchmarks.measure import measure
from benchmarks.report import describe_machine, meets_targets, table
from tests.support.network import why_no_namespace, without_network
from tests.support.sandbox import Sandbox

NAMES = [module.name.replace("_", "-") for module in pkgutil.iter_modules(subjects.__path__)]


def leave_the_network() -> None:
    """Start again in a namespace with only loopback, so that no timed command pays for that."""
    if OFFLINE_VARIABLE not in os.environ and why_no_namespace() is None:
        argv = without_network([sys.executable, *sys.orig_argv[1:]])
        os.execvpe(argv[0], argv, {**os.environ, OFFLINE_VARIABLE: "1"})


def run_subject(name: str, rounds: int | None) -> bool:
    subject = importlib.import_module(f"{subjects.__name__}.{name.replace('-', '_')}")
    print(f"\n### {name}\n\n{subject.__doc__}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            cases = list(subject.cases(lambda: Sandbox(tempfile.mkdtemp(dir=scratch))))
        except Unavailable as reason:
            print(f"Not measured: {reason}.")
            return False
        results = measure(cases, rounds or subject.ROUNDS)
    print(table(results))
    return meets_targets(results)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"one of {', '.join(NAMES)}")
    parser.add_argument("--rounds", type=int, help="timed runs of each case")
    args = parser.parse_args()
    if unknown := set(args.names) - set(NAMES):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(NAMES)}")
    if args.rounds is not None and args.rounds < 2:
        parser.error("--rounds must be at least 2")
    leave_the_network()
    print(describe_machine())
    verdicts = [run_subject(name, args.rounds) for name in args.names or NAMES]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
