"""`hookpack run`."""

from pathlib import Path

import click

from hookpack.cli import completion
from hookpack.cli.common import managed_option, scope_option
from hookpack.cli.projects import chosen_scopes, in_each_project, named_directories
from hookpack.errors import HookpackError
from hookpack.project.format1.launch import run_folder_command
from hookpack.project.installed import require_installed
from hookpack.project.launch import run_pack_command
from hookpack.project.verification import trusted_bundle


@click.command(
    "run",
    short_help="Run one of a pack's own commands.",
    context_settings={"allow_interspersed_args": False},
)
@scope_option("The copy to run (default: the narrowest scope's).")
@managed_option
@click.argument("name", metavar="PACK", shell_complete=completion.installed_names)
@click.argument(
    "words",
    nargs=-1,
    metavar="COMMAND [ARG]...",
    type=click.UNPROCESSED,
    shell_complete=completion.pack_commands,
)
def command(scope_name: str | None, name: str, words: tuple[str, ...]) -> int:
    """Verify an installed pack, then run one of its own commands.

    All that follows PACK goes to the pack. `hookpack show PACK` lists its commands.

    \b
    Examples:
      hookpack run protect-files explain .env
      hookpack run format-on-edit explain src/app.py
    """

    def run_in(project: Path) -> int:
        pack = require_installed(chosen_scopes(project, scope_name), name)
        bundle = trusted_bundle(*pack)
        commands = bundle.metadata.commands
        if not commands or not bundle.metadata.uses_launcher:
            raise HookpackError(f"{name} has no commands. `hookpack show {name}` describes it.")
        if not words or words[0] not in commands:
            raise click.UsageError(f"Name one of {name}'s commands: {', '.join(commands)}.")
        here = project if named_directories() else Path.cwd()
        if pack.locked.loose:
            return run_folder_command(pack.scope, name, here, words)
        return run_pack_command(pack.scope, name, here, words)

    return in_each_project(run_in)
