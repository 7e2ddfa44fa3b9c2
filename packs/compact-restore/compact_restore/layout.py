"""Fit the restored text into the client's limit."""

from __future__ import annotations

from compact_restore.ranking import Passage, ranked
from compact_restore.speech import TITLE
from hookpack.runtime.reply import MAX_CONTEXT

_HISTORY = (
    "## History: the user's own words, oldest first\n"
    "Standing instructions still apply, and a later one overrides an earlier one. One-off requests "
    "may be finished already: do not redo them. [...] marks a cut."
)
_CUT = "\n[... cut: the rest is in the full record]"
_GAP = " [...] "
_ROOM = MAX_CONTEXT - 100
# What notes, plan, tasks and files may take together when the history needs the rest.
_SECTIONS_SHARE = 5000


def units(text: str) -> int:
    """Length as the client counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def in_full(sections: list[str], said: list[list[str]]) -> str:
    entries = [_label(index, entry) + entry[2] for index, entry in enumerate(said)]
    return "\n\n".join([TITLE, *sections, *([_HISTORY, *entries] if said else [])])


def within_limit(sections: list[str], said: list[list[str]], where: str) -> str:
    if sum(len(entry[2]) for entry in said) < _ROOM:
        whole = in_full(sections, said)
        if units(whole) <= _ROOM:
            return whole
    passages = ranked(said)
    room = _ROOM - units(TITLE + _HISTORY + where) - 200
    wanted = sum(len(p.text) + 30 for p in passages if p.score > 0)
    sections = _shared(sections, max(_SECTIONS_SHARE, room - wanted))
    room -= sum(units(section) + 2 for section in sections)
    chosen: dict[int, list[Passage]] = {}
    for passage in passages:
        if len(passage.text) > room:
            continue
        cost = units(passage.text) + len(_GAP)
        if passage.message not in chosen:
            text = said[passage.message][2]
            cost += units(_label(passage.message, said[passage.message])) + 2
            cost += -len(_GAP) if text == passage.text else len(_GAP)
        if cost <= room:
            room -= cost
            chosen.setdefault(passage.message, []).append(passage)
    entries = [_label(i, said[i]) + _excerpt(said[i][2], chosen[i]) for i in sorted(chosen)]
    footer = (
        f"Left out for room: {len(said) - len(chosen)} of {len(said)} messages (repeats, chatter "
        f"and pasted output first), and whatever is marked as cut. {where}"
    )
    return "\n\n".join([TITLE, *sections, *([_HISTORY, *entries] if said else []), footer])


def _label(index: int, entry: list[str]) -> str:
    return f"[{index + 1}, {entry[1]}] " if entry[1] else f"[{index + 1}] "


def _excerpt(text: str, passages: list[Passage]) -> str:
    result, end = "", 0
    for passage in sorted(passages, key=lambda passage: passage.start):
        gap = text[end : passage.start]
        result += (_GAP if gap.strip() else gap[: len(_GAP)]) + passage.text
        end = passage.start + len(passage.text)
    return result + (_GAP.rstrip() if text[end:].strip() else "")


def _shared(sections: list[str], room: int) -> list[str]:
    """Short sections stay whole, and long ones share what is left equally."""
    fitted = list(sections)
    for done, index in enumerate(sorted(range(len(fitted)), key=lambda i: len(fitted[i]))):
        share = room // (len(fitted) - done) - 2
        if units(fitted[index]) > share:
            start = fitted[index].encode("utf-16-le", "replace")[: 2 * max(0, share - len(_CUT))]
            fitted[index] = start.decode("utf-16-le", "ignore") + _CUT if start else ""
        room -= units(fitted[index]) + 2
    return list(filter(None, fitted))
