"""Nest a one-liner's tokens by their brackets, and find the code inside its strings."""

from __future__ import annotations

from hookpack.runtime._shell.inline_code.tokens import name_end, tokens

MAX_DEPTH = 30
# What opens code inside a string. Perl and PHP need only a variable's `$`.
_HOLES = {"python": "{", "javascript": "${", "ruby": "#{", "perl": "$", "php": "$"}


class Node:
    """A token. The kind is name, text, template, shell, operator, or an opening bracket."""

    def __init__(self, kind: str, text: str = "", inside: list[Node] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.inside = inside or []


def parse(language: str, source: str, depth: int = 0) -> list[Node]:
    """Never fails: brackets left open are closed, and those past MAX_DEPTH are flattened."""
    stack = [Node("{")]
    excess = 0
    for kind, text in tokens(language, source):
        top = stack[-1]
        if kind == "string":
            top.inside.append(_string(language, text, depth + len(stack)))
        elif text in ("(", "[", "{"):
            if depth + len(stack) > MAX_DEPTH:
                excess += 1
            else:
                stack.append(Node(text))
                top.inside.append(stack[-1])
        elif text in (")", "]", "}"):
            if excess:
                excess -= 1
            elif len(stack) > 1:
                stack.pop()
        elif text != "\n" or top.kind == "{":
            top.inside.append(Node(kind, text))
    return stack[0].inside


def _string(language: str, token: str, depth: int) -> Node:
    quoted = token.lstrip("rRbBfFuUqQwx%")
    prefix, quote = token[: -len(quoted)].lower(), quoted[0]
    width = 3 if language == "python" and quoted.startswith(quote * 3) else 1
    body = quoted[width:-width]
    if "w" in prefix:
        words = [(Node("text", word), Node("operator", ",")) for word in body.split()]
        return Node("[", inside=[node for pair in words for node in pair])
    if "r" not in prefix:
        body = _unescaped(body)
    expands = {"python": "f" in prefix, "javascript": quote == "`"}.get(
        language, quote != "'" and prefix != "q"
    )
    node = Node("text", body)
    if expands and language in _HOLES and depth < MAX_DEPTH:
        pieces = [
            Node("(", inside=parse(language, piece, depth + 5)) if at % 2 else Node("text", piece)
            for at, piece in enumerate(_split_at_holes(language, body))
        ]
        node = Node("template", inside=pieces)
    runs = "x" in prefix or (quote == "`" and language != "javascript")
    return Node("shell", inside=[node]) if runs else node


def _unescaped(body: str) -> str:
    return "\\".join(
        piece.replace("\\'", "'").replace('\\"', '"').replace("\\n", "\n")
        for piece in body.split("\\\\")
    )


def _split_at_holes(language: str, body: str) -> list[str]:
    """Text and code in turn, beginning and ending with text."""
    opening = _HOLES[language]
    pieces = []
    done = at = 0
    while (start := body.find(opening, at)) >= 0:
        at = start + len(opening)
        if opening == "$":
            if not (end := name_end(body, start)):
                continue
            if language == "perl":
                end = _braces_end(body, end) or end
            code = body[start:end]
            if language == "php":  # The braces of `{$name}` are not text.
                start -= body.endswith("{", done, start)
                end += body.startswith("}", end)
        elif end := _braces_end(body, at - 1):
            code = body[at : end - 1]
        else:
            continue
        pieces += [body[done:start], code]
        done = at = end
    return [*pieces, body[done:]]


def _braces_end(body: str, at: int) -> int:
    """Past the braces that open here, or 0 if none do or they hold others."""
    end = body.find("}", at) + 1 if body.startswith("{", at) else 0
    return end if end and body.find("{", at + 1, end) < 0 else 0
