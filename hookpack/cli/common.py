"""What the commands share: their options, and running in each project."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from hookpack.cli.ui import output
from hookpack.errors import HookpackError
from hookpack.index.company import using_managed_base
from hookpack.project.scopes import KINDS, Scope, all_scopes, find_project, open_scope
from hookpack.runtime._facts.agents import HOOK_FILES

_F = TypeVar("_F", bound=Callable[..., Any])

format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json"]),
    default="text",
    help="How to print the report.",
)
fingerprint_option = click.option(
    "--fingerprint",
    "fingerprints",
    multiple=True,
    metavar="FP",
    help="Trust the key with this fingerprint (SHA256:...).",
)


def _use_managed(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder and not folder.is_dir() and context.command.name not in ("install", "add"):
        raise click.BadParameter(f"{folder} does not exist.")
    context.with_resource(using_managed_base(folder and Path(os.path.abspath(folder))))


managed_option = click.option(
    "--managed-settings",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    callback=_use_managed,
    expose_value=False,
    help="Use this folder of managed settings, not the system's.",
)


def scope_option(text: str, default: str | None = None) -> Callable[[_F], _F]:
    choice = click.Choice(list(KINDS))
    return click.option("--scope", "scope_name", type=choice, default=default, help=text)


def chosen_scopes(project: Path, name: str | None) -> list[Scope]:
    return [open_scope(project, name)] if name else all_scopes(project)


def named_directories() -> tuple[Path, ...]:
    directories: tuple[Path, ...] = click.get_current_context().obj
    return directories


def named_projects() -> list[Path]:
    return list(named_directories()) or [_implied_project()]


def in_each_project(
    action: Callable[[Path], int], style: str = "text", verdict: str = "failed"
) -> int:
    """Run the action in every project, whatever happens in the others. Returns the exit status."""
    directories = named_projects()
    if len(directories) == 1:
        return action(existing_folder(directories[0]))
    failed = []
    for directory in directories:
        output.line(f"== {directory}", color="bold", err=style != "text")
        try:
            status = action(existing_folder(directory))
        except (HookpackError, OSError) as error:
            output.failure(error)
            status = 1
        if status:
            failed.append(str(directory))
    if names := ", ".join(failed):
        output.failure(f"{len(failed)} of {len(directories)} projects {verdict}: {names}")
    return 1 if failed else 0


def in_each_folder(action: Callable[[Path], int], *, quiet: bool = False) -> int:
    """As `in_each_project`, for a command that judges this very folder and never one above."""
    directories = named_directories()
    if directories and not quiet:
        return in_each_project(action)
    return max(action(existing_folder(each)) for each in directories or [_current_folder()])


def _current_folder() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError as error:
        raise HookpackError("The current folder no longer exists. Go to the project.") from error


def _implied_project() -> Path:
    here = _current_folder()
    project = find_project(here)
    if project != here:
        output.note(
            f"The project is {project}. Claude Code loads its hooks only when started in that "
            "very folder."
        )
    return project


def existing_folder(directory: Path) -> Path:
    if not os.path.isdir(directory):
        raise HookpackError(f"{directory} is not a folder. Give `-C` a project's folder.")
    return directory.resolve()


def agent_option(text: str) -> Callable[[_F], _F]:
    choice = click.Choice(list(HOOK_FILES))
    return click.option("--agent", "agents", multiple=True, type=choice, help=text)
