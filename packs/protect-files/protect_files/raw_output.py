"""Mask the files in which the client gathers a command's output.

No hook may change the result of a call that fails. But the client reads that result from a file
once the shell has ended, so a trap in the shell can have the file masked first.
"""

from __future__ import annotations

import os
import sys

from hookpack.runtime.fastjson import dumps
from hookpack.runtime.files import read_start
from hookpack.runtime.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookpack.runtime.event import Event

_OUTPUT = 3  # The descriptor by which the trap passes on the shell's output.
_MAX_BYTES = 64 << 20
# It prints nothing and keeps the exit status. A command may set an EXIT trap of its own. zsh has a
# hook that such a trap leaves alone, and in bash a function puts ours before it. The function would
# change the other kinds of trap, so a command that names one goes without. The empty quotes keep
# the patterns from matching themselves.
_SCRIPT = """
_hookpack_mask() { [ "$1" = 0 ] || [ "${ZSH_SUBSHELL-0}" != 0 ] || LAUNCH || :; return "$1"; };
if [ -n "${ZSH_VERSION-}" ]; then
  zshexit() { ON_EXIT; };
else
  trap 'ON_EXIT' EX''IT;
  case ${BASH_EXECUTION_STRING-} in
    *RET''URN* | *' DE''BUG'[!A-Z_=]* | *' ER''R'[!A-Z_=]*) ;;
    *EX''IT*)
      trap() {
        builtin trap "$@" || return;
        {
          [ "${1-}" != -- ] || shift;
          case "$BASH_SUBSHELL ${*:2} " in 0*' EX''IT '*)
            [[ ${1-} == -?* ]] || builtin trap 'ON_EXIT; '"${1#-}" EX''IT;
          esac;
        } 2>/dev/null;
      };
  esac;
fi
"""
_ON_EXIT = f"{{ _hookpack_mask $? && :; }} {_OUTPUT}>&1 >/dev/null 2>&1"


def set_trap(event: Event) -> None:
    """The client runs what is in this file before each command."""
    if not (env_file := os.getenv("CLAUDE_ENV_FILE")) or sys.platform == "win32":
        return
    # In one line, since the shell's errors count its lines with the command's.
    line = " ".join(_SCRIPT.split()).replace("ON_EXIT", _ON_EXIT)
    script = os.fsencode(f"\n{line.replace('LAUNCH', _launch_command(event))}\n")
    if script not in read_start(env_file, _MAX_BYTES):
        with open(env_file, "ab") as file:
            file.write(script)


def _launch_command(event: Event) -> str:
    """It works whatever the command did to the shell."""
    payload = {
        "hook_event_name": "PostToolUseFailure",
        "session_id": event.session_id,
        "tool_name": "Bash",
        "from_trap": True,
    }
    launcher = [
        "/usr/bin/env",
        f"HOME={os.getenv('HOME', '')}",
        f"CLAUDE_PROJECT_DIR={event.pack.project}",
        *("/bin/sh", "-c", 'cd "$0" && export OLDPWD && . ./run.sh', event.pack.root),
        *_launcher_words(event),
    ]
    return f"\\printf %s {shell_word(dumps(payload))} | {' '.join(map(shell_word, launcher))}"


def _launcher_words(event: Event) -> list[str]:
    if os.access(os.path.join(event.pack.root, "SHA256SUMS"), os.F_OK):
        return []  # A native plugin has one pack, and no scope.
    scope = [] if event.pack.scope == "project" else [f"--{event.pack.scope}"]
    return [*scope, event.pack.name]


def shell_output() -> str:
    """The client's file behind the trap's descriptor. Nothing if it leads anywhere else."""
    if sys.platform == "darwin":
        import fcntl

        path = os.fsdecode(fcntl.fcntl(_OUTPUT, fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    else:
        path = os.readlink(f"/proc/self/fd/{_OUTPUT}")
    is_clients = path.endswith(".output") and os.path.dirname(path).endswith("/tasks")
    return path if is_clients else ""


def mask_file(path: str, mask: Callable[[str], str]) -> None:
    """In place, since the client and the command's children may have it open."""
    data = read_start(path, _MAX_BYTES)
    text = data.decode("utf-8", "surrogateescape")
    if len(data) == _MAX_BYTES or (masked := mask(text)) == text:
        return
    with open(path, "r+b") as file:
        file.seek(len(data))
        whole = masked.encode("utf-8", "surrogateescape") + file.read()
        file.seek(0)
        file.write(whole)
        file.truncate()
