"""A program's options, wherever they stand among its operands."""

from hookpack.runtime.shell.flags import split_flags
from hookpack.runtime.shell.model import Word


class Options:
    def __init__(self, words: list[Word], valued: str = "") -> None:
        self.given: list[tuple[str, Word]] = []
        self.operands: list[Word] = []
        at = 0
        while at < len(words):
            word = words[at]
            at += 1
            if word == "--":
                self.operands += words[at:]
                break
            if word == "-" or not word.startswith("-"):
                self.operands.append(word)
                continue
            following = Word("value")
            flags, rest = split_flags([word, following], valued)
            for name, value in flags.items():
                self.given.append((name, words[at] if value is following and words[at:] else value))
            at += not rest

    def values(self, names: str) -> list[Word]:
        return [value for name, value in self.given if name in names.split()]

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def last(self, names: str, default: str = "") -> Word:
        return (self.values(names) or [Word(default)])[-1]
