"""`hookpack verify`."""

from pathlib import Path

import click

from hookpack.cli import output
from hookpack.cli.common import (
    chosen_scopes,
    fingerprint_option,
    format_option,
    in_each_project,
    scope_option,
)
from hookpack.cli.status import show_statuses, status_document
from hookpack.project.verification import check_scope


@click.command("verify", short_help="Check that files, signatures, lock and settings agree.")
@fingerprint_option
@scope_option("Check this scope only.")
@format_option
def command(fingerprints: tuple[str, ...], scope_name: str | None, style: str) -> int:
    """Check that files, signatures, lock and settings agree, and exit 1 if not.

    It works offline and runs nothing of the project's.

    \b
    Examples:
      hookpack verify
      hookpack verify --fingerprint SHA256:... --format json
    """

    def verify_in(project: Path) -> int:
        scopes = chosen_scopes(project, scope_name)
        statuses = [check_scope(scope, fingerprints) for scope in scopes]
        if style == "json":
            output.report(status_document(project, statuses))
        else:
            show_statuses(statuses)
        return 0 if all(status.ok for status in statuses) else 1

    return in_each_project(verify_in, style)
