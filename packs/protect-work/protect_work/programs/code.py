"""What one-liners, PowerShell and cmd delete and overwrite."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime._shell.programs.interpreters import inline_code, uses_in
from hookpack.runtime.shell.model import UNKNOWN, Call, Stream, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.watcher import Watcher

# The readers report a move as a delete and a write, and an append as a write.
_MOVING = ("move", "rename", "os.replace", ").replace(", "mv", "mi ", "ren ", "rni ")
_COPYING = ("copy", "cp", "compress-archive")
_APPENDING = ("append", "add-content", ">>", "'a'", '"a"', "'ab'", '"ab"', "'r+'", '"r+"')


def interpreter(call: Call, watcher: Watcher) -> None:
    if call.program.lower() == "cmd":
        language, text = "powershell", _as_powershell(call.argv[1:])
    elif found := inline_code(call):
        language, text = found[0], found[1].text
    else:
        return
    if any(sign in text for sign in (".execute", ".query(", ".drop", ".flush", ".objects.")):
        from protect_work.programs.queries import check_program

        check_program(text, call, watcher)
    uses, text = uses_in(language, text), text.lower()
    read = {name for use, name in uses if use == "read"}
    while uses:
        use, name = uses.pop(0)
        signs = _MOVING if use == "delete" else _COPYING if use.startswith("read") else ()
        if uses and uses[0][0] == "write" and any(sign in text for sign in signs):
            program = ["mv"] if use == "delete" else ["cp", "-r"]
            target = os.path.expanduser(uses.pop(0)[1])
            call.shell.run([*program, "--", *_paths(name, call), target], call)
        elif use == "shell":
            call.shell.run_text(name, call)
        elif use == "delete":
            for path in _paths(name, call):
                watcher.delete(path)
        elif use == "write":
            path = path_of(os.path.expanduser(name), call.cwd)
            if name in read:
                watcher.rewrite([path], Stream(), call.line)
            else:
                watcher.write(path, Stream(), any(sign in text for sign in _APPENDING), call.line)


def _paths(name: str, call: Call) -> list[str]:
    name = os.path.expanduser(name)
    if UNKNOWN in name or ("*" not in name and "?" not in name):
        return [path_of(name, call.cwd)]
    from protect_work.programs.names import expand

    return [path_of(match, call.cwd) for match in expand(name, call)]


def _as_powershell(words: list[Word]) -> str:
    """PowerShell knows cmd's commands by the same names."""
    at = next((at for at, word in enumerate(words) if not word.startswith("/")), len(words))
    quoted = [f'"{word}"' if " " in word and words[at + 1 :] else word for word in words[at:]]
    pieces = " ".join(quoted).replace("&&", ";").replace("&", ";").split("%")
    return "".join(f"${{env:{piece}}}" if at % 2 else piece for at, piece in enumerate(pieces))
