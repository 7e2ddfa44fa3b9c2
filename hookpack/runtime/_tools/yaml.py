"""Reads the YAML that hook managers are configured in. Every scalar stays a string."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_QUOTED = r""""(?:\\[\s\S]|[^"\\])*"?|'(?:''|[^'])*'?"""
_KEY = re.compile(r"""("[^"]*"|'[^']*'|[\w<.-][^\s:]*):(?:\s+|$)""")
_ANCHOR = re.compile(r"&(\S+)\s*")
_PLAIN = r"[^\s\[\]{},:](?:[^\s\[\]{},:]|:(?=\S)| (?=[^\s#]))*"
_FLOW_TOKEN = re.compile(rf"#.*|{_QUOTED}|[\[\]{{}}]|{_PLAIN}")
_MAX_DEPTH = 20


def read_yaml(text: str) -> Any:
    lines = [line for line in text.splitlines() if line.strip() and line.rstrip() != "---"]
    return _block(lines, {}, 0)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_item(line: str) -> bool:
    return line.lstrip()[:2] in ("-", "- ")


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("#")


def _block(lines: list[str], anchors: dict[str, Any], depth: int) -> Any:
    first = next((line for line in lines if not _is_comment(line)), None)
    if first is None or depth > _MAX_DEPTH:
        return ""
    lines = lines[lines.index(first) :]
    indent, is_list = _indent(first), _is_item(first)
    if not is_list and not _KEY.match(first, indent):
        return _inline(lines, anchors)
    groups: list[list[str]] = []
    for line in lines:
        starts = _is_item(line) if is_list else _KEY.match(line, indent)
        if starts and _indent(line) == indent:
            groups.append([])
        if _indent(line) > indent or not _is_comment(line):
            groups[-1].append(line)
    if is_list:
        return [_value(group, indent + 1, anchors, depth) for group in groups]
    table = {}
    for group in groups:
        if key := _KEY.match(group[0], indent):
            table[key[1].strip("\"'")] = _value(group, key.end(), anchors, depth)
    merged = table.pop("<<", None)
    return {**merged, **table} if isinstance(merged, dict) else table


def _value(group: list[str], start: int, anchors: dict[str, Any], depth: int) -> Any:
    """The value that begins at column `start` of the group's first line."""
    head = group[0][start:].lstrip()
    column = len(group[0]) - len(head)
    if depth < _MAX_DEPTH and (anchor := _ANCHOR.match(head)):
        anchors[anchor[1]] = _value(group, column + anchor.end(), anchors, depth + 1)
        return anchors[anchor[1]]
    if head[:1] in ("|", ">"):
        return ("\n" if head[0] == "|" else " ").join(line.strip() for line in group[1:])
    return _block([" " * column + head, *group[1:]] if head else group[1:], anchors, depth + 1)


def _inline(lines: list[str], anchors: dict[str, Any]) -> Any:
    text = "\n".join(line.strip() for line in lines)
    if text[0] in "[{":
        return _flow(text, anchors)
    if quoted := re.match(_QUOTED, text):
        return _scalar(quoted[0], anchors)
    plain = (line.partition(" #")[0].strip() for line in lines if not _is_comment(line))
    return _scalar(" ".join(plain), anchors)


def _flow(text: str, anchors: dict[str, Any]) -> Any:
    stack: list[list[Any]] = [[]]
    for token in map(str.strip, _FLOW_TOKEN.findall(text)):
        if token in ("[", "{"):
            stack.append([])
        elif token in ("]", "}") and len(stack) > 1:
            items = stack.pop()
            pairs = zip(map(str, items[::2]), items[1::2])
            stack[-1].append(items if token == "]" else dict(pairs))
        elif token[0] != "#":
            stack[-1].append(_scalar(token, anchors))
    return stack[0][0] if stack[0] else ""


def _scalar(token: str, anchors: dict[str, Any]) -> Any:
    if token.startswith("*"):
        return anchors.get(token[1:], "")
    if token.startswith("'"):
        return token[1:-1].replace("\n", " ").replace("''", "'")
    if token.startswith('"'):
        body = re.sub(r"\\\n|(\\.)|(\n)", lambda m: m[1] or (" " if m[2] else ""), token[1:-1])
        return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), body)
    return token
