"""`hookpack audit`."""

import json
import os
from pathlib import Path

import click

from hookpack.audit.model import Audit
from hookpack.audit.scan import audit_bundle, audit_repository_or_pack
from hookpack.cli.common import fingerprint_option
from hookpack.cli.projects import in_each_project, named_directories
from hookpack.cli.ui import output
from hookpack.diagnostics import LEVELS
from hookpack.errors import HookpackError
from hookpack.runtime.paths import checkout_top, relative


@click.command("audit", short_help="Show what a folder or a pack would make Claude Code run.")
@click.argument("target", metavar="[DIR|ZIP|PACK]", required=False)
@click.option(
    "--fail-on",
    type=click.Choice(LEVELS),
    default="high",
    show_default=True,
    help="Exit 1 on a finding of this level or above.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "sarif"]),
    default="text",
    help="How to print the report.",
)
@click.option("--baseline", type=Path, metavar="FILE", help="Leave out the findings in this file.")
@click.option(
    "--write-baseline", "new_baseline", type=Path, metavar="FILE", help="Accept today's findings."
)
@fingerprint_option
def command(
    target: str | None,
    fail_on: str,
    style: str,
    baseline: Path | None,
    new_baseline: Path | None,
    fingerprints: tuple[str, ...],
) -> int:
    """Show what a folder, a bundle or a pack would make Claude Code run.

    It runs nothing, and reads nothing outside the folder's checkout.

    \b
    Examples:
      hookpack audit
      hookpack audit team-1.0.0.zip --fail-on medium
      hookpack audit --format sarif > hookpack.sarif
      hookpack audit --baseline .claude/audit-baseline.json
    """
    if baseline and new_baseline:
        raise click.UsageError("Give --baseline or --write-baseline, not both.")
    of_packs: dict[str, Audit] = {}

    def audit_in(folder: Path) -> int:
        audit = _audit(folder, target, fingerprints, of_packs)
        if file := baseline or new_baseline:
            audit = _past_baseline(audit, folder / file, is_new=bool(new_baseline))
        failing = LEVELS[LEVELS.index(fail_on) :]
        failed = any(finding.level in failing for finding in audit.findings)
        if style == "sarif":
            from hookpack.audit.sarif import sarif_document

            click.echo(json.dumps(sarif_document(audit, _from_top(folder / (target or "")))))
        elif style == "json":
            from hookpack.audit.report import audit_document

            subject = target or str(folder)
            output.report({"target": subject, "ok": not failed, **audit_document(audit)})
        else:
            from hookpack.cli.ui.findings import show_audit

            show_audit(audit)
        return int(failed)

    # The client loads the folder that it starts in, so no parent is looked for.
    return in_each_project(audit_in, style) if named_directories() else audit_in(Path.cwd())


def _past_baseline(audit: Audit, file: Path, *, is_new: bool) -> Audit:
    from hookpack.audit.baseline import read_baseline, without_accepted, write_baseline

    if is_new:
        write_baseline(file, audit)
    rest = without_accepted(audit, read_baseline(file))
    accepted = output.count(len(audit.findings) - len(rest.findings), "finding")
    output.note(f"{file.name} accepts {accepted}.")
    return rest


def _from_top(path: Path) -> str:
    """The way from the top of its checkout to an audited folder."""
    real = os.path.realpath(path)
    top = checkout_top(real) if path.is_dir() else None
    return f"{relative(real, top) or '.'}/" if top else ""


def _audit(
    folder: Path, target: str | None, fingerprints: tuple[str, ...], of_packs: dict[str, Audit]
) -> Audit:
    path = folder / (target or "")
    if target is None or path.is_dir():
        return audit_repository_or_pack(path, fingerprints)
    from hookpack.cli.ui.progress import open_catalog
    from hookpack.index.request import is_file_request
    from hookpack.install.resolve import resolve

    if is_file_request(target):
        return audit_bundle(resolve(open_catalog(), [str(path)])[0].bundle)
    if path.exists() or os.path.isabs(target) or target.startswith("."):
        raise HookpackError(f"{target} is not a folder. Name a folder, a .zip file or a pack.")
    from hookpack.project.signers import is_builtin

    if target not in of_packs:
        bundle = resolve(open_catalog(), [target])[0].bundle
        of_packs[target] = audit_bundle(bundle, verified=is_builtin(bundle))
    return of_packs[target]
