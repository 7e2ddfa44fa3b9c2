"""The patterns of the `secret`, `read_only` and `allow` options."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.patterns import Patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CustomRules:
    """Patterns start at the project; `~/x` at HOME; outside the project, at the disk's root."""

    def __init__(self, options: dict[str, Any], roots: list[str], home: str) -> None:
        self.options = options
        self.roots = roots
        self.homes = list(dict.fromkeys((home, os.path.realpath(home))))
        self._compiled: dict[tuple[str, bool], tuple[Patterns, Patterns]] = {}

    def find(self, option: str, path: str, folded: bool) -> str:
        """The pattern of this option that takes in the path, or ""."""
        if not self.options[option]:
            return ""
        general, at_home = self._patterns(option, folded)
        in_roots = _below(path, self.roots, folded)
        outside = _comparable(path, folded).replace(os.sep, "/").lstrip("/")
        tries = [(general, name) for name in in_roots or [outside] if name]
        if at_home.last_first:
            tries += [(at_home, f"~/{name}") for name in _below(path, self.homes, folded)]
        for patterns, name in tries:
            if pattern := patterns.find(name) or (
                patterns.find(name, is_dir=True) if os.path.isdir(path) else None
            ):
                return pattern.text
        return ""

    def _patterns(self, option: str, folded: bool) -> tuple[Patterns, Patterns]:
        if (option, folded) not in self._compiled:
            lines = [_comparable(line, folded) for line in self.options[option]]
            # `./x` matches nothing in a .gitignore, and silence is the wrong answer for a guard.
            lines = [line[1:] if line.startswith("./") else line for line in lines]
            at_home = [line for line in lines if line.lstrip("!").startswith("~/")]
            general = [line for line in lines if line not in at_home]
            self._compiled[option, folded] = Patterns(general), Patterns(at_home)
        return self._compiled[option, folded]


def _comparable(text: str, folded: bool) -> str:
    """macOS takes `é` as one character or two, and stores whichever it was first given."""
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    return text.lower() if folded else text


def _below(path: str, folders: list[str], folded: bool) -> list[str]:
    path, folders = _comparable(path, folded), [_comparable(each, folded) for each in folders]
    return [name for folder in folders if (name := paths.relative(path, folder)) is not None]
