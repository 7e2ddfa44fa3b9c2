"""The built-in packs that suit a project, judged by its files."""

import glob
import os
from pathlib import Path

from hookpack.bundle.metadata import Suit
from hookpack.index.builtin import builtin_metadata, builtin_names
from hookpack.index.request import Request
from hookpack.install.candidate import Candidate
from hookpack.install.lookup import from_builtin
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import VCS_MARKERS, ancestors, checkout_top


def suggest(project: Path) -> list[Candidate]:
    candidates = []
    for name in builtin_names():
        offers = (_offer(project, name, suit) for suit in builtin_metadata(name).suits)
        if offer := next(filter(None, offers), None):
            candidates.append(offer)
    return candidates


def _offer(project: Path, name: str, suit: Suit) -> Candidate | None:
    found = _first_match(project, suit.any)
    if (suit.any and not found) or _first_match(project, suit.none):
        return None
    candidate = from_builtin(Request(None, name))
    if not found or "*" in suit.any:
        return candidate._replace(why=suit.why)
    return candidate._replace(why=f"{suit.why.rstrip('.')} (found {found})", evidence=found)


def _first_match(project: Path, patterns: list[str]) -> str | None:
    for entry in patterns:
        pattern, _, text = entry.partition("#")
        below = pattern.removeprefix(".../")
        folders = [project] if below == pattern else _up_to_checkout(project)
        if below == "$P4CONFIG":
            below = glob.escape(os.environ.get("P4CONFIG", ""))
        for folder in folders:
            for name in glob.iglob(below, root_dir=folder):
                if not text or text.encode() in read_start(str(folder / name), 1 << 20):
                    return name
    return None


def _up_to_checkout(project: Path) -> list[Path]:
    top = checkout_top(str(project), VCS_MARKERS)
    return [Path(each) for each in ancestors(str(project), top)]
