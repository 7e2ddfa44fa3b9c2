"""Split code in any of the scripting languages into tokens. Importing `re` would cost a start."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_PAIRS = {"(": ")", "{": "}", "[": "]", "/": "/"}
# What may stand before a bracket that quotes, as in `qw(a b)` and `%w[a b]`.
_QUOTING_WORDS = {"perl": ("q", "qq", "qw", "qx"), "ruby": ("%q", "%Q", "%w", "%x")}
_COMMENTS = {"javascript": ("//",), "php": ("//", "#")}
_OPERATORS = ("=>", "->", "::", "?.", "&&", "||", "=~")
_BEFORE_A_PATTERN = ("(", ",", "=", "~", ", ", "= ", "~ ", "if ")
_LONGEST_PATTERN = 200


def tokens(language: str, source: str) -> Iterator[tuple[str, str]]:
    """Each string, name and operator with its kind. A string left open runs to the end."""
    at = 0
    while at < len(source):
        if source[at].isspace() and source[at] != "\n":
            end = at + 1
        elif end := _comment_end(language, source, at) or _pattern_end(language, source, at):
            pass
        elif end := _string_end(language, source, at):
            yield "string", source[at:end]
        elif end := name_end(source, at):
            yield "name", source[at:end]
        else:
            end = _operator_end(source, at)
            yield "operator", source[at:end]
        at = end


def name_end(source: str, at: int) -> int:
    """Like the functions below, 0 if no such token starts here."""
    start = end = at + source.startswith(("$", "@"), at)
    while end < len(source) and (source[end].isalnum() or source[end] == "_"):
        end += 1
    return end if end > start else 0


def _comment_end(language: str, source: str, at: int) -> int:
    if source.startswith("\\\n", at):
        return at + 2
    if language in _COMMENTS and source.startswith("/*", at):
        return _past("*/", source, at + 2)
    if not source.startswith(_COMMENTS.get(language, "#"), at):
        return 0
    if language not in _COMMENTS and source.endswith("$", 0, at):  # Perl's `$#array`.
        return 0
    return found if (found := source.find("\n", at)) >= 0 else len(source)


def _pattern_end(language: str, source: str, at: int) -> int:
    """A regular expression between slashes, whose quotes open no string."""
    if language == "python":
        return 0
    if source.startswith(("s/", "tr/"), at):
        middle = _past_slash(source, source.index("/", at) + 1)
        return middle and _past_slash(source, middle)
    if source.startswith("m/", at):
        return _past_slash(source, at + 2)
    if source[at] == "/" and (at == 0 or source.endswith(_BEFORE_A_PATTERN, 0, at)):
        return _past_slash(source, at + 1)
    return 0


def _past_slash(source: str, at: int) -> int:
    for _ in range(_LONGEST_PATTERN + 1):
        char = source[at : at + 1]
        if char in ("/", "\n", ""):
            return at + 1 if char == "/" else 0
        at += 2 if char == "\\" else 1
    return 0


def _string_end(language: str, source: str, at: int) -> int:
    if language == "python":
        ahead = source[at : at + 2]
        at += len(ahead) - len(ahead.lstrip("rRbBfFuU"))
        if source.startswith(("'''", '"""'), at):
            return _past(source[at] * 3, source, at + 3)
    if source.startswith(("'", '"') if language == "python" else ("'", '"', "`"), at):
        return _past_quote(source, at)
    for word in _QUOTING_WORDS.get(language, ()):
        inside = at + len(word) + 1
        if source.startswith(word, at) and (closing := _PAIRS.get(source[inside - 1 : inside])):
            return _past(closing, source, inside)
    return 0


def _past_quote(source: str, start: int) -> int:
    end = start + 1
    while True:
        at, end = end, _past(source[start], source, end)
        before = source[at : end - 1]
        if end == len(source) or (len(before) - len(before.rstrip("\\"))) % 2 == 0:
            return end


def _past(closing: str, source: str, at: int) -> int:
    return found + len(closing) if (found := source.find(closing, at)) >= 0 else len(source)


def _operator_end(source: str, at: int) -> int:
    end = at + 1
    while source[at] in "=!<>" and source.startswith("=", end):
        end += 1
    return at + 2 if source.startswith(_OPERATORS, at) else end
