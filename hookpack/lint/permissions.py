"""Deny and ask rules that protect nothing."""

from collections.abc import Iterator
from typing import Any

from hookpack.diagnostics import Diagnostic
from hookpack.settings.schema import Located

_PATH_RULE_OF = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}


def permission_faults(document: dict[str, Any]) -> Iterator[Located]:
    permissions = document.get("permissions")
    live: set[str] = set()
    for kind in ("deny", "ask") if isinstance(permissions, dict) else ():
        listed = document["permissions"].get(kind)
        rules = [str(rule) for rule in listed] if isinstance(listed, list) else []
        live.update(rules)
        for index, rule in enumerate(rules):
            if fix := _form_fix(rule):
                problem = f"The {kind} rule `{rule}` is malformed, so the client skips it."
            elif (right := working_permission(rule)) not in live:
                problem = f"The {kind} rule `{rule}` is accepted but never applied."
                fix = f"Write `{right}`."
            else:
                continue
            yield ("permissions", kind, index), Diagnostic("dead-permission", problem, fix)


def working_permission(rule: str) -> str:
    """The rule in the form that the client applies, where that is certain."""
    tool, _, rest = rule.partition("(")
    if tool not in _PATH_RULE_OF or rest in ("", ")", "*)") or _form_fix(rule):
        return rule
    return f"{_PATH_RULE_OF[tool]}({rest}"


def _form_fix(rule: str) -> str:
    tool, bracket, rest = rule.strip().partition("(")
    argument = rest.removesuffix(")")
    if bracket and not rest.endswith(")"):
        return "End it with its closing bracket, as in `Bash(rm -rf *)`."
    if tool == "WebFetch" and argument not in ("", "*") and not argument.startswith("domain:"):
        return "Write `WebFetch` for every site, or `WebFetch(domain:HOST)`."
    if tool == "WebSearch" and argument != "*" and "*" in argument:
        return "Write `WebSearch`, which takes no wildcard."
    return ""
