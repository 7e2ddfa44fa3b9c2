"""The hook's answer to a command that might matter."""

from __future__ import annotations

import os

from hookpack.runtime.reply import Reply
from protect_work.content import IGNORED, Undecided
from protect_work.edits import copy_replaced, note_command
from protect_work.judge import follow
from protect_work.places import SCRATCH
from protect_work.signs import edits_in_bulk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from protect_work.watcher import Watcher

_FEW = 20  # Copying so many files costs less than asking which of them are committed.


def answer(event: Event) -> Reply | None:
    command, pack = event.tool_input["command"], event.pack
    try:
        watcher = follow(
            command, event.cwd, pack.project, pack.options, event.tool_name == "PowerShell"
        )
        if refusal := _decide(event, watcher):
            return refusal
        warning = _copy_rewritten(event, watcher) if watcher.rewritten else None
    except Undecided as reason:
        return Reply(
            ask=f"protect-work cannot tell whether this command would lose work: {reason}."
        )
    if edits_in_bulk(command):  # Listings leave clean files out, so it is noted as a formatter is.
        from protect_work.formatting import before_formatter

        before_formatter(event)
    _note_writes(event, watcher)
    return warning


def _decide(event: Event, watcher: Watcher) -> Reply | None:
    checkouts = watcher.disk.checkouts.values()
    if not (watcher.stops or watcher.disk.dropped or any(c.may_lose_commits for c in checkouts)):
        return None
    from protect_work.verdict import Verdict

    verdict = Verdict(watcher, event)
    if verdict.stops:
        from protect_work.refusal import describe, question

        return Reply(block=describe(verdict), ask=question(verdict), allow_once=True)
    if verdict.discarded or verdict.output:
        from protect_work import copies

        if failure := _copy(event, verdict.discarded, copies.DISCARDED):
            raise Undecided(failure)
        _copy(event, verdict.output, copies.OUTPUT)
    return None


def _copy(event: Event, paths: list[str], shelf: str) -> str:
    from hookpack.runtime.text import shorten
    from protect_work.copies import try_to_keep

    failure = try_to_keep(paths, event.pack.project, shelf) if paths else ""
    if names := [os.path.basename(path) for path in paths if os.path.isfile(path)]:
        listed = shorten(", ".join(dict.fromkeys(names[:50])), 200)
        event.log("kept-copy", f"The command discards {listed}; {failure or 'a copy is kept'}")
    return failure


def _copy_rewritten(event: Event, watcher: Watcher) -> Reply | None:
    disk = watcher.disk
    paths = [path for path in watcher.rewritten if path]
    paths = disk.unsaved(paths) if len(paths) > _FEW else paths
    if "" in watcher.rewritten:  # It may be any file that holds work.
        disk.load(disk.places.root)
        paths += [p for p in disk.below(disk.places.root) if disk.entries[p].status != IGNORED]
    paths = [path for path in paths if disk.places.area(path) != SCRATCH]
    return copy_replaced(event, paths)


def _note_writes(event: Event, watcher: Watcher) -> None:
    for path, known in watcher.written.items():
        if watcher.disk.places.area(path) != SCRATCH:
            # What a listing was taken to print is only near enough to judge by.
            known = {k: v for k, v in known.items() if k != "text" or not watcher.reads_listings}
            note_command(event, path, known)
