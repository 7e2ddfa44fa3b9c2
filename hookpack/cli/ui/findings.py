"""An audit for people: worst first, and short."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from hookpack.audit.model import Audit, Runnable
from hookpack.audit.rules import RULES
from hookpack.cli.ui import output
from hookpack.diagnostics import LEVELS, Diagnostic, Place
from hookpack.runtime.text import shorten

_COLORS = {"high": "red", "medium": "yellow", "low": None}
_SHOWN_PER_RULE = 3  # Of those below high.
_INDENT = "    "


def show_audit(audit: Audit) -> None:
    show_findings(audit.findings)
    if audit.runnables:
        output.line("What would run", color="bold")
        _show_runnables(audit.runnables)
        output.line()
    if audit.boundaries:
        _prose(f"Not followed into: {', '.join(audit.boundaries)}.", "")
    counts = Counter(finding.level for finding in audit.findings)
    totals = ", ".join(f"{counts[level]} {level}" for level in reversed(LEVELS) if counts[level])
    if totals:
        output.line(f"Findings: {totals}.")
    else:
        output.line("No findings." if audit.runnables else "Nothing here would run.")


def show_findings(findings: Sequence[Diagnostic]) -> None:
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    for finding in sorted(findings, key=lambda each: -LEVELS.index(each.level)):
        groups.setdefault((finding.level, finding.rule), []).append(finding)
    for (level, name), group in groups.items():
        output.line(f"{level}: {name}", color=_COLORS[level])
        _prose(RULES[name].why, "  ")
        alike: dict[str, list[Diagnostic]] = {}
        for finding in group:
            alike.setdefault(finding.message, []).append(finding)
        repeats = list(alike.values())
        shown = repeats if level == "high" else repeats[:_SHOWN_PER_RULE]
        for finding, *others in shown:
            output.code(_where(finding.place), lead="  ")
            _prose(shorten(finding.message, 300), _INDENT)
            if finding.chain:
                _prose("via " + " > ".join(shorten(s.label, 60) for s in finding.chain), _INDENT)
            if others:
                _prose(f"also at {', '.join(_where(each.place) for each in others)}", _INDENT)
        if hidden := len(group) - sum(map(len, shown)):
            output.line(f"  and {hidden} more; `--format json` lists them all")
        output.line()


def _show_runnables(runnables: list[Runnable]) -> None:
    file = None
    for each in runnables:
        if each.kind == "pack":
            output.code(f"{each.when} {each.what}", lead="  ")
            file = None
            continue
        if each.place.file != file:
            file = each.place.file
            output.code(file, lead="  ")
        # Runs of blanks could push the rest of a command out of sight.
        text = output.one_line(f"{shorten(each.when, 60)}: {' '.join(each.what.split())}")
        _prose(shorten(text, 3 * (output.WIDTH - 10)), _INDENT, hang="  ")


def _where(place: Place) -> str:
    return f"{place.file}:{place.line}"


def _prose(text: str, lead: str, hang: str = "") -> None:
    """Unlike `output.say`, this breaks a long word: the text is the project's."""
    text = output.one_line(text).replace("\t", "\\t")
    output.lines(
        textwrap.wrap(
            text,
            output.WIDTH,
            initial_indent=lead,
            subsequent_indent=lead + hang,
            break_on_hyphens=False,
        )
    )
