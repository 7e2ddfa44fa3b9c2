"""Keep one private script in step with the directory, and have every Bash call read it.

Each call starts from the client's own environment, so replacing the script undoes the last one.
The script holds no secret: see `replay` and `in_memory`.
"""

from __future__ import annotations

import os
import time

from env_reload import in_memory, sources
from hookpack.runtime._locks import locked
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.reply import Reply
from hookpack.runtime.state import file_name, read_record, state_path, write_record
from hookpack.runtime.text import printable, shell_word

_FORMAT = 2
_FORMAT_WITH_SECRETS = 1
_IDLE_SECONDS = 24 * 3600
_MAX_BYTES = 4 << 20


class Script:
    """The session's script. Hooks overlap, so only the one that started last may write it."""

    def __init__(self, event: Event) -> None:
        self.path = os.path.join(event.session_dir(), "env.sh")
        self.ticket = os.urandom(8)
        with locked(self.path + ".lock"):
            with open(self.path + ".turn", "wb") as turn:
                turn.write(self.ticket)
            saved = read_record(self.path + ".json", _FORMAT)
        self.found: list[str] = saved.get("found", [])
        self.stamps: dict[str, str] = saved.get("stamps", {})

    def replace(self, text: str, found: list[str], stamps: dict[str, str], whole: str = "") -> bool:
        """`whole` does the same as `text`, and quicker, since it has the secrets in it."""
        with locked(self.path + ".lock"):
            if read_start(self.path + ".turn", len(self.ticket)) != self.ticket:
                return False
            if copy := in_memory.keep(self.path, _encoded(whole if whole != text else "")):
                text = f"if [ -O {copy} ]; then . {copy}; else\n{text}fi\n"
            write_atomically(self.path, _encoded(text), 0o600, durable=False)
            write_record(self.path + ".json", _FORMAT, {"found": found, "stamps": stamps})
        self.found, self.stamps = found, stamps
        return True

    def link_from(self, env_file: str) -> None:
        # The client joins the files of all three events; the script is read once.
        path = shell_word(self.path.replace(os.sep, "/"))
        line = f'[ -n "${{_env_reload-}}" ] || [ ! -r {path} ] || {{ _env_reload=1; . {path}; }}\n'
        if _encoded(line) not in read_start(env_file, _MAX_BYTES):
            with open(env_file, "ab") as file:
                file.write(_encoded("\n" + line))


def reload(event: Event) -> Reply | None:
    env_file = os.getenv("CLAUDE_ENV_FILE")
    if not env_file:
        return None
    if event.name == "SessionStart":
        _purge_old_scripts(event.pack.name)
    cwd = os.path.realpath(event.data.get("new_cwd") or event.cwd)
    script = Script(event)
    script.link_from(env_file)
    found, wanted = sources.find(cwd, os.path.realpath(event.pack.project))
    moved = found != script.found
    edited = any(_stamp(path) != stamp for path, stamp in script.stamps.items())
    notes = []
    if moved or edited or (found and event.name == "SessionStart"):
        if moved and script.found:
            script.replace("", [], {})  # However long the tools take, the old values go now.
        text, whole, stamps = "", "", {path: _stamp(path) for path in found}
        if found:
            from env_reload.tools import Loader

            loader = Loader(cwd, os.path.realpath(event.pack.project), script.path)
            loader.load(found)
            text, whole = "".join(loader.script), "".join(loader.whole_script)
            stamps = {**{path: _stamp(path) for path in loader.watched}, **stamps}
            notes = [note for note in loader.notes if event.first_time(note)]
        if not script.replace(text, found, stamps, whole):
            return None
    watched = list(dict.fromkeys([*wanted, *script.stamps]))
    return Reply(message=printable("\n".join(notes)), fields={"watchPaths": watched})


def when_untrusted(event: Event) -> None:
    Script(event).replace("", [], {})


def forget(event: Event) -> None:
    folder = state_path("sessions", file_name(event.session_id), event.pack.name)
    in_memory.discard(os.path.join(folder, "env.sh"))
    _delete_script(folder)


def _purge_old_scripts(pack: str) -> None:
    """0.1.0 left its scripts behind, with every value. A recent one may still be in use."""
    sessions = state_path("sessions")
    for session in os.listdir(sessions) if os.path.isdir(sessions) else ():
        folder = os.path.join(sessions, session, pack)
        record = os.path.join(folder, "env.sh.json")
        try:
            is_idle = time.time() - os.stat(folder + "/env.sh.turn").st_mtime > _IDLE_SECONDS
            if is_idle and read_record(record, _FORMAT_WITH_SECRETS):
                _delete_script(folder)
        except OSError:
            continue  # It has no script, or another session is deleting it.


def _delete_script(folder: str) -> None:
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.startswith("env.sh"):
            os.unlink(os.path.join(folder, name))


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _stamp(path: str) -> str:
    try:
        info = os.stat(path)
    except OSError:
        return ""
    return f"{info.st_mtime_ns} {info.st_size} {info.st_ino}"


HOOKS = {"SessionStart": reload, "CwdChanged": reload, "FileChanged": reload, "SessionEnd": forget}
