"""`process.run` without `subprocess`, which takes longer to import than ruff takes to run."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` loads `enum`
import os
import select
import sys
import time

from hookpack.runtime import process

_CHUNK = 1 << 16


def run(
    argv: list[str], folder: str, timeout: float, stdin: bytes, env: dict[str, str]
) -> process.Result:
    """A program that cannot start gives the shell's status, 126 or 127."""
    if sys.platform == "win32":
        return process.run(argv, cwd=folder, timeout=timeout, stdin=stdin, env=env)
    (their_in, feed), (out, their_out), (err, their_err) = os.pipe(), os.pipe(), os.pipe()
    theirs = (their_in, their_out, their_err)
    pid = os.posix_spawn(
        "/bin/sh",
        ["sh", "-c", 'cd "$0" && exec "$@"', folder, *argv],
        env,
        file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(theirs)],
        setpgroup=0,
        setsigdef=[_signal.SIGPIPE],
    )
    for end in theirs:
        os.close(end)
    # The client ends a hook with SIGTERM, which does not reach the linter's own group.
    previous = _signal.signal(_signal.SIGTERM, lambda *_: sys.exit(143))
    said = {out: bytearray(), err: bytearray()}
    has_ended = False
    try:
        has_ended = _exchange(feed, stdin, said, time.monotonic() + timeout)
    finally:
        _signal.signal(_signal.SIGTERM, previous)
        if not has_ended:
            process._end_group(pid)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    return process.Result(status, bytes(said[out]), bytes(said[err]), not has_ended)


def _exchange(feed: int, stdin: bytes, said: dict[int, bytearray], deadline: float) -> bool:
    """Whether the program closed its output in time. Every pipe is closed afterwards."""
    reading, writing, unsent = list(said), [feed], memoryview(stdin)
    os.set_blocking(feed, False)
    while reading and (left := deadline - time.monotonic()) > 0:
        readable, writable, _ = select.select(reading, writing, [], left)
        if writable:
            try:
                unsent = unsent[os.write(feed, unsent[:_CHUNK]) :]
            except BrokenPipeError:
                unsent = unsent[:0]
            if not unsent:
                os.close(writing.pop())
        for end in readable:
            said[end] += (chunk := os.read(end, _CHUNK))
            if not chunk:
                reading.remove(end)
                os.close(end)
    for end in reading + writing:
        os.close(end)
    return not reading
