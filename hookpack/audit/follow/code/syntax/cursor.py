"""A position among JavaScript's tokens."""

from hookpack.audit.follow.code.syntax.tokens import Token

_OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.closer: dict[int, int] = {}
        # A string is spelled as a quote, so that its content is never taken for syntax.
        self._spellings = {
            at: '"' if kind in ("text", "pattern") else value
            for at, (kind, value, _) in enumerate(tokens)
        }
        opened = []
        for at, (kind, value, _) in enumerate(tokens):
            if kind == "sign" and value in _OPENERS:
                opened.append(at)
            elif kind == "sign" and value in CLOSERS and opened:
                self.closer[opened.pop()] = at

    def token(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def peek(self, ahead: int = 0) -> str:
        return self._spellings.get(self.at + ahead, "")

    def advance(self) -> Token:
        self.at += 1
        return self.token(-1)

    def take(self, *values: str) -> bool:
        found = self.peek() in values
        self.at += found
        return found

    def starts_line(self) -> bool:
        return self.token().line > self.token(-1).line

    def skip(self) -> None:
        """Pass one token, or all that a bracket holds."""
        self.at = self.closer.get(self.at, self.at) + 1

    def within(self, closer: str) -> bool:
        """Whether more comes before this sign. If not, the sign is taken."""
        return bool(self.peek()) and not self.take(closer)

    def skip_type(self, *ends: str) -> None:
        angles, first = 0, True
        while (sign := self.peek()) and sign not in (*CLOSERS, ";"):
            new_line = self.starts_line() and sign not in ("|", "&")
            if not (angles or first) and (sign in ends or new_line):
                return
            angles += (sign == "<") - (sign == ">")
            first = sign in ("|", "&")
            self.skip()
