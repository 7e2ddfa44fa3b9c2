"""The command line: finds the subcommand, and parses its arguments."""

import importlib
from pathlib import Path
from typing import Any

import click

from hookpack import __version__
from hookpack.cli.main import COMMANDS, INTERRUPTED
from hookpack.cli.projects import NAMED

_PLACES = {name: f"{name.replace('-', '_')}.command" for name in COMMANDS}


class LazyGroup(click.Group):
    """Imports only the command that is used."""

    def __init__(self, *args: Any, places: dict[str, str], **options: Any) -> None:
        """`places` has each command as MODULE.FUNCTION, in `commands/`."""
        super().__init__(*args, **options)
        self.places = places

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.places:
            return None
        module, _, function = f"hookpack.cli.commands.{self.places[cmd_name]}".rpartition(".")
        command: click.Command = getattr(importlib.import_module(module), function)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self.places and not ctx.resilient_parsing:
            from difflib import get_close_matches

            for meant in get_close_matches(args[0], self.places, 1, 0.75):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {meant}?")
        return super().resolve_command(ctx, args)


@click.group(
    cls=LazyGroup, places=_PLACES, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "-C",
    "directories",
    multiple=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The project. Repeat it to run the command in several.",
)
@click.version_option(__version__, message="hookpack %(version)s")
def hookpack(directories: tuple[Path, ...]) -> None:
    """Install signed packs of Claude Code hooks.

    \b
    Examples:
      hookpack install                  offer the packs that suit this project
      hookpack install protect-files    show what it will run, ask, install it
      hookpack -C api -C web verify     check two projects
    """
    NAMED.set(directories)


def run() -> int:
    try:
        # Click would expand wildcards on Windows, and option values are often patterns.
        status = hookpack.main(
            prog_name="hookpack", standalone_mode=False, windows_expand_args=False
        )
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    return int(status or 0)
