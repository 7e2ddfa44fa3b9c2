"""Matchers and `if` conditions that can never hold. A repository's pattern is never run."""

import re
import warnings
from collections.abc import Iterator

from hookpack.diagnostics import WARNING, Diagnostic, error_if
from hookpack.runtime._facts.events import EVENTS
from hookpack.runtime._facts.tools import TOOL_NAMES
from hookpack.settings.entries import Entry

_EVERYTHING = (None, "", "*", ".*")
_MAX_PATTERN = 2000
_USE_IF = (
    'Match the tool\'s name alone, and put the rule in the handler\'s `if` field: `"if": "{}"`.'
)


def exact_names(matcher: str | None) -> list[str] | None:
    """The names in a matcher that the client compares exactly; None for a pattern."""
    if not matcher or not re.fullmatch(r"[A-Za-z0-9_|, -]+", matcher):
        return None
    return [name.strip() for name in re.split("[|,]", matcher) if name.strip()]


def matcher_faults(entry: Entry) -> Iterator[Diagnostic]:
    matcher, info = entry.matcher, EVENTS.get(entry.event)
    if matcher is None or matcher in _EVERYTHING or info is None or entry.event == "FileChanged":
        return
    names = exact_names(matcher)
    if info.matcher_field is None:
        problem = f"{entry.event} ignores the matcher `{matcher}`, so the hook runs every time."
        fix = "Remove the matcher, and filter in the script."
        yield Diagnostic("ignored-matcher", problem, fix, WARNING)
    elif names is None:
        yield from _pattern_faults(matcher, info.matcher_field == "tool_name")
    elif info.matcher_field == "tool_name":
        yield from _tool_faults(matcher, names)
    elif info.values and (dead := [name for name in names if name not in info.values]):
        fix = f"Use {', '.join(info.values)}."
        why = f"{entry.event} has no such {info.matcher_field}"
        yield _dead("|".join(dead), why, fix, certain=len(dead) == len(names))


def condition_faults(entry: Entry) -> Iterator[Diagnostic]:
    condition, info = entry.handler.get("if"), EVENTS.get(entry.event)
    if not isinstance(condition, str) or not condition or info is None:
        return
    tool = condition.partition("(")[0]
    names = exact_names(entry.matcher)
    if info.matcher_field != "tool_name":
        problem = f"A handler with `if` never runs on {entry.event}, which has no tool call."
        yield Diagnostic("dead-if", problem, "Remove `if`, and test the condition in the script.")
    elif re.search(r"[\s|,=]", tool) or re.search(r"\) *(\|\|?|&&|,|or) *[A-Z]\w+\(", condition):
        problem = f"`if` takes one permission rule for one tool, which `{condition}` is not."
        fix = "Give each rule, such as `Bash(git push *)`, a handler of its own."
        yield Diagnostic("dead-if", problem, fix)
    elif (right := TOOL_NAMES.get(tool.lower(), tool)) != tool:
        yield Diagnostic("dead-if", f"`if` names `{tool}`, which is no tool.", f"Write `{right}`.")
    elif names and tool in TOOL_NAMES.values() and _family(tool) not in map(_family, names):
        problem = f"`if` is about {tool}, which the matcher `{entry.matcher}` never lets through."
        yield Diagnostic("dead-if", problem, f"Add {tool} to the matcher.")


def _family(tool: str) -> str:
    return "Agent" if tool == "Task" else tool


def _dead(part: str, why: str, fix: str, certain: bool = True) -> Diagnostic:
    return Diagnostic(
        "dead-matcher", f"The matcher `{part}` can never fire: {why}.", fix, error_if(certain)
    )


def _tool_faults(matcher: str, names: list[str]) -> Iterator[Diagnostic]:
    if names == ["MultiEdit"]:
        yield _dead(matcher, "the client no longer has that tool", "Write `Edit|Write`.")
    for name in names:
        right = TOOL_NAMES.get(name.lower())
        if right and right not in names:
            yield _dead(name, "tool names are case-sensitive", f"Write `{right}`.")
        elif name.startswith("mcp__") and not name[5:].partition("__")[2]:
            fix = f"Write `{name.rstrip('_')}__.*`."
            yield _dead(name, "it is compared with a tool's whole name", fix)
        elif " " in name:
            fix = "Separate tools with `|`; arguments go in the handler's `if` field."
            yield _dead(name, "no tool's name holds a space", fix)
    if not any(n.lower() in TOOL_NAMES or n.startswith("mcp__") or " " in n for n in names):
        problem = f"The matcher `{matcher}` names no tool that hookpack knows."
        fix = "Use a tool's name, such as `Bash` or `Edit|Write`."
        yield Diagnostic("dead-matcher", problem, fix, WARNING)


def _pattern_faults(matcher: str, on_tools: bool) -> Iterator[Diagnostic]:
    if len(matcher) > _MAX_PATTERN:
        return
    why = "it is tried on the tool's name only"
    if on_tools:
        for rule in re.finditer(r"(?:^|[|,] ?)((\w+)\(([^()]+)\))(?![?*])", matcher):
            whole, tool, inside = rule.groups()
            endings = inside.removeprefix("?:").split("|")
            if tool.lower() in TOOL_NAMES and not any(
                end in ("", ".*") or (tool + end).lower() in TOOL_NAMES for end in endings
            ):
                yield _dead(whole, f"{why}, not its arguments", _USE_IF.format(whole))
                return
        if "==" in matcher or all(
            re.search(r"\w:(?!\*)|\w:\*.|/|\\\.(?![?*])|\w \w", part) for part in matcher.split("|")
        ):
            pairs = re.findall(r"(\w+):([^|]+)", matcher) or [("Edit", "*.ts")]
            rules = [f"{tool}({pattern})" for tool, pattern in pairs]
            others = f" Give `{'`, `'.join(rules[1:])}` a handler each too." if rules[1:] else ""
            yield _dead(matcher, why, _USE_IF.format(rules[0]) + others)
            return
    if not _compiles(matcher):
        fix = "Write `.*` for any text; file patterns go in the handler's `if` field."
        yield _dead(matcher, "it is not a valid regular expression", fix)


def _compiles(pattern: str) -> bool:
    # Escapes and special groups are where JavaScript's syntax and Python's differ.
    plain = re.sub(r"\(\?(?:<?[=!]|<\w+>)", "(", re.sub(r"\\.|\[\^\]", ".", pattern))
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(plain)
    except (re.error, RecursionError, OverflowError):
        return False
    return True
