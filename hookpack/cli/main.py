"""The entry point. It loads click only when there is something to parse or to say."""

import atexit
import gc
import io
import os
import sys

# Each is `command` in the module of that name, imported only when it is used.
COMMANDS = (
    "install",
    "upgrade",
    "uninstall",
    "search",
    "list",
    "log",
    "diff",
    "show",
    "config",
    "verify",
    "doctor",
    "audit",
    "run",
    "trust",
    "claude",
    "shell-init",
    "new",
    "test",
    "keygen",
    "build",
    "publish",
    "index",
)
INTERRUPTED = 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a pipe, Git Bash's terminal among them, would get a code page and CRLF.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    if sys.platform == "win32" and sys.argv[1:2] != ["claude"]:
        # Or a repository's own `ssh-keygen.exe` would come before the one on PATH.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # A command is short and mostly imports, so looking for cycles is waste.
    gc.set_threshold(100_000)
    finished: list[int] = []
    atexit.register(_skip_teardown, finished)  # Registered first, so it runs last.
    try:
        status = _run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    finished.append(status)
    sys.exit(status)


def _skip_teardown(finished: list[int]) -> None:
    """Leave without freeing every module and object, one by one."""
    if not finished:
        return
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    except (OSError, ValueError):
        return  # The interpreter's own exit reports it.
    os._exit(finished[0])


def _run() -> int:
    if sys.argv[1:2] == ["claude"]:
        from hookpack.consent.gate import start_unless_review_is_due

        if (status := start_unless_review_is_due(sys.argv[2:])) is not None:
            return status
    from hookpack.cli.failures import reporting
    from hookpack.cli.shortcuts import run

    return reporting(run)
