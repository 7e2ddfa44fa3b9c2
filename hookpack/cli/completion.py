"""What the shell offers after Tab. It fetches nothing, and runs nothing of a project's."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hookpack.errors import HookpackError
from hookpack.project.scopes import all_scopes, find_project

if TYPE_CHECKING:
    from hookpack.bundle.metadata import Metadata
    from hookpack.project.installed import Installed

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
    from hookpack.index.builtin import builtin_names

    return [*builtin_names(), *_installed(context)]


@_completer
def option_names(context: click.Context) -> Iterable[str]:
    return _options(map(_metadata, _installed(context).values()))


@_completer
def assignments(context: click.Context) -> Iterable[str]:
    from hookpack.index.builtin import builtin_metadata, builtin_names

    packs = [*map(builtin_metadata, builtin_names()), *map(_metadata, _installed(context).values())]
    return [f"{name}=" for name in _options(packs)]


@_completer
def pack_commands(context: click.Context) -> Iterable[str]:
    pack = _installed(context).get(context.params["name"])
    return _metadata(pack).commands if pack and not context.params.get("words") else ()


def _options(packs: "Iterable[Metadata]") -> list[str]:
    from hookpack.project.options import declared_options

    return [f"{pack.name}.{key}" for pack in packs for key in declared_options(pack)]


def _metadata(pack: "Installed") -> "Metadata":
    from hookpack.project.copies import installed_metadata

    return installed_metadata(*pack)


def _installed(context: click.Context) -> "dict[str, Installed]":
    """Each pack in the narrowest scope that has it."""
    from hookpack.project.installed import installed_packs

    named = context.find_root().params.get("directories")
    project = Path(named[0]).expanduser() if named else find_project(Path.cwd())
    packs = reversed(installed_packs(all_scopes(project)))
    return {pack.name: pack for pack in packs}
