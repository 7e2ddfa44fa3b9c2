"""When the agent's shell commands ran, by the session's transcripts."""

from __future__ import annotations

import os
import time

from hookpack.runtime import _transcript
from protect_work.reading import list_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_FRESH_NS = 5_000_000_000
_NEVER = 1 << 80


class Run:
    """Times are in nanoseconds. `end` is 0 for a command that did not run, or still does."""

    def __init__(self, identifier: str, command: str = "", start: int = _NEVER) -> None:
        self.identifier = identifier
        self.command = command
        self.start = start
        self.end = 0
        self.is_in_background = False


class Runs:
    def __init__(self, transcript: str, known_identifiers: Iterable[str]) -> None:
        self._transcript = transcript
        self._known = list(known_identifiers)
        self._runs: list[Run] | None = None
        self._tries_left = 10 if transcript else 0

    def find(self, fits: Callable[[Run], bool], moment: int) -> Run | None:
        """The client writes its transcript a little late, so a fresh `moment` is waited for."""
        while True:
            if self._runs is None:
                self._runs = [run for path in self._files() for run in self._read(path) if run.end]
            found = next(filter(fits, self._runs), None)
            if found or not self._tries_left or time.time_ns() - moment > _FRESH_NS:
                return found
            time.sleep(0.1)
            self._tries_left -= 1
            self._runs = None

    def at(self, moment: int) -> Run | None:
        return self.find(lambda run: run.start <= moment <= run.end, moment)

    def _files(self) -> list[str]:
        subagents = os.path.join(self._transcript.removesuffix(".jsonl"), "subagents")
        names = [name for name in list_folder(subagents) if name.endswith(".jsonl")]
        return [self._transcript, *(os.path.join(subagents, name) for name in names)]

    def _read(self, path: str) -> Iterable[Run]:
        runs = {identifier: Run(identifier) for identifier in self._known}
        waiting = set(runs)
        for line in _transcript.lines(path):
            is_call = b'"Bash"' in line or b'"PowerShell"' in line
            is_result = b'"tool_use_id"' in line and any(each.encode() in line for each in waiting)
            row = _transcript.parse(line) if is_call or is_result else {}
            for block in _transcript.message_blocks(row) if "timestamp" in row else ():
                if block.get("name") in ("Bash", "PowerShell"):
                    command = str(block["input"].get("command"))
                    runs[block["id"]] = run = Run(block["id"], command, _time_of(row))
                    run.is_in_background = bool(block["input"].get("run_in_background"))
                    waiting.add(block["id"])
                elif (identifier := block.get("tool_use_id", "")) in waiting:
                    waiting.remove(identifier)
                    runs[identifier].end = _time_of(row) + 1_000_000 if _has_run(block) else 0
        return runs.values()


def _time_of(row: dict[str, Any]) -> int:
    from datetime import datetime

    return int(datetime.fromisoformat(row["timestamp"].replace("Z", "+00:00")).timestamp() * 1e9)


def _has_run(result: dict[str, Any]) -> bool:
    """A call that was refused wrote nothing, so whatever appeared meanwhile is someone else's."""
    return not result.get("is_error") or str(result.get("content")).startswith("Exit code")
