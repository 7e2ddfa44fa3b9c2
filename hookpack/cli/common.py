"""The options that commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from hookpack.index.company import using_managed_base
from hookpack.project.scopes import KINDS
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
key_option = click.option(
    "--key",
    "key_file",
    metavar="FILE",
    help="An OpenSSH Ed25519 key, the .pub of one in ssh-agent, or env:NAME. "
    "Default: the key in $HOOKPACK_SIGNING_KEY.",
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


def agent_option(text: str) -> Callable[[_F], _F]:
    choice = click.Choice(list(HOOK_FILES))
    return click.option("--agent", "agents", multiple=True, type=choice, help=text)


def _known_rules(_context: object, _option: object, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        from hookpack.audit.rules import RULES

        if name not in RULES:
            raise click.BadParameter(f"{name!r} is no rule. Each finding names its own.")
    return names


accept_option = click.option(
    "--accept",
    "accepted",
    multiple=True,
    metavar="RULE",
    callback=_known_rules,
    help="Accept the high findings of this rule.",
)
