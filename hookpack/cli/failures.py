"""The one place where a failure becomes a sentence and an exit status."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from hookpack import __version__
from hookpack.cli.ui import output
from hookpack.errors import HookpackError
from hookpack.runtime.state import state_dir

_BUG = 3


def reporting(command: Callable[[], int]) -> int:
    try:
        return command()
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (HookpackError, OSError) as error:
        output.failure(error)
        return 1
    except Exception as error:
        output.failure(f"This is a bug in hookpack: {error!r}. {_keep_traceback()}")
        return _BUG


def _keep_traceback() -> str:
    import traceback

    report = f"hookpack {__version__}, Python {sys.version}\n{traceback.format_exc()}"
    try:
        log = Path(state_dir(), "crash.log")
        log.write_text(report, encoding="utf-8", errors="backslashreplace")
    except OSError:
        return report
    return f"Please report it with {log}."
