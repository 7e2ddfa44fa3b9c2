"""Values that a tool's layout cuts up: by wrapping, colours or brackets, or in a dump of bytes."""

from __future__ import annotations

from hookpack.runtime._masking.search import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from hookpack.runtime._masking.search import Match

    # The start and end of some of the text, and what it says without its layout.
    Part = tuple[int, int, bytes]

_HEX = b"0123456789abcdef"


def across(parts: list[Part], needles: Collection[bytes]) -> Iterator[Match]:
    """The needles that are whole once the parts are joined, at their places in the text."""
    found = sorted(matches(b"".join([content for _, _, content in parts]), needles))
    index = passed = 0
    for start, end, needle in found:
        if end - start < len(needle):
            continue
        while passed + len(parts[index][2]) <= start:
            index, passed = index + 1, passed + len(parts[index][2])
        last, reached = index, passed + len(parts[index][2])
        while reached < end:
            last, reached = last + 1, reached + len(parts[last + 1][2])
        left, right = parts[index][0], parts[last][1]
        # A dump's line shows each byte twice, so it goes whole.
        if parts[index][1] - left == len(parts[index][2]):
            left, right = left + start - passed, right - (reached - end)
        yield left, right, needle


def unwrapped(text: bytes) -> list[Part]:
    parts, at = [], 0
    for line in text.split(b"\n"):
        end = at + len(line.rstrip())
        parts.append((end - len(content := line.strip()), end, content))
        at += len(line) + 1
    return parts


def uncoloured(text: bytes) -> list[Part]:
    first, *rest = text.split(b"\x1b[")
    parts = [(0, end := len(first), first)]
    for piece in rest:
        end += len(piece) + 2
        content = piece.lstrip(b"0123456789;")[1:]
        parts.append((end - len(content), end, content))
    return parts


def unbracketed(text: bytes) -> list[Part]:
    parts, at = [], 0
    for content in text.replace(b"]", b"[").split(b"["):
        parts.append((at, at + len(content), content))
        at += len(content) + 1
    return parts


def dumped(text: bytes) -> list[Part]:
    """The bytes of each line from `xxd`, `hexdump -C`, `od -c` or `od -t x1`."""
    parts = []
    for start, end, line in unwrapped(text):
        offset, _, rest = line.partition(b" ")
        if len(offset) < 6 or offset.rstrip(b":").translate(None, _HEX):
            continue
        columns = rest.partition(b"  " if offset.endswith(b":") else b"|")[0]
        if rest.startswith((b"  ", b" \\")):
            content = rest[2::4]
        else:
            try:
                content = bytes.fromhex(columns.partition(b">")[0].decode())
            except ValueError:
                continue
        parts.append((start + len(offset) + 1, end, content))
    return parts
