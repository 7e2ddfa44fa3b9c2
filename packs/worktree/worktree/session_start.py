"""At a session start: say where work went, and clear what subagents left or has expired."""

from __future__ import annotations

import os
import sys

from hookpack.runtime.paths import relative
from hookpack.runtime.text import printable, shell_word, shorten
from worktree import owners, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply
    from worktree.records import Record


def attend_to_flags(event: Event, flags: list[str]) -> Reply | None:
    cwd = os.path.realpath(event.cwd)
    notices, to_clear = [], []
    for entry in sorted(flags):
        slug, _, flag = entry.rpartition(".")
        record = records.read(slug)
        if record is None or not (record.concerns(cwd) or record.has_lost_source):
            continue
        if flag == records.NOTICE and record.unflag(flag):
            notices.append(_notice(record))
        elif not record.concerns(cwd):
            continue
        elif flag == records.CAVEATS and record.unflag(flag):
            notices.append(f"worktree: in {record.path}, {'; '.join(record.caveats)}.")
        elif flag == records.EXPIRY and record.is_due:
            to_clear.append(record)
        elif flag == records.SUBAGENT and owners.has_ended(record.owner):
            is_resumed = record.owner["session"] == event.session_id
            if is_resumed or relative(cwd, record.path) is not None:
                _take_over(record, event.session_id)
            else:
                to_clear.append(record)
    if to_clear:
        _clear_in_background(to_clear, event.session_id)
    if not notices:
        return None
    from hookpack.runtime.reply import MAX_CONTEXT, Reply

    text = printable("\n".join(notices))
    return Reply(message=text, context=shorten(text, MAX_CONTEXT))


def _notice(record: Record) -> str:
    name = shell_word(record.name)
    if record.state == records.DELETING:
        return f"worktree: {name} is gone. {record.note} To finish: hookpack run worktree prune"
    if record.state != records.TRASHED:
        return f"worktree: {name} was kept at {record.path}. {record.note}"
    return (
        f"worktree: {name} was moved to {record.trash}. {record.summary()} "
        f"To bring it back: hookpack run worktree restore {name}"
    )


def _take_over(found: Record, session: str) -> None:
    with records.lock(found.name):
        if record := records.read(found.slug):
            record.owner = owners.client(session)
            record.save()


def _clear_in_background(found: list[Record], session: str) -> None:
    if sys.platform == "win32" or os.fork():
        return
    try:
        os.setsid()
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):  # The client waits for these to close.
            os.dup2(null, stream)
        from worktree.pruning import clear_unattended

        for record in found:
            clear_unattended(record, session)
    finally:
        os._exit(0)
