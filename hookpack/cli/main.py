"""The entry point. It loads click only when there is something to parse or to say."""

import gc
import io
import sys

# Each is `command` in the module of that name, imported only when it is used.
COMMANDS = (
    "install",
    "upgrade",
    "uninstall",
    "search",
    "list",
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
            stream.reconfigure(errors="backslashreplace")
    # A command is short and mostly imports, so looking for cycles, above all at exit, is waste.
    gc.set_threshold(100_000)
    try:
        status = _run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    if sys.argv[1:2] == ["claude"]:
        from hookpack.cli.client import start_unless_review_is_due

        if (status := start_unless_review_is_due(sys.argv[2:])) is not None:
            return status
    from hookpack.cli.group import run

    return run()
