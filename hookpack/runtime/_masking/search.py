"""Find many needles, and long pieces of them, in one pass over a text.

A stretch of 15 bytes that a needle shares with the text covers one of the text's aligned 8-byte
words. So only those words are looked up, and `memoryview` reads them at the speed of C.
"""

from __future__ import annotations

from hookpack.runtime._masking.values import ALPHANUMERIC, stretches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    # The start and end in the text, and the needle.
    Match = tuple[int, int, bytes]

_LONG, _SHORT = 8, 4  # The widths of a word.
_SHORTEST_PIECE = 2 * _LONG - 1
_SPACE = ord(" ")
# Up to this many needles, one search for each is quicker than a pass.
_FEW = 24
# Needles that begin alike share words. So many of them are tried for a piece.
_MAX_TRIED = 4


def matches(text: bytes, needles: Collection[bytes]) -> Iterator[Match]:
    """Each needle that is there whole, and pieces of 15 bytes or more. None is under 7 long."""
    long = [needle for needle in needles if len(needle) >= _SHORTEST_PIECE]
    short = [needle for needle in needles if len(needle) < _SHORTEST_PIECE]
    # A needle with a space could be anywhere in prose, and would slow the search for the others.
    spaced = [needle for needle in long if _SPACE in needle]
    yield from _in_stretches(text, [needle for needle in long if _SPACE not in needle], _LONG)
    yield from _in_stretches(text, spaced, _LONG)
    if len(short) > _FEW:
        yield from _in_stretches(text, short, _SHORT)
        return
    for needle in short:
        at = text.find(needle)
        while at >= 0:
            yield at, at + len(needle), needle
            at = text.find(needle, at + len(needle))


def _in_stretches(text: bytes, needles: list[bytes], width: int) -> Iterator[Match]:
    """Most output has few long runs of the needles' own bytes, and only those are searched."""
    if not needles:
        return
    signs = bytes(set(b"".join(needles).translate(None, ALPHANUMERIC)))
    places = stretches(text, ALPHANUMERIC + signs, 2 * width - 1)
    joined = b"\0".join([text[start:end] for start, end in places])
    remaining, passed, shift = iter(places), 0, 0
    for start, end, needle in sorted(_by_words(joined, needles, width)) if places else ():
        while passed <= start:
            first, last = next(remaining)
            shift, passed = first - passed, passed + last - first + 1
        yield start + shift, end + shift, needle


def _words(data: bytes, width: int, offset: int = 0) -> memoryview:
    whole = memoryview(data)[offset:]
    whole = whole[: len(whole) - len(whole) % width]
    return whole.cast("Q") if width == _LONG else whole.cast("I")


def _by_words(text: bytes, needles: list[bytes], width: int) -> Iterator[Match]:
    if len(text) < 3 * sum(map(len, needles)):
        needles = _likely(text, needles, width)
    if not needles:
        return
    places: dict[int, list[tuple[bytes, int]]] = {}
    for needle in needles:
        for offset in range(width):
            for index, word in enumerate(_words(needle, width, offset)):
                places.setdefault(word, []).append((needle, offset + index * width))
    covered = 0
    for index, word in [pair for pair in enumerate(_words(text, width)) if pair[1] in places]:
        at = index * width
        if at + width <= covered:
            continue
        whole = [
            (at - offset, at - offset + len(needle), needle)
            for needle, offset in places[word]
            if at >= offset and text.startswith(needle, at - offset)
        ]
        if not whole and width == _LONG:
            pieces = (_piece(text, at, *place) for place in places[word][:_MAX_TRIED])
            whole = [piece for piece in pieces if piece[1] - piece[0] >= _SHORTEST_PIECE]
        else:
            covered = max([covered, *(end for _, end, _ in whole)])
        yield from whole


def _likely(text: bytes, needles: list[bytes], width: int) -> list[bytes]:
    """For a short text it is cheaper the other way round: the needles' words are the aligned."""
    trimmed = [needle[: len(needle) - len(needle) % width] for needle in needles]
    in_text: set[int] = set()
    for offset in range(width):
        in_text.update(_words(text, width, offset))
    words = _words(b"".join(trimmed), width)
    if in_text.isdisjoint(words):
        return []
    likely, at = [], 0
    for needle in needles:
        start, at = at, at + len(needle) // width
        if not in_text.isdisjoint(words[start:at]):
            likely.append(needle)
    return likely


def _piece(text: bytes, at: int, needle: bytes, offset: int) -> Match:
    """All that the two share round this place."""
    before = min(at, offset)
    after = min(len(text) - at, len(needle) - offset)
    left = _difference(text[at - before : at], needle[offset - before : offset], "little")
    right = _difference(text[at : at + after], needle[offset : offset + after], "big")
    return at - before + left, at + after - right, needle


def _difference(one: bytes, other: bytes, order: str) -> int:
    """How many bytes remain from the first that differs, reading from the weightier end."""
    bits = int.from_bytes(one, order) ^ int.from_bytes(other, order)  # type: ignore[arg-type]
    return (bits.bit_length() + 7) // 8
