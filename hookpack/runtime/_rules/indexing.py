"""Work out the literal text without which each rule cannot match. `signs.py` looks for it."""

from __future__ import annotations

import re
import shlex
import sys

from hookpack.runtime._rules.commands import flag_spellings, program_name, spellings
from hookpack.runtime._rules.moments import MOMENTS
from hookpack.runtime._rules.reading import read_rules, text_of
from hookpack.runtime._rules.signs import words_of
from hookpack.runtime.fastjson import dumps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._rules.reading import Rule

_WILD = re.compile(r"\[.*\]|\\.|[*?/ ]")


def make_index(data: bytes) -> dict[str, Any]:
    rules, faults = read_rules(data)
    index: dict[str, Any] = {"faults": []}
    for fault in faults:
        line = text_of(data, "replace").count("\n", 0, fault.position) + 1 if fault.position else 0
        index["faults"].append(f"line {line}: {fault.problem}" if line else fault.problem)
    for rule in rules:
        rule.pop("examples", None)
        index.setdefault(MOMENTS[rule["on"]].event, []).append([signs_of(rule), dumps(rule)])
    return index


def signs_of(rule: Rule) -> dict[str, Any]:
    """Each sign is a list of choices. An empty text is in everything."""
    signs: dict[str, Any] = {}
    if "command" in rule:
        patterns = [each for pattern in rule["command"] for each in spellings(pattern)]
        signs["command"] = [_needed_words(pattern) for pattern in patterns]
    if rule["on"] != "stop" and ("edit" in rule or "adds" in rule):
        patterns = [each for each in rule.get("edit", ["*"]) if not each.startswith("!")]
        signs["edit"] = [_longest_literal(pattern.removeprefix("./")) for pattern in patterns]
    if "tool" in rule:
        signs["tool"] = [_longest_literal(name) for name in rule["tool"]]
    if source := rule.get("adds") or rule.get("prompt") or _first_field(rule):
        signs["text"] = needed_texts(source)
    return {} if rule["on"] == "stop" else signs


def _first_field(rule: Rule) -> str:
    return next(iter(rule.get("input", {}).values()), "")


def _needed_words(pattern: str) -> list[str]:
    program, *rest = shlex.split(pattern)
    # A short flag may stand in a cluster, and a wildcard in a longer word.
    plain = [word for word in rest if word.startswith("--") or not word.startswith("-")]
    plain = [word for word in plain if len(flag_spellings(pattern, word.partition("=")[0])) == 1]
    literal = [word for word in [program_name(program), *plain] if not set(word) & set("*?[")]
    return sorted(words_of(" ".join(literal)))


def _longest_literal(pattern: str) -> str:
    return max(_WILD.split(pattern), key=len).casefold()


def needed_texts(source: str) -> list[str]:
    """Texts of which every match of the regular expression holds one, with case folded."""
    try:
        parser = sys.modules.get("re._parser") or sys.modules["sre_parse"]
        return _needed(parser.parse(source))
    except (AttributeError, KeyError, TypeError, ValueError):
        return [""]  # The parser is private to CPython. Without it, the expression is always tried.


def _needed(items: Any) -> list[str]:
    choices, run = [], ""
    for operation, value in items:
        if operation.name == "LITERAL":
            run += chr(value)
            continue
        choices.append([run.casefold()])
        run = ""
        if operation.name == "BRANCH":
            choices.append([text for branch in value[1] for text in _needed(branch)])
        elif operation.name == "SUBPATTERN" or (operation.name.endswith("_REPEAT") and value[0]):
            choices.append(_needed(value[-1]))
    return max([*choices, [run.casefold()]], key=lambda texts: min(map(len, texts)))
