"""Whether a rule's conditions hold, for an event, an example or a question to `explain`."""

from __future__ import annotations

from hookpack.runtime._rules.signs import text_in
from hookpack.runtime._wildcards import matches
from hookpack.runtime.patterns import Patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookpack.runtime._rules.commands import Invocation
    from hookpack.runtime._rules.reading import Rule

_MAX_TIME_FACTOR = 8  # A long text gets more time for each megabyte.


class Edit:
    """`names` are its spellings from the project's root: none if it is outside."""

    def __init__(self, path: str, names: list[str], added: Callable[[], str | None]) -> None:
        self.path = path
        self.names = names
        self.added = added


class Situation:
    """What rules are tried on. None stands for what an example leaves open, and always holds."""

    folder = ""
    tool: str | None = None
    tool_input: dict[str, Any] | None = None
    prompt: str | None = None
    source: str | None = None

    def invocations(self) -> list[Invocation]:
        return []

    def edits(self) -> list[Edit]:
        return []

    def branch(self, folder: str, switched_to: str = "") -> str | None:
        return None


class Hit:
    """Where a rule matched, and on which files or which call."""

    def __init__(self, folder: str, files: list[str], call: Invocation | None = None) -> None:
        self.call = call
        self.folder = folder
        self.files = files


def find_hit(rule: Rule, situation: Situation) -> Hit | None:
    """TimeoutError if a regular expression takes too long."""
    if not _has_plain_conditions(rule, situation):
        return None
    if "command" in rule:
        for call in situation.invocations():
            is_named = any(map(call.matches, rule["command"]))
            is_meant = is_named and not any(map(call.is_within, rule.get("unless", ())))
            if is_meant and _is_on_branch(rule, situation, call.folder, call.branch):
                return Hit(call.folder, [], call)
        return None
    hit = Hit(situation.folder, [])
    if rule.keys() & {"edit", "adds", "changed", "unless_changed"}:
        hit.files = _matching_files(rule, situation.edits())
        if not hit.files:
            return None
        if rule["on"] != "stop":
            hit.folder = hit.files[0].rpartition("/")[0] or hit.folder
    return hit if _is_on_branch(rule, situation, hit.folder) else None


def _has_plain_conditions(rule: Rule, situation: Situation) -> bool:
    for key, value in (("tool", situation.tool), ("source", situation.source)):
        if key in rule and value is not None and not _is_listed(value, rule[key]):
            return False
    if "prompt" in rule and not _finds(rule["prompt"], situation.prompt):
        return False
    given = situation.tool_input
    return given is None or all(
        _finds(source, text_in(given.get(field))) for field, source in rule.get("input", {}).items()
    )


def _matching_files(rule: Rule, edits: list[Edit]) -> list[str]:
    if "unless_changed" in rule and _among(edits, rule["unless_changed"]):
        return []
    named = _among(edits, rule.get("edit") or rule.get("changed") or ["*"])
    return [edit.path for edit in named if "adds" not in rule or _finds(rule["adds"], edit.added())]


def _among(edits: list[Edit], lines: list[str]) -> list[Edit]:
    # In a .gitignore `./x` matches nothing, and a file in a named folder cannot be left out.
    patterns = Patterns(
        line.replace("./", "/", 1) if line.lstrip("!")[:2] == "./" else line for line in lines
    )
    return [edit for edit in edits if any(_is_named(name, patterns) for name in edit.names)]


def _is_named(name: str, patterns: Patterns) -> bool:
    parts = name.split("/")
    for pattern in patterns.last_first:
        depths = range(1, len(parts) + 1)
        if any(pattern.matches(parts[:depth], depth < len(parts)) for depth in depths):
            return not pattern.negated
    return False


def _is_on_branch(rule: Rule, situation: Situation, folder: str, switched_to: str = "") -> bool:
    if "branch" not in rule or (branch := situation.branch(folder, switched_to)) is None:
        return True
    return bool(branch) and _is_listed(branch, rule["branch"])


def _is_listed(name: str, patterns: list[str]) -> bool:
    """The last pattern that matches decides. A list that begins with `!` starts from everything."""
    for pattern in reversed(patterns):
        if matches(pattern.removeprefix("!"), name):
            return not pattern.startswith("!")
    return patterns[0].startswith("!")


def _finds(source: str, text: str | None) -> bool:
    if text is None:
        return True
    import re

    from hookpack.runtime._time_limit import SECONDS, TimeLimit

    expression = re.compile(source, re.MULTILINE)
    with TimeLimit(SECONDS * min(1 + len(text) / 2**20, _MAX_TIME_FACTOR)):
        return expression.search(text.replace("\r\n", "\n")) is not None
