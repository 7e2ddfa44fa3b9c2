"""Cut messages into passages, and order them by how likely each is a standing instruction."""

from __future__ import annotations

import re
from collections import Counter

from compact_restore import cues

_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)\s*|[\u3002\uff01\uff1f]\s*|$)")
_BREAK = re.compile(r"[.!?]\s|[\u3002\uff01\uff1f].")
_LOG = re.compile(
    r"\s*(?:\W?\d{4}[-/]\d\d|\W?\d\d:\d\d|at \S+ ?\(|at \S+:\d|File \"|Traceback|E  |@@|```|[$] "
    r"|\W?(?:INFO|DEBUG|WARN|WARNING|ERROR|TRACE|FATAL|FAILED|PASSED)\b|npm (?:ERR|WARN)"
    r"|\S+:\d+[:)]|[\w.]*(?:Error|Exception):|(?:error|warning)[:\[]|[{}]|\"\w+\":|\[\.\.\.\])"
)
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\s.,\u0e00-\u0eff\u3000-\u9fff]+")
_PUNCTUATION = '.,;:!?()"`*\u3002\uff0c'
_QUESTION_ENDS = ("?", "\uff1f", "\u061f", "吗")
_SYMBOLS = b"0123456789=[]{}()<>|/\\:;_"
_PASSAGE = 240
_OPENING = 4
_CHATTER = 2.0
_SHORT_MESSAGE = 600


class Passage:
    def __init__(self, message: int, start: int, text: str, line: str, pasted: bool) -> None:
        self.message = message
        self.start = start
        self.text = text
        self.line = line
        self.score = -6.0 if pasted else 0.0


def ranked(said: list[list[str]]) -> list[Passage]:
    """Best first. Of a passage that was repeated, only the last is listed."""
    latest: dict[tuple[object, str], Passage] = {}
    for index, (_, label, text) in enumerate(said):
        passages = _passages(index, text)
        for passage in passages:
            # Short lines of a longer message depend on their neighbours, so they are all kept.
            dependent = len(passages) > 1 and len(passage.line) < 12
            place = (index, passage.start) if dependent else (label, passage.line)
            latest[place, passage.text.strip()] = passage
    passages = list(latest.values())
    shapes = [_shape(passage.text.strip()).decode().lower() for passage in passages]
    copies = Counter(shapes)
    words = {s: [word.strip(_PUNCTUATION) for word in s.split()] for s in copies}
    pairs = {shape: _pairs(shape, words[shape]) for shape in copies}
    frequency = Counter(pair for found in pairs.values() for pair in found)
    openings = Counter(shape[:_OPENING] for shape in copies)
    worth = {}
    for shape, found in pairs.items():
        rarity = sorted([frequency[pair] ** -0.5 for pair in found]) or [0.5]
        # The rarest few count apart, so that one new sentence lifts a line of chatter.
        overall = sum(rarity) / len(rarity)
        novelty = (overall + 2 * sum(rarity[-3:]) / len(rarity[-3:])) / 3
        # A cue in wording that is all over the session is a habit of speech.
        cue = cues.strength(shape, words[shape]) * min(2, 8 * overall**1.5)
        # People number their rules too, but not by the hundred.
        repeats = copies[shape] ** (0.2 if cue > 1 and copies[shape] <= 25 else 1)
        worth[shape] = 3.5 * novelty / repeats + cue
        if cue < 1 and not cues.recurs(shape, words[shape]):
            # Requests keep opening the same few ways, in any language.
            worth[shape] -= cues.is_passing(shape) + 1 - openings[shape[:_OPENING]] ** -0.5
    for index, passage in enumerate(passages):
        text = passage.text.strip()
        size = len(text.encode("utf-8", "replace"))
        passage.score += worth[shapes[index]] + 0.2 * passage.message / len(said)
        passage.score -= 3 * text.endswith(_QUESTION_ENDS) + (size < 16) + max(0, size - 300) / 600
        passage.score += 3 * bool(said[passage.message][1])
        if passage.message in (0, len(said) - 1) and passage.start < _PASSAGE:
            passage.score += 2  # The task as first set, and the request in hand.
    _join_neighbours(passages, [worth[shape] for shape in shapes])
    return sorted(passages, key=lambda passage: -passage.score)


def _join_neighbours(passages: list[Passage], worths: list[float]) -> None:
    """An instruction can run over several sentences: those that are not chatter go with it."""
    forward = [(at - 1, at) for at in range(1, len(passages))]
    for source, target in forward + [(b, a) for a, b in reversed(forward)]:
        lead, other = passages[source], passages[target]
        if lead.message == other.message and lead.line is other.line and worths[target] > _CHATTER:
            other.score = max(other.score, lead.score - 0.3)


def _passages(index: int, text: str) -> list[Passage]:
    lines = text.split("\n")
    shapes = _shape(text).split(b"\n")
    copies = Counter(shapes) if len(lines) > 3 else {}
    short = len(text) <= _SHORT_MESSAGE
    found = []
    end = 0
    fenced = False
    for number, line in enumerate(lines):
        start, end = end, end + len(line) + 1
        if not line.strip() or (not short and copies.get(shapes[number], 0) > 3):
            continue
        fenced ^= line.startswith("```") and line.count("```") == 1
        pasted = fenced or _is_log(line)
        if pasted and not short and 0 < number < len(lines) - 1:
            continue
        whole = len(line) <= _PASSAGE
        if whole and (pasted or not _BREAK.search(line)):
            found.append(Passage(index, start, line, line, pasted))
            continue
        for match in _SENTENCE.finditer(line):
            pasted = not whole and _is_log(match[0])
            found.append(Passage(index, start + match.start(), match[0], line, pasted))
    return found


def _is_log(line: str) -> bool:
    if _LOG.match(line):
        return True
    raw = line.encode("utf-8", "replace")
    return len(raw.translate(None, _SYMBOLS)) < 0.75 * len(raw)


def _shape(text: str) -> bytes:
    """Lines made from one template differ mostly in their numbers."""
    return text.encode("utf-8", "replace").translate(None, b"0123456789")


def _pairs(shape: str, words: list[str]) -> set[str]:
    """Neighbouring words, or characters in scripts that have no spaces."""
    if not shape.isascii():
        words = _TOKEN.findall(shape)
    return {words[at - 1] + " " + words[at] for at in range(1, len(words))}
