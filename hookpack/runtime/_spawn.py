"""Run a program on POSIX without `subprocess`, which takes longer to import than git to answer."""

from __future__ import annotations

import os
import select
import sys
import time

from hookpack.runtime._cpython import signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from io import FileIO

assert sys.platform != "win32"
_CHUNK = 1 << 16


def spawn(
    argv: Sequence[str],
    env: Mapping[str, str] | Mapping[bytes, bytes],
    timeout: float,
    stdin: bytes,
) -> tuple[int, bytes, bytes, bool]:
    """Its status, its two outputs, and whether it ran out of time. OSError if it cannot start."""
    (their_in, feed), (out, their_out), (err, their_err) = os.pipe(), os.pipe(), os.pipe()
    theirs = (their_in, their_out, their_err)
    streams = [(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)]
    said = {out: bytearray(), err: bytearray()}
    with open(feed, "wb", 0) as feeder, open(out, "rb", 0), open(err, "rb", 0):
        try:
            pid = os.posix_spawnp(
                argv[0],
                list(argv),
                env,
                file_actions=streams,
                setpgroup=0,
                setsigdef=[signals.SIGPIPE],
            )
        finally:
            for end in theirs:
                os.close(end)
        has_ended = False
        try:
            has_ended = _exchange(feeder, stdin, said, time.monotonic() + timeout)
        finally:
            if not has_ended:
                end_group(pid)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return status, bytes(said[out]), bytes(said[err]), not has_ended


def end_group(pid: int) -> None:
    try:
        os.killpg(pid, signals.SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass  # Already gone.


def _exchange(feeder: FileIO, stdin: bytes, said: dict[int, bytearray], deadline: float) -> bool:
    """Whether the program closed its output in time."""
    reading, writing, unsent = list(said), [feeder], memoryview(stdin)
    os.set_blocking(feeder.fileno(), False)
    while reading and (left := deadline - time.monotonic()) > 0:
        readable, writable, _ = select.select(reading, writing, [], left)
        if writable:
            try:
                unsent = unsent[feeder.write(unsent[:_CHUNK]) or 0 :]
            except BrokenPipeError:
                unsent = unsent[:0]
            if not unsent:
                writing.pop().close()
        for end in readable:
            said[end] += (chunk := os.read(end, _CHUNK))
            if not chunk:
                reading.remove(end)
    return not reading
