"""`hookpack verify`."""

from pathlib import Path
from typing import Any

import click

from hookpack.cli.common import fingerprint_option, format_option, managed_option, scope_option
from hookpack.cli.projects import chosen_scopes, in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.progress import open_catalog
from hookpack.cli.ui.status import problem_row, show_statuses, status_document
from hookpack.errors import HookpackError
from hookpack.index.request import Request
from hookpack.install.revocations import add_revocations
from hookpack.project.obstacles import add_obstacles
from hookpack.project.requirements import Verdict, check_requirement, parse_requirement
from hookpack.project.rules import add_rule_faults
from hookpack.project.verification import check_scope


def _parse(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> list[Request]:
    try:
        return [parse_requirement(text) for text in texts]
    except HookpackError as error:
        raise click.BadParameter(str(error)) from error


@click.command("verify", short_help="Check that files, signatures, lock and settings agree.")
@fingerprint_option
@click.option(
    "--require",
    "required",
    multiple=True,
    metavar="PACK[SPEC]",
    callback=_parse,
    help="Fail if this pack is missing, too old or switched off, and list what loosens it.",
)
@click.option("--refresh", is_flag=True, help="Fetch each index, and fail on a revoked pack.")
@click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="NAME|DIR",
    help="Check this plugin, which the client installed itself, and nothing else.",
)
@scope_option("Check this scope only.")
@managed_option
@format_option
def command(
    fingerprints: tuple[str, ...],
    required: list[Request],
    refresh: bool,
    plugins: tuple[str, ...],
    scope_name: str | None,
    style: str,
) -> int:
    """Check that files, signatures, lock and settings agree, and exit 1 if not.

    It works offline, but for --refresh, and runs nothing of the project's.

    \b
    Examples:
      hookpack verify
      hookpack verify --require 'protect-files>=0.1' --require test-gate
      hookpack verify --fingerprint SHA256:... --format json
    """
    catalog = open_catalog(fingerprints)
    if plugins:
        if required or scope_name:
            raise click.UsageError("--plugin goes with neither --require nor --scope.")
        for source in catalog.sources() if refresh else ():
            catalog.open(source)
        return _verify_plugins(plugins, fingerprints, style)

    def verify_in(project: Path) -> int:
        scopes = chosen_scopes(project, scope_name)
        statuses = [check_scope(scope, fingerprints) for scope in scopes]
        if refresh:
            add_revocations(catalog, statuses, strict=True)
        add_obstacles(statuses)
        add_rule_faults(statuses)
        verdicts = [check_requirement(each, project, statuses) for each in required]
        ok = all(s.ok for s in statuses) and not any(verdict.problems for verdict in verdicts)
        if style == "json":
            document = status_document(project, statuses)
            output.report({**document, "ok": ok, "required": list(map(_row, verdicts))})
        else:
            show_statuses(statuses)
            for verdict in verdicts:
                _show(verdict)
        return 0 if ok else 1

    return in_each_project(verify_in, style)


def _verify_plugins(subjects: tuple[str, ...], fingerprints: tuple[str, ...], style: str) -> int:
    from hookpack.install.native_plugins import check_plugin

    copies = [copy for subject in subjects for copy in check_plugin(subject, fingerprints)]
    ok = not any(copy.problems for copy in copies)
    if style == "json":
        rows = [
            {"plugin": title, "folder": str(folder), "problems": list(map(problem_row, problems))}
            for folder, title, problems in copies
        ]
        output.report({"ok": ok, "plugins": rows})
    else:
        for folder, title, problems in copies:
            state, color = ("FAILED", "red") if problems else ("ok", None)
            output.line(f"{title}  {folder}  {state}", color=color)
            for problem in problems:
                output.say(problem.message, lead="  ")
    return 0 if ok else 1


def _row(verdict: Verdict) -> dict[str, Any]:
    return {
        "requirement": str(verdict.requirement),
        "ok": not verdict.problems,
        "problems": [problem_row(problem) for problem in verdict.problems],
        "loosened": [loosening._asdict() for loosening in verdict.loosened],
    }


def _show(verdict: Verdict) -> None:
    state, color = ("FAILED", "red") if verdict.problems else ("ok", None)
    output.line(f"required {verdict.requirement}: {state}", color=color)
    for problem in verdict.problems:
        output.say(problem.message, lead="  ")
    for scope, option, value, _ in verdict.loosened:
        output.line(f"  loosened by {option} = {output.as_json(value)} ({scope})", color="yellow")
