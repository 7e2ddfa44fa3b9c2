"""The files that a shell command has edited, as opposed to copied or generated."""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from hookpack.runtime._shell.evaluate import evaluate
from hookpack.runtime._shell.programs.effects import NOTHING, Effects
from hookpack.runtime.shell.model import UNKNOWN, Call, ShellError, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks
    from hookpack.runtime.event import Event

# For coarse file times, and for the hooks that ran before this one.
SLACK_S = 5
_GENERATED = frozenset(("generated",))


class _Targets(Effects):
    fetched = _GENERATED

    def __init__(self) -> None:
        self.paths: dict[str, None] = {}
        self.overwritten: set[str] = set()

    def write(self, path: str, stream: Stream, append: bool, line: int) -> None:
        super().write(path, stream, append, line)
        if not append and os.path.normpath(path) in self.paths:
            self.overwritten.add(os.path.realpath(path))

    def changes(self, path: str, marks: Marks = NOTHING, is_copy: bool = False) -> None:
        if not (marks or is_copy or UNKNOWN in path):
            self.paths[os.path.normpath(path)] = None

    def unknown(self, call: Call) -> Stream:
        return Stream(marks=_GENERATED)


def written_by(command: str, event: Event) -> tuple[list[str], set[str]]:
    """The files, and those among them of which nothing old is left."""
    oldest = time.time() - event.data.get("duration_ms", 60_000) / 1000 - SLACK_S
    # The event says where the command ended, so a `cd` may have started higher up.
    starts = [event.cwd]
    if "cd " in command:
        starts = [*paths.ancestors(event.cwd, event.pack.project)[:4], event.pack.project]
    targets = _Targets()
    for cwd in dict.fromkeys(starts):
        try:
            evaluate(command, cwd, targets, {"CLAUDE_PROJECT_DIR": event.pack.project})
        except ShellError:
            break
    # The time tells which branch, and which starting folder, was the real one.
    written = [p for p in targets.paths if os.path.isfile(p) and os.stat(p).st_mtime >= oldest]
    return written, targets.overwritten
