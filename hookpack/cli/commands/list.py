"""`hookpack list`."""

import click

from hookpack.cli.common import format_option, managed_option, scope_option
from hookpack.cli.listing import list_packs


@click.command("list", short_help="List the installed packs and their state.")
@scope_option("List this scope only.")
@click.option("--offline", is_flag=True, help="Ask no index for revocations.")
@managed_option
@format_option
def command(scope_name: str | None, offline: bool, style: str) -> int:
    """List the installed packs, with the state of each and when it last acted here.

    \b
    Examples:
      hookpack list
      hookpack list --scope user --format json
    """
    return list_packs(scope_name, offline, style)
