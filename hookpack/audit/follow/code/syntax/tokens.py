"""JavaScript and TypeScript as tokens. Comments are dropped."""

import re
from typing import NamedTuple

from hookpack.audit.follow.checks.hidden_text import Spelled, hides_letters

_TOKEN = re.compile(
    r"""(?P<blank>\s+|//.*|\#!.*|/\*[\s\S]*?(?:\*/|\Z))
    |(?P<name>[\w$\#]+)
    |(?P<text>"(?:\\[\s\S]|[^"\\\n])*+"?|'(?:\\[\s\S]|[^'\\\n])*+'?)
    |(?P<sign>\.\.\.|=>|[=!]==?|\?\.(?!\d)|(?:&&|\|\||\?\?)=?|\+\+|--|[-+*/%&|^<>]=|[\s\S])""",
    re.VERBOSE,
)
_PATTERN = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}+\]|[^/\\\n]){1,1000}+/\w*")
_TEMPLATE = re.compile(r"((?:\\[\s\S]|\$(?!\{)|[^`\\$])*+)(`|\$\{|\\?\Z)")
_ESCAPE = r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|([\s\S]))"


class Token(NamedTuple):
    kind: str  # name, text, sign, pattern or end
    value: str
    line: int


def tokenize(source: str) -> list[Token]:
    """A template becomes a sign "`", its texts and bracketed expressions, and a sign "`end"."""
    tokens: list[Token] = []
    braces: list[bool] = []  # Whether each open brace belongs to a template.
    at, line = 0, 1
    while found := _TOKEN.match(source, at):
        kind, value = found.lastgroup or "", found[0]
        if value == "`" or (value == "}" and braces and braces.pop()):
            tokens.append(Token("sign", "`" if value == "`" else ")", line))
            found = _TEMPLATE.match(source, at + 1) or found
            tokens.append(Token("text", _unescaped(found[1]), line))
            tokens.append(Token("sign", "(" if found[2] == "${" else "`end", line))
            braces += [True] if found[2] == "${" else []
        elif value[0] == "/" and kind == "sign" and _expects_value(tokens):
            found = _PATTERN.match(source, at) or found
            tokens.append(Token("pattern", "", line))
        elif kind != "blank":
            braces += [False] if value == "{" else []
            tokens.append(Token(kind, _unescaped(value[1:-1]) if kind == "text" else value, line))
        line += source.count("\n", at, found.end())
        at = found.end()
    return [*tokens, Token("end", "", line)]


def _expects_value(tokens: list[Token]) -> bool:
    if not tokens:
        return True
    kind, value, _ = tokens[-1]
    return value not in (")", "]", "`end", "<") if kind == "sign" else value in ("return", "case")


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if found[4]:
            return {"n": "\n", "t": "\t", "r": "\r", "\n": ""}.get(found[4], found[4])
        return chr(int(found[1] or found[2] or found[3], 16))

    if "\\" not in text:
        return text
    plain = re.sub(_ESCAPE, character, text)
    return Spelled(plain) if hides_letters(text) and not hides_letters(plain) else plain
