"""`hookpack install`."""

import re
from pathlib import Path

import click

from hookpack.cli import completion
from hookpack.cli.common import (
    accept_option,
    agent_option,
    fingerprint_option,
    managed_option,
    scope_option,
)
from hookpack.cli.installing import install, parse_setting
from hookpack.cli.ui.consent import Consent
from hookpack.index.company import managed_base
from hookpack.install.request import Setting
from hookpack.project.scopes import MANAGED
from hookpack.runtime._facts.managed import FOLDERS, SYSTEM_FOLDER


def _target(_context: object, _option: object, text: str | None) -> str:
    folder = FOLDERS.get(text or "", text or "").replace("\\", "/")
    if text is not None and not re.fullmatch(r"([A-Za-z]:)?/[^\n]+", folder):
        raise click.BadParameter(f"give {', '.join(FOLDERS)} or an absolute path.")
    return folder.rstrip("/")


@click.command("install", short_help="Show what packs will run, ask, and install them.")
@click.argument(
    "requests",
    nargs=-1,
    metavar="[[INDEX/]PACK[SPEC] | ZIP]...",
    shell_complete=completion.known_names,
)
@scope_option("Where to install (default: project).", "project")
@click.option(
    "--set",
    "pairs",
    multiple=True,
    metavar="PACK.KEY=VALUE",
    help="Set an option.",
    shell_complete=completion.assignments,
)
@agent_option("Also start the packs in this agent.")
@fingerprint_option
@accept_option
@managed_option
@click.option(
    "--target",
    metavar="SYSTEM|DIR",
    callback=_target,
    help="Stage the managed scope for linux, macos, windows or this folder.",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")
@click.option("--yes", "-y", is_flag=True, help="Skip the question. Accepts no key or finding.")
def command(
    requests: tuple[str, ...],
    scope_name: str,
    pairs: tuple[str, ...],
    agents: tuple[str, ...],
    fingerprints: tuple[str, ...],
    accepted: tuple[str, ...],
    target: str,
    dry_run: bool,
    yes: bool,
) -> int:
    """Verify packs, show what they will run, ask, and install them.

    With no pack, restore what the lock names or, with no lock, offer the packs that suit the
    project.

    \b
    Examples:
      hookpack install
      hookpack install protect-files format-on-edit --yes
      hookpack install protect-files --set 'protect-files.secret=["*.vault"]'
      hookpack install --agent codex --agent gemini
      hookpack -C api -C web install 'acme/no-force-push<2'
      hookpack install team-1.0.0.zip --fingerprint SHA256:... --scope user
    """
    if target and (scope_name != MANAGED or managed_base() == Path(SYSTEM_FOLDER)):
        raise click.UsageError("--target goes with `--scope managed --managed-settings DIR`.")
    settings = [_setting(pair) for pair in pairs]
    consent = Consent(dry_run, yes, fingerprints, accepted)
    return install(list(requests), consent, scope_name, settings, agents, target)


def _setting(pair: str) -> Setting:
    if setting := parse_setting(pair):
        return setting
    raise click.BadParameter(f"{pair!r} is not PACK.KEY=VALUE.", param_hint="--set")
