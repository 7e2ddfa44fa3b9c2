"""`hookpack upgrade`."""

from pathlib import Path

import click

from hookpack.cli import completion
from hookpack.cli.common import accept_option, fingerprint_option, managed_option, scope_option
from hookpack.cli.dialogue import carry_out
from hookpack.cli.projects import in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.consent import Consent
from hookpack.cli.ui.progress import open_catalog
from hookpack.errors import HookpackError
from hookpack.index.request import Request, parse_request
from hookpack.install.plan import Plan
from hookpack.install.upgrade import Upgrade, plan_upgrade
from hookpack.project.scopes import open_scope


@click.command("upgrade", short_help="Show what newer versions change, ask, and install them.")
@click.argument(
    "texts", nargs=-1, metavar="[PACK[SPEC]]...", shell_complete=completion.installed_names
)
@scope_option("Where to upgrade (default: project).", "project")
@managed_option
@fingerprint_option
@accept_option
@click.option(
    "--check", is_flag=True, help="Change nothing, and exit 1 if anything is out of date."
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")
@click.option("--yes", "-y", is_flag=True, help="Skip the question. Accepts no key or finding.")
def command(
    texts: tuple[str, ...],
    scope_name: str,
    fingerprints: tuple[str, ...],
    accepted: tuple[str, ...],
    check: bool,
    dry_run: bool,
    yes: bool,
) -> int:
    """Show what newer versions change in code, events and capabilities, ask, and install them.

    Each pack stays with its index, and within the specifier that it was installed with.

    \b
    Examples:
      hookpack upgrade
      hookpack upgrade --check
      hookpack -C api -C web upgrade 'no-force-push<2' --yes
    """
    requests = [_parse(text) for text in texts]
    catalog = open_catalog(fingerprints)

    stranded: list[str] = []

    def check_in(project: Path) -> int:
        return _report(plan_upgrade(catalog, open_scope(project, scope_name), requests))

    def prepare(project: Path, notes: list[str]) -> Plan | None:
        upgrade = plan_upgrade(catalog, open_scope(project, scope_name), requests)
        for withdrawal in upgrade.withdrawals:
            output.line(withdrawal, color="red")
        notes += upgrade.notes
        stranded.extend(upgrade.stranded)
        return upgrade.plan

    with catalog.refreshing():
        if check:
            return in_each_project(check_in, verdict="are not up to date")
        status = carry_out(prepare, Consent(dry_run, yes, fingerprints, accepted))
    if stranded and not dry_run:
        names = ", ".join(dict.fromkeys(stranded))
        raise HookpackError(f"Revoked, with no newer version to take its place: {names}.")
    return status


def _report(upgrade: Upgrade) -> int:
    for withdrawal in upgrade.withdrawals:
        output.line(withdrawal, color="red")
    if plan := upgrade.plan:
        for pack in plan.packs:
            was = pack.previous or pack.locked
            output.line(f"{pack.candidate.name} {was.version} -> {pack.locked.version}")
        if plan.runtime.previous != plan.runtime.locked:
            output.line(f"hookpack's runtime -> {plan.runtime.locked.version}")
    output.paragraphs(upgrade.notes)
    return 1 if plan or upgrade.withdrawals else 0


def _parse(text: str) -> Request:
    if request := parse_request(text):
        return request
    raise click.BadParameter(f"{text!r} is not a pack's name.", param_hint="PACK")
