"""Which projects a command is for, and running it in each."""

import os
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

from hookpack.cli.ui import output
from hookpack.errors import HookpackError
from hookpack.project.scopes import Scope, all_scopes, find_project, open_scope

NAMED: ContextVar[tuple[Path, ...]] = ContextVar("the folders given with -C", default=())


def chosen_scopes(project: Path, name: str | None) -> list[Scope]:
    return [open_scope(project, name)] if name else all_scopes(project)


def named_directories() -> tuple[Path, ...]:
    return NAMED.get()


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
