"""`hookpack config`."""

from pathlib import Path
from typing import Any

import click

from hookpack.cli import completion
from hookpack.cli.common import format_option, managed_option, scope_option
from hookpack.cli.projects import in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.consent import mention_trust
from hookpack.install import configure
from hookpack.install.advice import advice_on_personal_options
from hookpack.install.configure import Target, find_targets, origin_of
from hookpack.project.options import effective_options, option_faults, read_options, require_option
from hookpack.runtime._options import ENABLED


# Unknown options pass as arguments, so that a value may start with a dash.
@click.command(
    "config",
    short_help="Show or set the options of installed packs.",
    context_settings={"ignore_unknown_options": True},
)
@click.argument("name", required=False, metavar="[PACK.KEY", shell_complete=completion.option_names)
@click.argument("values", nargs=-1, metavar="[VALUE]...]")
@click.option("--add", is_flag=True, help="Add the values to a list.")
@click.option("--remove", is_flag=True, help="Take the values out of a list.")
@click.option("--unset", is_flag=True, help="Put the default back.")
@scope_option("Default: the narrowest that has the pack. `local` is for you alone.")
@managed_option
@format_option
def command(
    name: str | None,
    values: tuple[str, ...],
    add: bool,
    remove: bool,
    unset: bool,
    scope_name: str | None,
    style: str,
) -> int:
    """Show or set options. A change applies at the next event.

    A string is given as it is; a list, like every other type, as JSON.

    \b
    Examples:
      hookpack config
      hookpack config protect-files.allow '["tests/fixtures/.env"]'
      hookpack config protect-files.allow --add .env.test
      hookpack config protect-files.allow --unset
      hookpack config --scope local test-gate.enabled false
    """
    pack, _, key = (name or "").partition(".")
    if pack.startswith("-"):
        raise click.NoSuchOption(name or "")
    _check_usage(key, values, add, remove, unset)

    def config_in(project: Path) -> int:
        targets = find_targets(project, scope_name, pack)
        if not key:
            _list(targets, style)
        elif unset:
            configure.unset_option(targets[0], key)
            _report(targets[0], key, None)
        elif add or remove:
            edit = configure.add_items if add else configure.remove_items
            _report(targets[0], key, edit(targets[0], key, values))
        elif values:
            _report(targets[0], key, configure.set_option(targets[0], key, values[0]))
        else:
            _get(targets[0], key, style)
        return 0

    return in_each_project(config_in, style)


def _check_usage(key: str, values: tuple[str, ...], add: bool, remove: bool, unset: bool) -> None:
    edits_list = add or remove
    if add and remove:
        raise click.UsageError("Give --add or --remove, not both.")
    if unset and (values or edits_list):
        raise click.UsageError("Give a value or --unset, not both.")
    if (unset or edits_list or values) and not key:
        raise click.UsageError("Name the option as PACK.KEY.")
    if "=" in key:
        raise click.UsageError("Put a space, not '=', between PACK.KEY and its value.")
    if edits_list and not values:
        raise click.UsageError("Name the values to add or remove.")
    if len(values) > 1 and not edits_list:
        raise click.UsageError("Give one value, in quotes if it has spaces, or use --add.")


def _report(target: Target, key: str, value: Any) -> None:
    scope, name = target.scope, f"{target.pack.name}.{key}"
    outcome = "is unset" if value is None else f"= {output.as_json(value)}"
    output.say(f"{name} {outcome} in {scope.label(scope.options_file)}")
    if scope != target.pack.scope:
        output.paragraphs(advice_on_personal_options(scope))
    elif origin_of(target, read_options(scope), key) not in (scope.name, None):
        undo = f"hookpack config --scope local {name} --unset"
        output.note(f"Your personal value still applies to you. `{undo}` removes it.")
    if key == ENABLED and value is False and target.pack.locked.entries:
        output.note("Its hooks that are not commands still run. Only `uninstall` stops those.")
    mention_trust(scope)


def _get(target: Target, key: str, style: str) -> None:
    metadata, layers = target.metadata, target.layers()
    require_option(metadata, key)
    value = effective_options(metadata, layers)[key]
    if style == "json":
        scope = origin_of(target, layers, key) or target.pack.scope.name
        output.report({"pack": metadata.name, "scope": scope, "key": key, "value": value})
    else:
        output.line(value if isinstance(value, str) else output.as_json(value))


def _list(targets: list[Target], style: str) -> None:
    rows = [row for target in targets for row in _rows(target)]
    if style == "json":
        output.report({"options": rows})
        return
    for row in rows:
        origin = row["scope"] if row["set"] else f"{row['scope']}, default"
        output.say(f"{row['pack']}.{row['key']} = {output.as_json(row['value'])}  ({origin})")
    if not rows:
        output.say("No installed pack has options.")


def _rows(target: Target) -> list[dict[str, Any]]:
    metadata, layers = target.metadata, target.layers()
    for fault in option_faults(metadata, layers):
        output.warn(fault.message)
    rows = []
    for key, value in effective_options(metadata, layers).items():
        origin = origin_of(target, layers, key)
        if origin or key in metadata.options:  # Every pack's switch is listed only once it is set.
            scope = origin or target.pack.scope.name
            row = {"pack": metadata.name, "scope": scope, "key": key, "value": value}
            rows.append({**row, "set": origin is not None})
    return rows
