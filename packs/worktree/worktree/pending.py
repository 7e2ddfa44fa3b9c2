"""At a session start: say where work went, and clear what ended subagents left."""

from __future__ import annotations

import os
import sys

from hookpack.runtime.paths import relative
from worktree import owners, records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply
    from worktree.records import Record


def attend(event: Event, flags: list[str]) -> Reply | None:
    cwd = os.path.realpath(event.cwd)
    notices, ended = [], []
    for entry in sorted(flags):
        slug, _, flag = entry.rpartition(".")
        record = records.read(slug)
        if record is None or not record.concerns(cwd):
            continue
        if flag == "notice" and record.unflag(flag):
            notices.append(_notice(record))
        elif flag == "agent" and owners.has_ended(record.owner):
            is_resumed = record.owner["session"] == event.session_id
            if is_resumed or relative(cwd, record.path) is not None:
                _adopt(record, event.session_id)
            else:
                ended.append(record)
    if ended:
        _clear_in_background(ended)
    if not notices:
        return None
    from hookpack.runtime.reply import MAX_CONTEXT, Reply
    from hookpack.runtime.text import printable, shorten

    text = printable("\n".join(notices))
    return Reply(message=text, context=shorten(text, MAX_CONTEXT))


def _notice(record: Record) -> str:
    from hookpack.runtime.text import shell_word

    name = shell_word(record.name)
    if record.state != records.TRASHED:
        return f"worktree: {name} was kept at {record.path}. {record.note}"
    return (
        f"worktree: {name} was moved to {record.trash}. {record.note} "
        f"To bring it back: hookpack run worktree restore {name}"
    )


def _adopt(found: Record, session: str) -> None:
    with records.lock(found.name):
        if record := records.read(found.slug):
            record.owner = owners.client(session)
            record.save()


def _clear_in_background(ended: list[Record]) -> None:
    if sys.platform == "win32" or os.fork():
        return
    try:
        os.setsid()
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):  # The client waits for these to close.
            os.dup2(null, stream)
        from worktree.pruning import clear_subagents

        clear_subagents(ended)
    finally:
        os._exit(0)
