"""Before a formatter runs, note which files are clean, so that the agent may undo its work."""

from __future__ import annotations

import os

from hookpack.runtime import _git, _status, paths, process
from hookpack.runtime._authorship import CLEAN, note
from protect_work.edits import note_command
from protect_work.signs import may_bring_back

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event

_MOST_CHANGED = 200


def before_formatter(event: Event) -> None:
    """Without the note, what the formatter changes merely counts as the user's."""
    marker = paths.find_upward(os.path.realpath(event.cwd), (".git",))
    if not marker or may_bring_back(event.tool_input["command"]):
        return
    top = os.path.dirname(marker)
    try:
        status = _git.query(top, "status", "--porcelain", "-z", "--no-renames", timeout=1)
    except OSError:
        return
    rows = _status.git_rows(process.decode(status.stdout))
    if not status.ok or len(rows) > _MOST_CHANGED:
        return
    changed = [os.path.normpath(os.path.join(top, name)) for _, name in rows]
    for path in changed:
        note_command(event, path, {})
    step = {"before": CLEAN, "except": changed, "command": event.data.get("tool_use_id", "")}
    note(event.session_id, top, step)
