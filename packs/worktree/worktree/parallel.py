"""Spread many small file operations over the processors."""

from __future__ import annotations

import os
import signal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

_MOST_WORKERS = 4


def in_parts(work: Callable[[int, int], None]) -> None:
    """Call `work(number, count)` for each part. It must leave its results on the disk.

    Threads would spend their gain on handing over the interpreter's lock at each system call.
    A failure in another process is raised here as an OSError.
    """
    count = min(os.cpu_count() or 1, _MOST_WORKERS)
    if sys.platform == "win32":  # It cannot fork, and there each call is slow enough for threads.
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(count) as pool:
            list(pool.map(work, range(count), [count] * count))
        return
    reader, writer = os.pipe()
    children = []
    with open(reader, "rb") as failures:
        try:
            with open(writer, "wb"):
                for number in range(1, count):
                    children.append(os.fork() or _work_and_exit(work, number, count, writer))
            work(0, count)
            failure = failures.read().decode("utf-8", "replace")
        except BaseException:
            for child in children:
                os.kill(child, signal.SIGKILL)
            raise
        finally:
            statuses = [os.waitpid(child, 0)[1] for child in children]
    if any(statuses):
        raise OSError(failure.partition("\n")[0] or "a process that copied files was killed")


def _work_and_exit(
    work: Callable[[int, int], None], number: int, count: int, pipe: int
) -> NoReturn:
    try:
        work(number, count)
        os._exit(0)
    except Exception as error:
        os.write(pipe, f"{error}\n".encode("utf-8", "replace"))
    finally:
        os._exit(1)
