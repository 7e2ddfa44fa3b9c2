"""Which of the user's messages come back whole, and which passages of the others."""

from __future__ import annotations

from compact_restore.history import Message
from compact_restore.ranking import Passage, holds_output, ranked
from hookpack.runtime.reply import MAX_CONTEXT
from hookpack.runtime.text import utf16_length

_GAP = " [...] "
# What the first prompt keeps even against short messages.
_LEAST_OF_THE_FIRST = 500
# What the instructions inside long messages may take before the plan and the files get more.
_INSTRUCTIONS_SHARE = 1200
# A message is short up to the largest of these lengths at which all the short ones fit.
_SHORT = (600, 500, 400, 300)
_MIDDLING = 1000


class Selection:
    """Each `take` uses up some of `room`."""

    def __init__(self, said: list[Message], room: int) -> None:
        self.said = said
        self.room = room
        self.whole: set[int] = set()
        self.parts: dict[int, list[Passage]] = {}
        self.all_short_fit = False
        self._ranked: list[Passage] = []

    def take_short_messages(self) -> None:
        """All of them or none. If room is scarce, of a message that was repeated only the last."""
        distinct = {(entry.label, entry.text): index for index, entry in enumerate(self.said)}
        for limit in _SHORT:
            short = [index for index, entry in enumerate(self.said) if len(entry.text) <= limit]
            if sum(map(self._cost, short)) > self.room // 2:
                short = sorted({0, *distinct.values()}.intersection(short))
            cost = sum(map(self._cost, short))
            if cost <= self.room - (0 if 0 in short else _LEAST_OF_THE_FIRST):
                self.whole.update(short)
                self.room -= cost
                self.all_short_fit = True
                return

    def lacks_for_first_prompt(self) -> int:
        return self._cost(0) - self.room if self.said and 0 not in self.whole else 0

    def take_first_prompt(self) -> None:
        """Whole, or else its start, in half the room, as the others need some too."""
        if not self.said or 0 in self.whole:
            return
        most = self.room if self.all_short_fit else self.room // 3
        if self._cost(0) <= most:
            self._take_whole(0)
        else:
            size = min(max(most // 2, _LEAST_OF_THE_FIRST), self.room) - 40
            self._take_part(Passage(0, 0, start_of(self.said[0].text, size)))

    def take_instructions(self) -> None:
        """The best of the passages that are worded as a standing instruction."""
        head = len(self.parts[0][0].text) if 0 in self.parts else 0
        passages = ranked(self.said, self._rest(), 0 if self.all_short_fit else _SHORT[-1])
        self._ranked = [passage for passage in passages if passage.message or passage.start >= head]
        floor = self.room - _INSTRUCTIONS_SHARE
        for passage in self._ranked if self.all_short_fit else ():
            if passage.is_instruction() and self.room - len(passage.text) >= floor:
                self._take_part(passage)

    def take_the_rest(self) -> None:
        by_length = sorted(self._rest(), key=lambda index: len(self.said[index].text))
        for index in by_length:
            if self.all_short_fit and len(self.said[index].text) <= _MIDDLING:
                self._take_whole(index)
        for passage in self._ranked:
            if not self._holds(passage):
                self._take_part(passage)
        for index in by_length:
            if len(self.said[index].text) < MAX_CONTEXT and not holds_output(self.said[index].text):
                self._take_whole(index)

    def lost_instructions(self) -> list[int]:
        """The numbers of the messages with an instruction that did not fit, likeliest first."""
        lost = (p for p in self._ranked if not self._holds(p) and p.is_instruction())
        return list(dict.fromkeys(passage.message + 1 for passage in lost))

    def lengthen_first_prompt(self) -> None:
        """Its start takes the room that nothing else wanted, unless that would be a log."""
        if 0 in self.whole or 0 not in self.parts:
            return
        before = self.parts[0]
        start = start_of(self.said[0].text, utf16_length(before[0].text) + self.room - len(_GAP))
        after = [Passage(0, 0, start), *(part for part in before if part.start >= len(start))]
        cost = self._cost_of_parts(0, after) - self._cost_of_parts(0, before)
        if 0 < cost <= self.room and not holds_output(start):
            self.room -= cost
            self.parts[0] = after

    def entries(self) -> list[str]:
        texts = {
            index: _excerpt(self.said[index].text, found) for index, found in self.parts.items()
        }
        texts.update({index: self.said[index].text for index in self.whole})
        return [label(index, self.said[index]) + texts[index] for index in sorted(texts)]

    def _rest(self) -> list[int]:
        taken = {self.said[index].text for index in self.whole}
        return [index for index, entry in enumerate(self.said) if entry.text not in taken]

    def _holds(self, passage: Passage) -> bool:
        parts = self.parts.get(passage.message, [])
        is_inside = any(p.start <= passage.start < p.start + len(p.text) for p in parts)
        return is_inside or passage.message in self.whole

    def _take_whole(self, index: int) -> None:
        cost = self._cost(index) - self._cost_of_parts(index, self.parts.get(index, []))
        if cost <= self.room and index not in self.whole:
            self.room -= cost
            self.whole.add(index)

    def _take_part(self, passage: Passage) -> None:
        if not 0 < len(passage.text) <= self.room:
            return
        index, before = passage.message, self.parts.get(passage.message, [])
        cost = self._cost_of_parts(index, [*before, passage]) - self._cost_of_parts(index, before)
        if cost <= self.room:
            self.room -= cost
            self.parts[index] = [*before, passage]

    def _cost(self, index: int) -> int:
        return size_of([label(index, self.said[index]) + self.said[index].text])

    def _cost_of_parts(self, index: int, parts: list[Passage]) -> int:
        entry = self.said[index]
        return size_of([label(index, entry) + _excerpt(entry.text, parts)]) if parts else 0


def size_of(blocks: list[str]) -> int:
    return sum(utf16_length(block) + 2 for block in blocks)


def start_of(text: str, size: int) -> str:
    start = text[: max(0, size)].encode("utf-16-le", "replace")[: 2 * max(0, size)]
    return start.decode("utf-16-le", "ignore")


def label(index: int, entry: Message) -> str:
    return f"[{index + 1}, {entry.label}] " if entry.label else f"[{index + 1}] "


def _excerpt(text: str, passages: list[Passage]) -> str:
    result, end = "", 0
    for passage in sorted(passages, key=lambda passage: passage.start):
        gap = text[end : passage.start]
        result += (_GAP if gap.strip() else gap[: len(_GAP)]) + passage.text
        end = passage.start + len(passage.text)
    return result + (_GAP.rstrip() if text[end:].strip() else "")
