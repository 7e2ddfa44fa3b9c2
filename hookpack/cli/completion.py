"""What the shell offers after Tab. It fetches nothing, and runs nothing of a project's."""

from collections.abc import Callable, Iterable
from pathlib import Path

import click

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_metadata, builtin_names
from hookpack.project.copies import installed_metadata
from hookpack.project.installed import Installed, installed_packs
from hookpack.project.options import declared_options
from hookpack.project.scopes import all_scopes, find_project

Completer = Callable[[click.Context, click.Parameter, str], list[str]]


def _completer(words: Callable[[click.Context], Iterable[str]]) -> Completer:
    def complete(context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        try:
            return sorted({word for word in words(context) if word.startswith(start)})
        except (HookpackError, OSError):
            return []  # The command itself will say what is wrong.

    return complete


@_completer
def installed_names(context: click.Context) -> Iterable[str]:
    return _installed(context)


@_completer
def known_names(context: click.Context) -> Iterable[str]:
    return [*builtin_names(), *_installed(context)]


@_completer
def option_names(context: click.Context) -> Iterable[str]:
    return _options(_installed_metadata(context))


@_completer
def assignments(context: click.Context) -> Iterable[str]:
    packs = [*map(builtin_metadata, builtin_names()), *_installed_metadata(context)]
    return [f"{name}=" for name in _options(packs)]


@_completer
def pack_commands(context: click.Context) -> Iterable[str]:
    pack = _installed(context).get(context.params["name"])
    return installed_metadata(*pack).commands if pack and not context.params.get("words") else ()


def _options(packs: Iterable[Metadata]) -> list[str]:
    return [f"{pack.name}.{key}" for pack in packs for key in declared_options(pack)]


def _installed_metadata(context: click.Context) -> list[Metadata]:
    return [installed_metadata(*pack) for pack in _installed(context).values()]


def _installed(context: click.Context) -> dict[str, Installed]:
    """Each pack in the narrowest scope that has it."""
    named = context.find_root().params.get("directories")
    project = Path(named[0]).expanduser() if named else find_project(Path.cwd())
    packs = reversed(installed_packs(all_scopes(project)))
    return {pack.name: pack for pack in packs}
