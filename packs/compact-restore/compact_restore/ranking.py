"""Cut long messages into passages, and order them by how likely each is the user's own point.

In published sessions a long message is mostly pasted, and what the user typed is at its two ends.
"""

from __future__ import annotations

import re
from collections import Counter

from compact_restore import cues
from compact_restore.history import Message

_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)\s*|[\u3002\uff01\uff1f]\s*|$)", re.M)
_LOG = re.compile(
    r"\s*(?:\W?\d{4}[-/]\d\d|\W?\d\d:\d\d|at \S+ ?\(|at \S+:\d|File \"|Traceback|E  |@@|```|[$] "
    r"|\W?(?:INFO|DEBUG|WARN|WARNING|ERROR|TRACE|FATAL|FAILED|PASSED)\b|npm (?:ERR|WARN)"
    r"|\S+:\d+[:)]|[\w.]*(?:Error|Exception):|(?:error|warning)[:\[]|[{}]|\"\w+\":|\[\.\.\.\])"
)
_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\s.,\u0e00-\u0eff\u3000-\u9fff]+")
_PUNCTUATION = '.,;:!?()"`*\u3002\uff0c'
_SYMBOLS = b"0123456789=[]{}()<>|/\\:;_"
_PASSAGE = 240
_SAMPLE = 1000  # Of a message that is kept anyway, to learn the usual wording from.
# With more lines of prose than this, a message is taken for a pasted document.
_TYPED_LINES = 12
_FROM_A_DOCUMENT = 3


class Passage:
    def __init__(self, message: int, start: int, text: str) -> None:
        self.message = message
        self.start = start
        self.text = text
        self.shapes = [_shape(part).strip() for part in _SENTENCE.findall(text)] or [""]
        self.score = 0.0

    def is_instruction(self) -> bool:
        return _cue(_shape(self.text)) == 1


def ranked(said: list[Message], indexes: list[int], uncut: int) -> list[Passage]:
    """Best first, with no repeats. A message of up to `uncut` characters is one passage."""
    found = {index: _passages(index, said[index].text, uncut) for index in indexes}
    others = [Passage(i, 0, entry.text[:_SAMPLE]) for i, entry in enumerate(said) if i not in found]
    worths = _worths(others + [passage for passages in found.values() for passage in passages])
    latest: dict[tuple[str, str], Passage] = {}
    for index, passages in found.items():
        label, text = said[index].label, said[index].text
        for passage in passages:
            passage.score = max(worths[shape] for shape in passage.shapes) + 0.2 * index / len(said)
            if label or index == len(said) - 1:
                passage.score += 2  # An answer to a question, or the request in hand.
        if len(passages) > _TYPED_LINES and text.count("\n") > _TYPED_LINES:
            middle = [passage for passage in passages[2:-2] if passage.is_instruction()]
            middle.sort(key=lambda passage: -passage.score)
            passages = passages[:2] + passages[-2:] + middle[:_FROM_A_DOCUMENT]
        if passages and len(text) > uncut:
            # The opening says what to do with the rest. It must not crowd out short messages.
            passages[0].score += 0.3 if uncut else 2
        latest.update({(label, passage.text.strip()): passage for passage in passages})
    return sorted(latest.values(), key=lambda passage: -passage.score)


def holds_output(text: str) -> bool:
    """Whether a third of the lines look like a log or code."""
    lines = [line for line in text.split("\n") if line.strip()]
    return 3 * sum(map(_is_log, lines)) > len(lines)


def _worths(passages: list[Passage]) -> dict[str, float]:
    """Wording that is new to the session counts, and so does a cue, unless it is a habit."""
    copies = Counter(shape for passage in passages for shape in passage.shapes)
    pairs = {shape: _pairs(shape) for shape in copies}
    frequency = Counter(pair for found in pairs.values() for pair in found)
    worths = {}
    for shape, found in pairs.items():
        rarity = sorted([frequency[pair] ** -0.5 for pair in found]) or [0.0]
        overall = sum(rarity) / len(rarity)
        # The rarest few count apart, so that one new sentence lifts a line of chatter.
        novelty = (overall + 2 * sum(rarity[-3:]) / len(rarity[-3:])) / 3
        cue = _cue(shape) * min(2, 8 * overall**1.5)
        worths[shape] = 3.5 * novelty / copies[shape] ** (0.2 if cue > 1 else 1) + cue
    return worths


def _passages(index: int, text: str, uncut: int) -> list[Passage]:
    if len(text) <= uncut:
        return [Passage(index, 0, text)]
    lines = text.split("\n")
    shapes = _shape(text).split("\n")
    copies = Counter(shapes)
    found = []
    end = 0
    fenced = False
    for number, line in enumerate(lines):
        start, end = end, end + len(line) + 1
        fenced ^= line.startswith("```") and line.count("```") == 1
        if number and (fenced or not line.strip() or copies[shapes[number]] > 3 or _is_log(line)):
            continue
        if number == 0 and _LOG.match(line):
            continue
        if len(line) <= _PASSAGE:
            found.append(Passage(index, start, line))
            continue
        for match in _SENTENCE.finditer(line):
            if not (start or match.start()) or not _is_log(match[0]):
                found.append(Passage(index, start + match.start(), match[0][: 3 * _PASSAGE]))
    return found


def _is_log(line: str) -> bool:
    if _LOG.match(line):
        return True
    raw = line.encode("utf-8", "replace")
    return len(raw.translate(None, _SYMBOLS)) < 0.75 * len(raw)


def _shape(text: str) -> str:
    """Lines made from one template differ mostly in their numbers."""
    return text.encode("utf-8", "replace").translate(None, b"0123456789").decode().lower()


def _words(shape: str) -> list[str]:
    return [word.strip(_PUNCTUATION) for word in shape.split()]


def _cue(shape: str) -> float:
    return cues.strength(shape, _words(shape))


def _pairs(shape: str) -> set[str]:
    """Neighbouring words, or characters in scripts that have no spaces."""
    words = _words(shape) if shape.isascii() else _TOKEN.findall(shape)
    return {words[at - 1] + " " + words[at] for at in range(1, len(words))}
