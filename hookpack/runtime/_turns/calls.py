"""A session's journal of the calls that may have written: edited files, and when commands ran.

It tells this session's changes from those of other sessions and of the user. It holds no command.
"""

from __future__ import annotations

import os
import time

from hookpack.runtime import state
from hookpack.runtime.errors import NamingFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event

# Beside the packs' own folders in a session, under a name that no pack can have.
FOLDER = "_turns"
EDIT, COMMAND, BACKGROUND, NAMED = "edit", "command", "background", "named"
_WRITES = (">", "<<", "sed -i", "perl -", "tee ", "mv ", "cp ", "patch ")
_MAX_NAMED = 50
_READERS = (
    "cat", "cd", "diff", "echo", "grep", "head", "ls", "pwd", "rg", "sleep", "tail", "wc", "which",
)  # fmt: skip
_READING_VERBS = (
    ["git", "status"], ["git", "log"], ["git", "diff"], ["git", "show"], ["git", "blame"],
)  # fmt: skip
_noted: object = None


def journal_path(session_id: str) -> str:
    return state.state_path("sessions", state.file_name(session_id), FOLDER, "calls")


def note(event: Event) -> None:
    """The hook for PostToolUse and PostToolUseFailure. One append, however many packs call it."""
    global _noted
    if _noted == event.data:
        return
    _noted = event.data
    kind, path = _effect(event)
    if not kind:
        return
    end = time.time()
    took = event.data.get("duration_ms")
    start = end - took / 1000 if isinstance(took, (int, float)) else 0
    agent = state.file_name(event.data.get("agent_id") or "main")
    effects = [(kind, path), *((NAMED, file) for file in _files_named(event))]
    rows = "".join(f"{kind} {start} {end} {agent} {path}\0" for kind, path in effects)
    journal = journal_path(event.session_id)
    if not os.access(journal, os.F_OK):
        state.session_dir(event.session_id, FOLDER)
    with NamingFile(journal), open(journal, "ab", 0) as file:
        file.write(rows.encode("utf-8", "surrogatepass"))


def _effect(event: Event) -> tuple[str, str]:
    name = event.tool_input.get("file_path") or event.tool_input.get("notebook_path")
    if isinstance(name, str) and not event.tool_name.startswith("mcp__"):
        return (EDIT, event.path(name)) if event.name == "PostToolUse" else ("", "")
    command = str(event.tool_input.get("command") or "")
    if command and only_reads(command):
        return "", ""
    response = event.data.get("tool_response")
    goes_on = (
        event.tool_name == "Monitor"
        or event.tool_input.get("run_in_background")
        or (isinstance(response, dict) and response.get("backgroundTaskId"))
        or "& " in _plain(command).replace("\n", " ").replace(")", " ") + " "
    )
    return BACKGROUND if goes_on else COMMAND, ""


def _files_named(event: Event) -> list[str]:
    """By a command that looks as if it writes them. They settle it when two commands overlap."""
    command = _plain(str(event.tool_input.get("command") or ""))
    if not any(sign in command for sign in _WRITES):
        return []
    words = command[:10_000].translate(str.maketrans("'\"();,>", " " * 7)).split()
    names = [word for word in dict.fromkeys(words) if "." in word and "\0" not in word]
    return list(filter(os.path.isfile, map(event.path, names[:_MAX_NAMED])))


def _plain(command: str) -> str:
    return command.replace("2>&1", "").replace("2>/dev/null", "").replace("&&", ";")


def only_reads(command: str) -> bool:
    """True only where it is plain to see. The shell's parser costs too much for every call."""
    command = _plain(command)
    if any(sign in command for sign in (">", "(", "`", "&", "--output", "--pre")):
        return False
    parts = [part.split() for part in command.replace("|", ";").replace("\n", ";").split(";")]
    return all(words[0] in _READERS or words[:2] in _READING_VERBS for words in parts if words)
