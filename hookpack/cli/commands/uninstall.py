"""`hookpack uninstall`."""

from pathlib import Path

import click

from hookpack.cli import completion
from hookpack.cli.common import agent_option, managed_option, scope_option
from hookpack.cli.projects import in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.consent import mention_trust
from hookpack.install.advice import advice_on_removal
from hookpack.install.survey import leftovers
from hookpack.install.uninstall import uninstall
from hookpack.project.scopes import open_scope


@click.command("uninstall", short_help="Remove packs, with their entries and options.")
@click.argument("names", nargs=-1, metavar="PACK...", shell_complete=completion.installed_names)
@click.option("--all", "everything", is_flag=True, help="Remove every pack of the scope.")
@agent_option("Remove the entries for this agent.")
@scope_option("Where to remove them from (default: project).", "project")
@managed_option
@click.option("--yes", "-y", is_flag=True, hidden=True, expose_value=False)
def command(
    names: tuple[str, ...], everything: bool, agents: tuple[str, ...], scope_name: str
) -> int:
    """Remove packs, with their settings entries and options. Asks nothing.

    \b
    Examples:
      hookpack uninstall format-on-edit
      hookpack uninstall --all --scope user
    """
    if bool(names or agents) == everything:
        raise click.UsageError("Name the packs to remove, or pass --all.")

    def uninstall_in(project: Path) -> int:
        scope = open_scope(project, scope_name)
        removal = uninstall(scope, None if everything else list(names), agents)
        for agent in agents:
            output.say(f"Removed the entries for {agent}.")
        for name in removal.names:
            output.say(f"Removed {name} from {scope_name} scope.")
            if name in removal.dropped_options:
                output.line(f"  Its options were {output.as_json(removal.dropped_options[name])}")
            for sentence in leftovers(name, project if removal.scope.kind.in_project else None):
                output.line(f"  {sentence}")
        for name in names:
            if name not in removal.names:
                output.say(f"{name} was already removed.")
        if removal.options.after is not None and not removal.remaining.packs:
            label = removal.scope.label(removal.options.path)
            output.say(f"Left {label}, as it holds more than these packs' options.")
        elif removal.names and not removal.remaining.packs and scope.folder.is_dir():
            output.say(f"Left {scope.label(scope.folder)}/, as it holds files of yours.")
        if everything and not removal.names:
            output.say(f"No packs are installed at {scope_name} scope.")
        output.paragraphs(advice_on_removal(scope, removal.names))
        mention_trust(removal.scope)
        return 0

    return in_each_project(uninstall_in)
