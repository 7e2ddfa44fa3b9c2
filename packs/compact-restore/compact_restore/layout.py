"""Fit the restored text into the client's limit."""

from __future__ import annotations

from compact_restore.history import Message
from compact_restore.selection import Selection, label, size_of, start_of
from compact_restore.speech import TITLE
from hookpack.runtime.reply import MAX_CONTEXT
from hookpack.runtime.text import utf16_length

_HISTORY = (
    "## History: the user's own words, oldest first\n"
    "Standing instructions still apply, and later ones win. Do not redo requests that are finished."
)
_CUT = "\n[... cut: the rest is in the full record]"
_ROOM = MAX_CONTEXT - 100
# What notes, plan, tasks and files may take together when the history needs the rest.
_SECTIONS_SHARE = 5000
# What the plan, tasks and files together keep even against short messages.
_LEAST_SHARE = 500
_MOST_NAMED = 6


def in_full(sections: list[str], said: list[Message]) -> str:
    entries = [label(index, entry) + entry.text for index, entry in enumerate(said)]
    return "\n\n".join([TITLE, *sections, *([_HISTORY, *entries] if said else [])])


def within_limit(sections: list[str], notes: int, said: list[Message], where: str) -> str:
    """The first `notes` of the sections are pinned. Each step takes from what the last left."""
    if sum(len(entry.text) for entry in said) < _ROOM:
        whole = in_full(sections, said)
        if utf16_length(whole) <= _ROOM:
            return whole
    longest_footer = _footer(len(said), [len(said)] * min(len(said), _MOST_NAMED), where)
    least = min(size_of(sections), size_of(sections[:notes]) + _LEAST_SHARE, _SECTIONS_SHARE)
    chosen = Selection(said, _ROOM - size_of([TITLE, _HISTORY, longest_footer]) - least)
    chosen.take_short_messages()
    lacking, unpinned = chosen.lacks_for_first_prompt(), least - size_of(sections[:notes])
    if chosen.all_short_fit and 0 < lacking <= unpinned:
        least -= lacking
        chosen.room += lacking
    chosen.take_first_prompt()
    chosen.take_instructions()
    share = min(size_of(sections), _SECTIONS_SHARE, least + chosen.room)
    chosen.room -= share - least
    chosen.take_the_rest()
    chosen.lengthen_first_prompt()
    entries = chosen.entries()
    footer = _footer(len(said) - len(entries), chosen.lost_instructions()[:_MOST_NAMED], where)
    sections = _shared(sections, share + chosen.room)
    return "\n\n".join([TITLE, *sections, *([_HISTORY, *entries] if said else []), footer])


def _footer(left_out: int, with_instructions: list[int], where: str) -> str:
    numbers = ", ".join(map(str, sorted(with_instructions)))
    warning = f" Instructions were cut from {numbers}: read those." if numbers else ""
    return f"Cut for room: {left_out} messages, each [...], any missing section.{warning} {where}"


def _shared(sections: list[str], room: int) -> list[str]:
    """Short sections stay whole, and long ones share what is left equally."""
    fitted = list(sections)
    for done, index in enumerate(sorted(range(len(fitted)), key=lambda i: len(fitted[i]))):
        share = room // (len(fitted) - done) - 2
        if utf16_length(fitted[index]) > share:
            start = start_of(fitted[index], share - len(_CUT))
            fitted[index] = start + _CUT if start else ""
        room -= utf16_length(fitted[index]) + 2
    return list(filter(None, fitted))
