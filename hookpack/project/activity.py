"""What the packs have done in a project, from the records that `runtime/_log.py` writes."""

import json
import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hookpack.runtime import _log, paths
from hookpack.runtime._worktrees import in_source

_LAST_TIME = 32_000_000_000  # In the year 2984. Beyond it, not every system can name the date.


class Decision(NamedTuple):
    time: float
    session: str
    pack: str
    event: str
    action: str
    reason: str
    project: str  # Where the session started.


class Activity(NamedTuple):
    last_run: float | None  # Most runs decide nothing.
    decisions: list[Decision]  # Oldest first.

    def sessions(self) -> list[list[Decision]]:
        """The newest session first, and the decisions of each in their order."""
        found: dict[str, list[Decision]] = {}
        for decision in self.decisions:
            found.setdefault(decision.session, []).append(decision)
        return sorted(found.values(), key=lambda session: -session[-1].time)

    def last_of(self, pack: str) -> Decision | None:
        return next((each for each in reversed(self.decisions) if each.pack == pack), None)


def read_activity(project: Path) -> Activity:
    """Sessions that started in a subfolder, or in a worktree of the project, count too."""
    own = Path(_log.decisions_path(str(project)))
    real = os.path.realpath(project)
    top = paths.checkout_top(real) or real
    times = []
    decisions: list[Decision] = []
    # Just after a full file has been set aside, that is all there is.
    for name in {str(file).removesuffix(".1") for file in own.parent.glob("*.jsonl*")}:
        file, earlier = Path(name), Path(f"{name}.1")
        rows = chain(_rows(earlier), _rows(file))
        first = next(rows, None)
        if file == own or (first and _belongs(first.project, real, top)):
            times.append((file if file.exists() else earlier).stat().st_mtime)
            decisions += [first, *rows] if first else []
    return Activity(max(times, default=None), sorted(decisions, key=lambda each: each.time))


def _rows(file: Path) -> Iterator[Decision]:
    """Without lines of another format, and those that a full disk cut short."""
    try:
        lines = file.open("rb")
    except FileNotFoundError:
        return
    with lines:
        for line in lines:
            try:
                # The row after one that was cut short starts in the middle of its line.
                row = json.loads(line[line.rindex(b'{"format"') :])
                decision = Decision(*(row[field] for field in Decision._fields))
                is_sound = row["format"] == _log.FORMAT and 0 <= decision.time < _LAST_TIME
            except (ValueError, KeyError, TypeError, RecursionError):
                continue
            if is_sound and all(isinstance(text, str) for text in decision[1:]):
                yield decision


def _belongs(start: str, project: str, top: str) -> bool:
    # The worktree pack's usual place, which still tells once the tree is gone.
    if paths.relative(start, f"{top}.worktrees") is not None:
        return True
    for folder in (start, _in_source(start)):
        if paths.relative(folder, project) is not None:
            return True
        if folder in paths.ancestors(project, top):
            return True
    return False


def _in_source(folder: str) -> str:
    """For a folder of a worktree, its counterpart in the checkout that the tree came from."""
    return in_source(paths.ancestors(folder, paths.checkout_top(folder))) or folder
