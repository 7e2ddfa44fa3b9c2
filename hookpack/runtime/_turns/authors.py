"""Whose a changed file is, by the journals of this session and of the others."""

from __future__ import annotations

import os

from hookpack.runtime._turns import calls
from hookpack.runtime._turns.snapshot import changed_at
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import relative
from hookpack.runtime.state import state_path

MAX_JOURNAL = 64 << 20
# A call is noted a little after it ends, and a formatter may then write its files again.
SLACK_S = 5.0
NEVER = float("inf")
_SOURCE = (
    ".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".rs", ".go", ".java", ".kt",
    ".cs", ".fs", ".c", ".h", ".cc", ".cpp", ".rb", ".php", ".sh", ".sql", ".toml", ".yaml", ".yml",
)  # fmt: skip


class Activity:
    """What the calls in some journals did since `began`, or only those of one `agent`."""

    def __init__(self, journals: list[str], root: str, began: float, agent: str = "") -> None:
        self.edited: set[str] = set()
        self.commands: list[tuple[float, float]] = []
        self.named: dict[str, list[tuple[float, float]]] = {}
        self.background_since = NEVER
        real_root = os.path.realpath(root)
        for journal in journals:
            rows = read_start(journal, MAX_JOURNAL).decode("utf-8", "replace").split("\0")
            for row in rows[:-1]:
                try:
                    kind, first, last, caller, path = row.split(" ", 4)
                    start, end = float(first), float(last)
                except ValueError:
                    continue  # Cut short by a full disk.
                if end < began or agent not in ("", caller):
                    continue
                if kind == calls.COMMAND:
                    self.commands.append((start, end))
                elif kind == calls.BACKGROUND:
                    self.background_since = min(self.background_since, start)
                elif inside := relative(os.path.realpath(path), real_root):
                    if kind == calls.NAMED:
                        self.named.setdefault(inside, []).append((start, end))
                    else:
                        self.edited.add(inside)

    def has_edited(self, path: str) -> bool:
        """A nested repository is one path, edited when a file in it is."""
        return path in self.edited or any(name.startswith(path + "/") for name in self.edited)

    def named_at(self, path: str, moment: float) -> bool:
        times = self.named.get(path, ())
        return any(start - SLACK_S <= moment <= end + SLACK_S for start, end in times)

    def distance(self, moment: float) -> float:
        """Seconds between a moment and the nearest command. A running task is the last resort."""
        gaps = [max(start - moment, moment - end, 0) for start, end in self.commands]
        return min([*gaps, SLACK_S if moment > self.background_since - SLACK_S else NEVER])


def other_journals(session_id: str, began: float) -> list[str]:
    sessions, own = state_path("sessions"), calls.journal_path(session_id)
    found = []
    for name in os.listdir(sessions):
        journal = os.path.join(sessions, name, calls.FOLDER, "calls")
        try:
            if journal != own and os.stat(journal).st_mtime >= began - 1:
                found.append(journal)
        except OSError:
            continue
    return found


def is_ours(root: str, path: str, ours: Activity, theirs: Activity, is_complete: bool) -> bool:
    """Unless our journal `is_complete`, a change is ours until another session claims it."""
    if ours.has_edited(path):
        return True
    if theirs.has_edited(path):
        return False
    moment = changed_at(f"{root}/{path}")
    # Nothing says when a file went, or when a nested repository changed.
    if not moment or os.path.isdir(f"{root}/{path}"):
        ran_something = bool(ours.commands) or ours.background_since < NEVER
        return ran_something or not (is_complete or theirs.commands)
    if ours.named_at(path, moment) != theirs.named_at(path, moment):
        return ours.named_at(path, moment)
    near, their_near = ours.distance(moment), theirs.distance(moment)
    if near <= min(SLACK_S, their_near):
        return True
    return their_near > SLACK_S and not is_complete


def is_source(path: str) -> bool:
    """Such a file may be someone's work, even if it was saved while a check ran."""
    return path.endswith(_SOURCE)
