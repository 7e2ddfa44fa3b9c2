"""The outcome of a comparison, so that a branch which will not be taken is not judged."""

from __future__ import annotations

from hookpack.runtime import _wildcards
from hookpack.runtime.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.shell.model import Call, Word
    from protect_work.watcher import Watcher

_TRUE_FOR = {"-eq": "=", "-ne": "<>", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}


def outcome(call: Call, watcher: Watcher) -> bool | None:
    """Of a `test`, or of a `grep -q` in a pipe."""
    is_test, words = call.program == "test", call.argv[1:]
    given = "" if is_test else call.stdin.text if call.stdin and len(words) == 2 else UNKNOWN
    watcher.note_unknown(everything := "".join([given, *words]))
    if UNKNOWN in everything or not watcher.is_exact:
        return None
    if is_test:
        return _compare(words)
    from protect_work.programs.filters import filtered

    lines = filtered("grep", words, given.splitlines())
    return None if lines is None else bool(lines)


def _compare(words: list[Word]) -> bool | None:
    if len(words) == 1:
        return bool(words[0])
    if len(words) == 2 and words[0] in ("-n", "-z"):
        return bool(words[1]) == (words[0] == "-n")
    if len(words) != 3:
        return None
    left, operator, right = words
    if operator in ("=", "==", "!="):
        fits = _fits(left, right)
        return None if fits is None else fits != (operator == "!=")
    if operator in _TRUE_FOR and all(n.isdecimal() and len(n) < 19 for n in (left, right)):
        order = "<" if int(left) < int(right) else ">" if int(left) > int(right) else "="
        return order in _TRUE_FOR[operator]
    return None


def _fits(text: str, pattern: str) -> bool | None:
    """Quotes are gone by now, and people do quote the `*` and `??` that git prints."""
    if text == pattern:
        return True
    if "(" in pattern or "?" in pattern or (pattern and not pattern.strip("* ")):
        return None
    return _wildcards.matches(pattern, text)
