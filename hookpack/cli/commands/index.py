"""`hookpack index`: finds the subcommand, and imports only its module."""

import click

from hookpack.cli.group import LazyGroup

_PLACES = {
    "add": "index_sources.add",
    "list": "index_sources.list_sources",
    "remove": "index_sources.remove",
    "init": "index_writing.init",
    "revoke": "index_writing.revoke",
    "keys": "index_writing.keys",
    "renew": "index_writing.renew",
}


@click.group("index", cls=LazyGroup, places=_PLACES)
def command() -> None:
    """Use a team's index of packs, or keep one.

    \b
    Examples:
      hookpack index add acme https://packs.example.com --fingerprint SHA256:...
      hookpack index init ./index --name acme --key ~/.ssh/hookpack
    """
