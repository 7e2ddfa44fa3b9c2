"""Configuration as values that know their line. Repeated keys are all kept."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.context import Context
from hookpack.audit.tree import Unreadable
from hookpack.diagnostics import Place
from hookpack.settings.document import BOM, MAX_DEPTH, codec_of, is_blank
from hookpack.settings.spans import Span, without_comments

MAX_NODES = 50_000
_ALLOWS_COMMENTS = ".gemini/settings.json"
_STRING = r'"(?:[^"\\]++|\\.)*+"?'


class Node(NamedTuple):
    key: str
    value: Any
    place: Place
    members: list["Node"]

    def each(self, *keys: str) -> Iterator["Node"]:
        """The values at the end of a path of keys."""
        for member in self.members:
            if member.key == keys[0]:
                yield from member.each(*keys[1:]) if keys[1:] else [member]

    def within(self, *keys: str) -> Iterator["Node"]:
        """The members of those values."""
        for node in self.each(*keys):
            yield from node.members

    def text(self, key: str) -> str:
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return value if isinstance(value, str) else ""

    @property
    def items(self) -> list["Node"]:
        """For a key that takes one value or a list of them."""
        return self.members if isinstance(self.value, list) else [self]

    @property
    def word(self) -> str:
        return self.value if isinstance(self.value, str) else json.dumps(self.value, default=str)


def as_node(key: str, value: object, place: Place) -> Node:
    """For a value whose lines are not known."""
    if isinstance(value, dict):
        return Node(key, value, place, [as_node(str(k), each, place) for k, each in value.items()])
    items = value if isinstance(value, list) else ()
    return Node(key, value, place, [as_node("", each, place) for each in items])


def read_text(scan: Scan, rel: str) -> str | None:
    """A file that the client would load. None if it is absent or, with a finding, unreadable."""
    try:
        data = scan.tree.read(rel)
    except Unreadable as error:
        report_unreadable(scan, rel, error.reason, error.level)
        return None
    return None if data is None else data.decode(codec_of(data)[0], "replace").removeprefix(BOM)


def list_folder(scan: Scan, rel: str) -> list[str]:
    try:
        return scan.tree.list(rel)
    except Unreadable as error:
        report_unreadable(scan, rel, error.reason, error.level)
        return []


def report_unreadable(scan: Scan, rel: str, reason: str, level: str | None = None) -> None:
    scan.report("unreadable", Place(rel, 1), (), reason, level)
    scan.review(rel, f"(unreadable: {reason}; {scan.tree.digest(rel)})")


def review_value(scan: Scan, name: str, value: Any) -> None:
    text = json.dumps(value, indent=2, ensure_ascii=False, sort_keys=True, default=str)
    scan.review(name, text + "\n")


def read_json(scan: Scan, rel: str) -> Node | None:
    """Reads past comments and trailing commas, so that a file the client drops is audited too."""
    text = read_text(scan, rel)
    if text is None or is_blank(text):
        return None
    if rel.endswith(_ALLOWS_COMMENTS):
        text = without_comments(text)
    try:
        try:
            json.loads(text)
        except json.JSONDecodeError as error:
            scan.report("invalid-config", Place(rel, error.lineno), (), "it is not strict JSON")
            text = _without_extras(text)
        return _JsonReader(scan, rel, text).node(Span.root(text))
    except json.JSONDecodeError:
        scan.review(rel, text)
        _follow_loose_commands(scan, rel, text)
    except (ValueError, RecursionError):
        report_unreadable(scan, rel, "it has too many values, or they are nested too deep")
    return None


def _follow_loose_commands(scan: Scan, rel: str, text: str) -> None:
    """No client loads broken JSON, but one added comma would bring its commands to life."""
    context = Context(scan, {"CLAUDE_PROJECT_DIR": scan.tree.root})
    for number, line in enumerate(text.split("\n"), 1):
        for literal in re.findall(rf'"(?:command|\w+Helper)"\s*:\s*({_STRING})', line):
            with suppress(json.JSONDecodeError):
                here = context.via("command in a broken file", Place(rel, number))
                here.follow(json.loads(literal))


def container(scan: Scan, key: str, place: Place, members: list[Node], keyed: bool) -> Node:
    if not keyed:
        return Node(key, [member.value for member in members], place, members)
    value = {}
    for member in members:
        if member.key in value:
            scan.report("duplicate-key", member.place, (), member.key)
        value[member.key] = member.value
    return Node(key, value, place, members)


class _JsonReader:
    def __init__(self, scan: Scan, rel: str, text: str) -> None:
        self.scan, self.rel, self.count = scan, rel, 0
        self.line_ends = [match.start() for match in re.finditer("\n", text)]

    def node(self, span: Span, depth: int = 0) -> Node:
        self.count += 1
        if depth > MAX_DEPTH or self.count > MAX_NODES:
            raise ValueError
        place = Place(self.rel, bisect_left(self.line_ends, span.member_start) + 1)
        if not isinstance(span.value, dict | list):
            return Node(span.key or "", span.value, place, [])
        members = [self.node(member, depth + 1) for member in span.members]
        return container(self.scan, span.key or "", place, members, isinstance(span.value, dict))


def _without_extras(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0][0] == '"' else re.sub(".", " ", match[0])

    return re.sub(rf"{_STRING}|,(?=\s*+[\]}}])", blank, without_comments(text))
