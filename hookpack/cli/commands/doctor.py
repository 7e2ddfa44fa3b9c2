"""`hookpack doctor`."""

import os
from pathlib import Path
from typing import Any

import click

from hookpack.cli.common import format_option, managed_option
from hookpack.cli.projects import in_each_project, named_directories
from hookpack.cli.ui import output
from hookpack.diagnostics import Diagnostic
from hookpack.doctor.examine import Examination, examine


@click.command("doctor", short_help="Find hooks that would silently not work, with their fixes.")
@click.option("--fix", is_flag=True, help="Show the fixes that are certain, ask, and make them.")
@click.option("--yes", "-y", is_flag=True, help="With --fix, skip the question.")
@managed_option
@format_option
def command(fix: bool, yes: bool, style: str) -> int:
    """Check that every hook here, hand-written ones too, will really run; exit 1 if not.

    It reads user, project, local and managed settings, and runs nothing of the project's.

    \b
    Examples:
      hookpack doctor
      hookpack doctor --fix
      hookpack -C api doctor --format json
    """
    if yes and not fix:
        raise click.UsageError("--yes goes with --fix.")
    if fix and style == "json":
        raise click.UsageError("--fix shows a diff, so it cannot go with --format json.")

    def examine_in(project: Path) -> int:
        if fix:
            _fix(project, yes)
        named = named_directories() or os.environ.get("CLAUDE_PROJECT_DIR")
        result = examine(project, project if named else Path.cwd())
        if style == "json":
            output.report(_document(project, result))
        else:
            _show(result)
        return 0 if result.ok else 1

    return in_each_project(examine_in, style)


def _fix(project: Path, yes: bool) -> None:
    from hookpack.cli.ui.changes import show_change
    from hookpack.cli.ui.consent import Consent, confirm
    from hookpack.doctor.mending import apply_mends, plan_mends
    from hookpack.project.comparison import FileChange

    mends = plan_mends(project)
    if not mends:
        output.say("No fault here has a fix that is certain.")
        return
    for mend in mends:
        if mend.makes_executable:
            output.line(f"{mend.label}: make it executable", color="bold")
        if mend.before.replace(b"\r\n", b"\n") == mend.after != mend.before:
            output.line(f"{mend.label}: convert CRLF to LF", color="bold")
        elif mend.before != mend.after:
            show_change(FileChange(mend.label, mend.before, mend.after))
    files = output.count(len(mends), "file")
    confirm(f"Change {files}", (), Consent(False, yes, (), ()))
    apply_mends(mends)
    output.say(f"Changed {files}.", color="green")


def _level(finding: Diagnostic) -> str:
    return "error" if finding.is_error else "warning"


def _document(project: Path, result: Examination) -> dict[str, Any]:
    findings = [
        {
            "rule": finding.rule,
            "level": _level(finding),
            "file": finding.place.file or None,
            "line": finding.place.line or None,
            "event": finding.event,
            "problem": finding.problem,
            "fix": finding.fix,
        }
        for finding in result.findings
    ]
    return {"project": str(project), "ok": result.ok, **result._asdict(), "findings": findings}


def _show(result: Examination) -> None:
    alike: dict[object, list[Diagnostic]] = {}
    for finding in result.findings:
        # Relative paths differ only in the path, and one fix shows how to mend them all.
        words = "" if finding.rule == "relative-path" else finding.message
        likeness = (finding.rule, words, finding.level, finding.place.file)
        alike.setdefault(likeness, []).append(finding)
    for finding, *others in alike.values():
        file, line = finding.place
        place = f"{file}:{line}" if line else file
        heading = (_level(finding), finding.rule, place, finding.event)
        color = "red" if finding.is_error else "yellow"
        output.line("  ".join(filter(None, heading)), color=color)
        output.say(finding.problem, lead="  ")
        output.say(finding.fix, lead="  Fix: ")
        if lines := [str(other.place.line) for other in others if other.place.line]:
            output.say(
                ", ".join(lines), lead="  Also on lines " if lines[1:] else "  Also on line "
            )
        output.line()
    errors = sum(finding.is_error for finding in result.findings)
    warnings = len(result.findings) - errors
    client = f" for Claude Code {result.client}" if result.client else ""
    hooks, files = (
        output.count(result.hooks, "hook"),
        output.count(len(result.files), "settings file"),
    )
    found = f"{output.count(errors, 'error')}, {output.count(warnings, 'warning')}"
    output.say(f"Checked {hooks} in {files}{client}: {found}.")
