"""The everyday command lines that need no parser. Loading click would add a fifth to their time."""

import sys
from pathlib import Path

from hookpack.cli.projects import NAMED

_YES = ("--yes", "-y")


def run() -> int:
    """Any other line goes to click, which would call the same functions for these."""
    words = sys.argv[1:]
    if words[:1] == ["-C"] and words[2:]:
        NAMED.set((Path(words[1]),))
        words = words[2:]
    match words:
        case ["install", *rest] if all(word in _YES or word[:1] != "-" for word in rest):
            from hookpack.cli.installing import install
            from hookpack.cli.ui.consent import Consent

            requests = [word for word in rest if word not in _YES]
            return install(requests, Consent(yes=requests != rest))
        case ["list"]:
            from hookpack.cli.listing import list_packs

            return list_packs()
    from hookpack.cli import group

    return group.run()
