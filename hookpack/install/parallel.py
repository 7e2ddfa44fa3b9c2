"""Sharing independent jobs among processes. Writing small files is mostly waiting."""

import json
import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

from hookpack.errors import HookpackError

_T = TypeVar("_T")
_WORKERS = 6
_JOBS_WORTH_A_WORKER = 4
_CUT_OFF = "The process that was writing here was stopped. Run the same command again."


def attempt_each(job: Callable[[_T], object], items: Sequence[_T], *, together: bool) -> list[str]:
    """For each item, why its job failed, or "" if it did not."""
    count = min(_WORKERS, len(items) // _JOBS_WORTH_A_WORKER)
    # Elsewhere, or beside a thread, a forked process may hang.
    if not together or count < 2 or sys.platform != "linux" or threading.active_count() > 1:
        return [_attempt(job, item) for item in items]
    parent, workers = os.getpid(), []
    for number in range(count):
        reader, writer = os.pipe()
        if (pid := os.fork()) == 0:
            os.close(reader)
            _work(job, items[number::count], writer, parent)
        os.close(writer)
        workers.append((pid, reader))
    results = [_CUT_OFF] * len(items)
    for number, (pid, reader) in enumerate(workers):
        with open(reader, "rb") as pipe:
            for position, line in enumerate(pipe):
                results[number + position * count] = json.loads(line)
        os.waitpid(pid, 0)
    return results


def _work(job: Callable[[_T], object], items: Sequence[_T], writer: int, parent: int) -> NoReturn:
    try:
        for item in items:
            if os.getppid() != parent:
                break
            try:
                result = _attempt(job, item)
            except Exception as error:
                result = f"This is a bug in hookpack: {error!r}."
            os.write(writer, json.dumps(result).encode() + b"\n")
    finally:
        os._exit(0)


def _attempt(job: Callable[[_T], object], item: _T) -> str:
    try:
        job(item)
    except (HookpackError, OSError) as error:
        return str(error)
    return ""
