"""Hooks that each work alone, but not together."""

import re
from collections.abc import Iterator
from pathlib import Path

from hookpack.diagnostics import WARNING, Diagnostic
from hookpack.doctor.machine import script_path
from hookpack.doctor.model import Hook
from hookpack.lint.calls import calls_of, text_of
from hookpack.lint.matchers import exact_names
from hookpack.lint.worktrees import OBSERVER
from hookpack.project.handlers import is_hookpacks, pack_of
from hookpack.settings.entries import Entry, same_action

_MAX_COMPARED = 100


def clash_findings(hooks: list[Hook], project: Path) -> Iterator[Diagnostic]:
    creators = [hook for hook in hooks if hook.entry.event == "WorktreeCreate"][:_MAX_COMPARED]
    for hook in creators:
        if _is_general_logger(hook.entry, hooks, project):
            yield hook.finding(_logger_fault(hook.entry, project))
    for first, second in _pairs(creators):
        problem = f"Another WorktreeCreate hook is at {_place(first)}. Both run; one path is used."
        yield second.finding(Diagnostic("two-worktree-creators", problem, "Remove one of them."))
    rewriters = [
        hook
        for hook in hooks
        if hook.entry.event == "PreToolUse" and "updatedInput" in _code(hook.entry, project)
    ]
    for first, second in _pairs(rewriters[:_MAX_COMPARED]):
        problem = (
            f"This hook and the one at {_place(first)} both rewrite one tool's input. They run at "
            "once on the original, and only one `updatedInput` is kept."
        )
        fix = "Join them into one script, or give them matchers that do not overlap."
        yield second.finding(Diagnostic("competing-rewrites", problem, fix))


def _pairs(hooks: list[Hook]) -> Iterator[tuple[Hook, Hook]]:
    for position, second in enumerate(hooks):
        rivals = (first for first in hooks[:position] if _compete(first.entry, second.entry))
        if first := next(rivals, None):
            yield first, second


def _compete(a: Entry, b: Entry) -> bool:
    if same_action(a, b) or (is_hookpacks(a) and is_hookpacks(b) and pack_of(a) == pack_of(b)):
        return False  # The client runs one of two equal commands, and one copy of a pack acts.
    if a.event != "PreToolUse":
        return True
    # `Bash(git *)` and `Bash(npm *)` are about different calls.
    starts = [re.split(r"[*:)]", entry.handler.get("if", ""))[0] for entry in (a, b)]
    if not any(x.startswith(y) for x, y in (starts, starts[::-1])):
        return False
    return any(
        x.startswith(y[:-1]) if y.endswith("*") else x == y
        for first, second in ((a, b), (b, a))
        for x in _tools(first.matcher)
        for y in _tools(second.matcher)
    )


def _tools(matcher: str | None) -> list[str]:
    """The matcher's alternatives, each a name or a prefix and `*`."""
    parts = re.sub(r"\(\?:|[()^$]", "", matcher or "*").split("|")
    return exact_names(matcher) or [re.sub(r"[^\w-].*", "*", part) for part in parts]


def _code(entry: Entry, project: Path) -> str:
    if entry.handler["type"] != "command":
        return ""
    words = [entry.handler["command"], *entry.handler.get("args", [])]
    code = "\n".join([*words, _text_of_scripts(entry, project)])
    return re.sub(r"(?m)^[ \t]*(?:#|//).*", "", code)


def _text_of_scripts(entry: Entry, project: Path) -> str:
    scripts = calls_of(entry.handler, project).scripts if "command" in entry.handler else []
    return "\n".join(filter(None, (text_of(script_path(each, project)) for each in scripts)))


def _is_general_logger(entry: Entry, hooks: list[Hook], project: Path) -> bool:
    """Whether the same script or address is on unrelated events too, and makes no tree."""

    def target(other: Entry) -> object:
        if other.handler["type"] != "command":
            return other.handler.get("url")
        return calls_of(other.handler, project).scripts or other.handler["command"]

    own = target(entry)
    events = {h.entry.event for h in hooks if target(h.entry) == own}
    makes_tree = r"worktree\W{1,6}add|worktreePath|\bclone\b|\bcheckout\b|workspace\W{1,6}add"
    return (
        not is_hookpacks(entry)
        and len(events - {"WorktreeCreate", "WorktreeRemove"}) >= 2
        and not re.search(makes_tree, _code(entry, project))
    )


def _logger_fault(entry: Entry, project: Path) -> Diagnostic:
    """Certain only of a script that was read, and that does nothing special for this event."""
    code = _text_of_scripts(entry, project)
    if code and not re.search(r"""(?:==|case) *["']WorktreeCreate|WorktreeCreate"?\)""", code):
        return OBSERVER
    problem = "This hook also serves other events. Unless it prints a path here, worktrees fail."
    return OBSERVER._replace(problem=problem, level=WARNING)


def _place(hook: Hook) -> str:
    file, line = hook.finding(OBSERVER).place
    return f"{file}:{line}"
