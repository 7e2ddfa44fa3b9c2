"""Hooks that cannot stand beside each other."""

from pathlib import Path

from hookpack.errors import HookpackError
from hookpack.install.merging import settled_lock
from hookpack.project.entries import pack_named, present_entries
from hookpack.project.handlers import is_ours
from hookpack.project.scopes import Scope, all_scopes
from hookpack.project.small_files import read_if_present
from hookpack.runtime.text import printable, shorten
from hookpack.settings.entries import Entry

_EVENT = "WorktreeCreate"


def refuse_second_creator(
    scope: Scope, adding: dict[str, list[Entry]], present: list[Entry]
) -> None:
    """The client runs every WorktreeCreate hook and uses one path, so the other tree is lost.

    `adding` has the entries of each pack that is being installed; `present`, the scope's own.
    """
    names = [name for name, entries in adding.items() if any(e.event == _EVENT for e in entries)]
    if not names:
        return
    advice = "The client would run both and make two trees."
    if len(names) > 1:
        raise HookpackError(
            f"{names[0]} and {names[1]} both have a {_EVENT} hook. {advice} Install one of them."
        )
    for other in all_scopes(scope.project):
        entries = present if other == scope else _entries_in(other.settings_file)
        for entry in (each for each in entries if each.event == _EVENT):
            pack = pack_named(entry) or (_shared_creator(other) if is_ours(entry, other) else None)
            if pack == names[0]:
                continue  # An upgrade, or a second scope, where only the narrower copy acts.
            handler = entry.handler
            action = str(handler.get("command") or handler.get("url") or handler.get("type"))
            first = f"the pack {pack}" if pack else f"`{printable(shorten(action, 200))}`"
            fix = f"Run `{other.command(f'uninstall {pack}')}`" if pack else "Remove that one"
            raise HookpackError(
                f"{names[0]} has a {_EVENT} hook, and {other.label(other.settings_file)} already "
                f"has one: {first}. {advice} {fix} first."
            )


def _shared_creator(scope: Scope) -> str | None:
    lock = settled_lock(scope)
    packs = lock.packs if lock else {}
    return next(
        (name for name in packs if packs[name].shared and _EVENT in packs[name].events), None
    )


def _entries_in(settings_file: Path) -> list[Entry]:
    try:
        return present_entries(read_if_present(settings_file), str(settings_file))
    except HookpackError:
        return []  # The client drops such a file whole.
