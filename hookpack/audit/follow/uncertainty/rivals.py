"""The values that branches could have given in place of the one that following went on with."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from hookpack.runtime.paths import ancestors
from hookpack.runtime.shell.model import UNKNOWN

MAX_VALUES = 40  # of one variable; an unknown one stands for the rest
MAX_PATHS = 200  # for one path; likewise
_NOT_WORDS = {UNKNOWN, "/", ".."}


class Rivals:
    def __init__(self) -> None:
        self._groups: dict[object, dict[str, None]] = {}

    def note(self, key: object, values: Iterable[str]) -> None:
        """`key` names a variable, or a place in the code that has several results."""
        group = self._groups.setdefault(key, {})
        for value in values:
            if 0 < len(value) < 1024 and "\n" not in value:
                group[str(value) if len(group) < MAX_VALUES else UNKNOWN] = None

    def note_change(self, key: object, old: str, new: str, root: str) -> None:
        """A loop is gone through once, so one step up a path stands for a climb to the root."""
        self.note(key, [new])
        if new.startswith(f"{root}/") and posixpath.normpath(new) == posixpath.dirname(old):
            self.note(key, ancestors(posixpath.normpath(new), root))

    def all_values(self) -> set[str]:
        return {value for group in self._groups.values() for value in group}

    def other_paths(self, path: str, root: str) -> list[str]:
        """What `path` becomes when each value that it holds gives way to a rival."""
        found = {path: None}
        groups = [group for group in self._groups.values() if len(group) > 1]
        # A value is mostly made of earlier ones, which show once it is in place.
        for group in [*reversed(groups), *groups[1:]]:
            values = set(map(_as_in_a_path, group))
            everything = "\n".join(found)
            held = {*filter(everything.__contains__, values), *values & {"."}} - _NOT_WORDS
            for known in list(found) if held else ():
                for start, end in _spans(known, held, root):
                    rivals = (_replaced(known, start, end, each) for each in sorted(values))
                    found.update(dict.fromkeys(rivals))
            if len(found) > MAX_PATHS:
                return [*list(found)[1:MAX_PATHS], UNKNOWN]
        return list(found)[1:]


@lru_cache(maxsize=4096)
def _as_in_a_path(value: str) -> str:
    return re.sub(r"^(\.\./)+", "", posixpath.normpath(value))


def _spans(path: str, values: set[str], root: str) -> list[tuple[int, int]]:
    """Where the values stand as whole words. The root's own name is made of none of them."""
    own = len(root) if path.startswith(root) else 0
    spans = []
    for value in sorted(filter(path.__contains__, values)):
        if value == ".":
            continue
        start = path.rfind(value)
        end = start + len(value)
        starts_word = start == 0 or (start >= own and not path[start - 1].isalnum())
        if starts_word and end >= own and not path[end : end + 1].isalnum():
            spans.append((start, end))
    if "." in values and own:
        spans.append((own + 1, own))
    return spans


def _replaced(path: str, start: int, end: int, value: str) -> str:
    before = "" if value.startswith("/") else path[:start]
    return before + value + path[end:]
