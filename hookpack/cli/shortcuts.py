"""The everyday command lines that need no parser. Loading click would add a fifth to their time."""

import sys
from pathlib import Path

from hookpack.cli.projects import NAMED
from hookpack.project.scopes import KINDS


def run() -> int:
    """Any other line goes to click, which would call the same functions for these."""
    words = sys.argv[1:]
    if words[:1] == ["-C"] and words[2:]:
        NAMED.set((Path(words[1]),))
        words = words[2:]
    if words[:1] == ["install"] and (status := _install(words[1:])) is not None:
        return status
    if words == ["list"]:
        from hookpack.cli.listing import list_packs

        return list_packs()
    from hookpack.cli import group

    return group.run()


def _install(words: list[str]) -> int | None:
    """None, with nothing done, if the line has another option or a mistake."""
    from hookpack.cli.installing import install, parse_setting
    from hookpack.cli.ui.consent import Consent

    requests, settings, scope_name, yes = [], [], "project", False
    while words:
        if words[0].startswith(("--scope=", "--set=")):
            words = [*words[0].split("=", 1), *words[1:]]
        match words:
            case ["--yes" | "-y", *words]:
                yes = True
            case ["--scope", name, *words] if name in KINDS:
                scope_name = name
            case ["--set", pair, *words] if setting := parse_setting(pair):
                settings.append(setting)
            case [request, *words] if not request.startswith("-"):
                requests.append(request)
            case _:
                return None
    return install(requests, Consent(yes=yes), scope_name, settings)
