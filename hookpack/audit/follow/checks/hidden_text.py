"""Characters that hide or reorder text."""

import re

from hookpack.audit.scan_state import Scan
from hookpack.diagnostics import Place, Step

_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufeff\u180e"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_TAGS = "\U000e0000-\U000e007f"
_ALWAYS = f"\u202a-\u202e\u2066-\u2069\u3164\uffa0{_TAGS}"
# Joiners and selectors are ordinary in emoji and in many scripts, and tags in a region's flag.
_HIDING = (
    f"(?P<flag>\U0001f3f4[{_TAGS}]{{2,6}}\U000e007f)"
    f"|[{_ALWAYS}]"
    f"|[{_ZERO_WIDTH}{_SELECTORS}]{{4}}"
    f"|(?<=[!-~])[{_ZERO_WIDTH}]+(?=[A-Za-z0-9])"
)
_SUSPECTS = f"[{_ALWAYS}{_ZERO_WIDTH}{_SELECTORS}]"
# No letter of ASCII needs an escape.
_ESCAPED_LETTER = (
    r"(?i)\\(?:(?:x|u00|u000000|u\{0*)(?:[46][1-9a-f]|[57][0-9a])"
    r"|0?1(?:[04][1-7]|[1256][0-7]|[37][0-2]))"
)


class Spelled(str):
    """A string literal that was written with its letters escaped."""


def hides_letters(source: str, more_than: int = 1) -> bool:
    return "\\" in source and len(re.findall(_ESCAPED_LETTER, source)) > more_than


def _may_hide(text: str) -> bool:
    """Most text is ASCII for the most part, and the rest is far quicker to search."""
    rest = text.encode(errors="replace").translate(None, bytes(range(128))).decode()
    return bool(re.search(_SUSPECTS, rest))


def check(scan: Scan, rel: str, text: str, chain: tuple[Step, ...], line: int = 0) -> bool:
    """Returns whether it hides any. `line` is where the text stands, if it is not a whole file."""
    if text.isascii() or not _may_hide(text):
        return False
    for found in re.finditer(_HIDING, text):
        if not found["flag"]:
            place = Place(rel, line or text.count("\n", 0, found.start()) + 1)
            scan.report("invisible-text", place, chain, f"the character U+{ord(found[0][0]):04X}")
            return True
    return False
