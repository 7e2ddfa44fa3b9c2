"""Before a formatter runs, note which files are clean, so that the agent may undo its work."""

from __future__ import annotations

import os

from hookpack.runtime import _git, _status, paths, process
from hookpack.runtime._authorship import CLEAN, note
from protect_work.edits import note_command
from protect_work.signs import FORMATTING, may_bring_back

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event

_MOST_CHANGED = 200
_STATUS = "--literal-pathspecs status --porcelain -z --no-renames --"


def before_formatter(event: Event) -> None:
    """Without the note, what the formatter changes merely counts as the user's."""
    marker = paths.find_upward(os.path.realpath(event.cwd), (".git",))
    if not marker or may_bring_back(event.tool_input["command"]):
        return
    top = os.path.dirname(marker)
    named = _named_files(event)
    try:
        status = _git.query(top, *_STATUS.split(), *named, timeout=1)
    except OSError:
        return
    rows = _status.git_rows(process.decode(status.stdout))
    if not status.ok or len(rows) > _MOST_CHANGED:
        return
    changed = [os.path.normpath(os.path.join(top, name)) for _, name in rows]
    for path in changed:
        note_command(event, path, {})
    step = {"before": CLEAN, "only": named or [top], "except": changed}
    note(event.session_id, top, {**step, "command": event.data.get("tool_use_id", "")})


def _named_files(event: Event) -> list[str]:
    """Those that the formatter is given. None if it may change others too."""
    words = event.tool_input["command"].partition("|")[0].split()
    start = next((at for at, word in enumerate(words) if word in FORMATTING), len(words))
    names = [word for word in words[start + 1 :] if word[0] != "-" and ">" not in word]
    files = [event.path(name) for name in names]
    return [os.path.realpath(file) for file in files] if all(map(os.path.isfile, files)) else []
