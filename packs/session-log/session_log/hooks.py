"""Write a line when a session ends, and one for each compaction."""

from __future__ import annotations

import os
import time

from hookpack.runtime import _transcript
from hookpack.runtime.event import Event
from hookpack.runtime.fastjson import dumps
from hookpack.runtime.files import read_start
from session_log.log import FORMAT, Log

# Of the 1.5 s that SessionEnd allows. The rest is for starting, adding up and writing.
_READING_S = 1.15


def session_ended(event: Event) -> None:
    from session_log.tally import measure

    deadline = time.monotonic() + _READING_S
    log = Log(event.pack, "sessions")
    record = {
        "session": event.session_id,
        "project": event.pack.project,
        "transcript": event.path(event.data.get("transcript_path") or ""),
        "reason": event.data.get("reason") or "other",
        # A resumed session keeps its id and transcript, so its new line replaces the old one.
        "ends": [*log.find(event.session_id).get("ends", []), _now()],
    }
    log.add(measure(record, deadline), replace=True)


def before_compaction(event: Event) -> None:
    """Keep what PostCompact is not told."""
    note = {"format": FORMAT, "instructions": _masked(event, "custom_instructions")}
    with open(_note_path(event), "wb") as file:
        file.write(dumps(note).encode())


def after_compaction(event: Event) -> None:
    note = read_start(_note_path(event), 1 << 20)
    record = {
        "session": event.session_id,
        "project": event.pack.project,
        "time": _now(),
        "agent": event.data.get("agent_id"),
        "trigger": event.data.get("trigger"),
        "instructions": _transcript.parse(note).get("instructions") if note else None,
        "summary": _masked(event, "compact_summary") or "",
    }
    Log(event.pack, "compactions").add(record)


def _masked(event: Event, field: str) -> str | None:
    from hookpack.runtime._masking.outgoing import masked

    text: str | None = event.data.get(field)
    return text and masked([text], event.pack.project, pasted=True)[0]


def _note_path(event: Event) -> str:
    # Subagents share the session's id, and take no instructions.
    return os.path.join(event.session_dir(), "agent" if event.data.get("agent_id") else "main")


def _now() -> str:
    """In the transcript's form, so that times compare as text."""
    now = time.time()
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(now)) + f".{int(now % 1 * 1000):03}Z"


HOOKS = {
    "SessionEnd": session_ended,
    "PreCompact": before_compaction,
    "PostCompact": after_compaction,
}
