"""`python -m tests.fuzz SECONDS [TARGET]...` prints the shortest input for each fault it meets."""

import os
import random
import signal
import sys
import tempfile
import time
import traceback

from tests.fuzz.targets import TARGETS
from tests.support.environment import ROOT
from tests.support.sandbox import Sandbox
from tests.support.shop import CASES, build_shop

CPU_SECONDS_PER_INPUT = 1


class TooSlow(BaseException):
    """Not an Exception, so that the code under test cannot take it for a fault of its own."""


def too_slow(*_):
    raise TooSlow


def fuzz(name, seconds, box):
    source, shortest, count = random.Random(), {}, 0
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        rounds = TARGETS[name](source, box)
        given = next(rounds)
        try:
            while time.monotonic() < end:
                count += 1
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_PER_INPUT)
                given = next(rounds)
        except (Exception, TooSlow) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
            if fault not in shortest or len(ascii(given)) < len(shortest[fault]):
                shortest[fault] = ascii(given)
                print(f"{name}: {fault}: {shortest[fault]}", flush=True)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {count} inputs, {len(shortest)} faults", flush=True)
    return len(shortest)


def main(seconds, *names):
    sys.path.append(str(ROOT / "packs/protect-files"))
    signal.signal(signal.SIGPROF, too_slow)
    with tempfile.TemporaryDirectory() as folder:
        build_shop(box := Sandbox(folder))
        os.environ.update(box.env)

        def stay_inside(event, args):
            lists = event == "os.scandir" and isinstance(args[0], str)
            if lists and not os.path.realpath(args[0]).startswith((str(box.root), str(CASES))):
                raise PermissionError(args[0])

        sys.addaudithook(stay_inside)  # A mutated `grep -r /` must not walk this machine.
        return sum(fuzz(name, float(seconds), box) for name in names or TARGETS) > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
