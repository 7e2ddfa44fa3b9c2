"""`hookpack index`: finds the subcommand, and imports only its module."""

import importlib

import click

# Each subcommand's module, and its function there.
_COMMANDS = {
    "add": ("index_sources", "add"),
    "list": ("index_sources", "list_sources"),
    "remove": ("index_sources", "remove"),
    "init": ("index_writing", "init"),
    "revoke": ("index_writing", "revoke"),
    "keys": ("index_writing", "keys"),
    "renew": ("index_writing", "renew"),
}


class _IndexGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name]
        found: click.Command = getattr(importlib.import_module(f"{__package__}.{module}"), function)
        return found


@click.group("index", cls=_IndexGroup)
def command() -> None:
    """Use a team's index of packs, or keep one.

    \b
    Examples:
      hookpack index add acme https://packs.example.com --fingerprint SHA256:...
      hookpack index init ./index --name acme --key ~/.ssh/hookpack
    """
