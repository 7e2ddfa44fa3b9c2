"""Run a program under a time limit, and leave none of its processes behind."""

from __future__ import annotations

import os
import sys

from hookpack.runtime._cpython import signals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import IO

_CHUNK = 1 << 16


class Result:
    def __init__(self, returncode: int, stdout: bytes, stderr: bytes, timed_out: bool) -> None:
        self.returncode = returncode
        self.stdout = stdout
        self.stderr = stderr
        self.timed_out = timed_out

    @property
    def ok(self) -> bool:
        return self.returncode == 0 and not self.timed_out


class _ExitOnTerm:
    """The client ends a hook with SIGTERM, which does not reach a child's own group."""

    def __enter__(self) -> None:
        self.previous = signals.signal(signals.SIGTERM, lambda *_: sys.exit(143))

    def __exit__(self, *_: object) -> None:
        signals.signal(signals.SIGTERM, self.previous)


def decode(output: bytes) -> str:
    """As `os.fsdecode`, which on Windows would raise at a message in the local code page."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def run(
    argv: Sequence[str],
    *,
    cwd: str,
    timeout: float,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
) -> Result:
    """Run with no terminal. `env` is the whole environment. OSError if it cannot start."""
    from subprocess import PIPE, Popen, TimeoutExpired

    argv = _located(argv, env)
    child = Popen(
        argv, cwd=cwd, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True
    )
    try:
        with _ExitOnTerm():
            stdout, stderr = child.communicate(stdin, timeout)
        return Result(child.returncode, stdout, stderr, False)
    except BaseException as error:
        _end_group(child.pid)
        if isinstance(error, TimeoutExpired):
            return Result(child.wait(), error.stdout or b"", error.stderr or b"", True)
        raise


def query(
    argv: Sequence[str],
    *,
    timeout: float,
    without: Sequence[str] = (),
    extra: Mapping[str, str] | None = None,
) -> Result:
    """A program's standard output, without the cost of importing `subprocess`.

    It runs in the current folder, with no input, and lacks the variables named in `without`.
    Those in `extra` are added.
    """
    if sys.platform == "win32":
        kept = {name: value for name, value in os.environ.items() if name not in without}
        return run(argv, cwd=".", timeout=timeout, env={**kept, **(extra or {})})
    import posix

    from hookpack.runtime import _spawn

    dropped = [name.encode() for name in without]
    env = {name: value for name, value in posix.environ.items() if name not in dropped}
    for name, value in (extra or {}).items():
        env[name.encode()] = value.encode("utf-8", "surrogateescape")
    return Result(*_spawn.spawn(argv, env, timeout, b""))


def run_quickly(
    argv: Sequence[str], *, cwd: str, timeout: float, stdin: bytes, env: Mapping[str, str]
) -> Result:
    """As `run`, without importing `subprocess`. A program that cannot start gives 126 or 127."""
    if sys.platform == "win32":
        return run(argv, cwd=cwd, timeout=timeout, stdin=stdin, env=env)
    from hookpack.runtime import _spawn

    with _ExitOnTerm():
        in_folder = ["/bin/sh", "-c", 'cd "$0" && exec "$@"', cwd, *argv]
        return Result(*_spawn.spawn(in_folder, env, timeout, stdin))


def run_merged(
    argv: Sequence[str],
    *,
    cwd: str,
    timeout: float,
    env: Mapping[str, str],
    keep: int,
    stdin: IO[bytes] | None = None,
) -> Result:
    """As `run`, for a program that may print without end or leave a daemon holding its pipe.

    `stdout` has the first and the last `keep` bytes of both streams, in the order written.
    """
    from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
    from threading import Thread

    argv = _located(argv, env)
    child = Popen(
        argv,
        cwd=cwd,
        env=env,
        stdin=stdin or DEVNULL,
        stdout=PIPE,
        stderr=STDOUT,
        start_new_session=True,
    )
    head, tail = bytearray(), bytearray()

    def collect() -> None:
        while child.stdout and (chunk := os.read(child.stdout.fileno(), _CHUNK)):
            (head if len(head) < keep else tail).extend(chunk)
            del tail[:-keep]

    collector = Thread(target=collect, daemon=True)
    timed_out = False
    try:
        with _ExitOnTerm():
            collector.start()
            child.wait(timeout)
    except BaseException as error:
        _end_group(child.pid)
        if not (timed_out := isinstance(error, TimeoutExpired)):
            raise
    collector.join(0.5)  # Time enough to drain the pipe; a daemon may never close it.
    return Result(child.wait(), bytes(head + tail), b"", timed_out)


def _located(argv: Sequence[str], env: Mapping[str, str] | None) -> Sequence[str]:
    if sys.platform == "win32":
        from hookpack.runtime import _windows

        return _windows.command(argv, env)
    return argv


def _end_group(pid: int) -> None:
    if sys.platform == "win32":
        import subprocess

        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        from hookpack.runtime import _spawn

        _spawn.end_group(pid)
