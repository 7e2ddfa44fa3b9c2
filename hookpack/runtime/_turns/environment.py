"""The environment of the agent's shell: the client's, with what hooks have exported to it."""

from __future__ import annotations

import os
import sys

from hookpack.runtime import process
from hookpack.runtime.fastjson import loads
from hookpack.runtime.paths import client_dir
from hookpack.runtime.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event

TIMEOUT_S = 30
# The client reads the hooks' files in this order.
_EVENTS = ("setup", "sessionstart", "cwdchanged", "filechanged")
_PRINT = "import json, os; print(json.dumps(dict(os.environ)))"


def shell_environment(event: Event) -> dict[str, str]:
    """The values pass through a pipe and are never stored. With no exports, nothing is started."""
    scripts = _scripts(event)
    if not scripts:
        return dict(os.environ)
    reads = "".join(f". {shell_word(path.replace(os.sep, '/'))}\n" for path in scripts)
    line = f'{{ {reads}}} >&2\nexec "$0" -I -S -c {shell_word(_PRINT)}'
    import shutil

    argv = ["bash" if shutil.which("bash") else "sh", "-c", line, sys.executable]
    try:
        values: dict[str, str] = loads(process.run(argv, cwd=event.cwd, timeout=TIMEOUT_S).stdout)
    except (OSError, ValueError):
        return dict(os.environ)  # The agent's shell does not get past these scripts either.
    return values


def _scripts(event: Event) -> list[str]:
    folder = os.path.join(client_dir(), "session-env", os.path.basename(event.session_id))
    names = os.listdir(folder) if os.path.isdir(folder) else []
    names.sort(key=lambda name: (len(name), name))  # Each ends in its hook's number.
    written = [f"{folder}/{name}" for kind in _EVENTS for name in names if name.startswith(kind)]
    scripts = [os.getenv("CLAUDE_ENV_FILE") or "", *written]
    return [path for path in scripts if os.path.isfile(path) and os.path.getsize(path)]
