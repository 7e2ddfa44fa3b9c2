"""Tell from the session's record whether only the agent wrote a file."""

from __future__ import annotations

import os

from hookpack.runtime import _transcript
from hookpack.runtime._authorship import ABSENT, CLEAN, FORMAT, digest, read_whole, record_path
from hookpack.runtime.files import changed_ns
from hookpack.runtime.paths import VCS_MARKERS
from protect_work.births import Births
from protect_work.content import EDITED, IGNORED, STAGED
from protect_work.places import is_within
from protect_work.runs import Runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event
    from protect_work.content import Content
    from protect_work.disk import Disk


class Authors:
    def __init__(self, event: Event, disk: Disk) -> None:
        self.disk = disk
        self.steps: dict[str, list[dict[str, Any]]] = {}
        rows = _transcript.rows(record_path(event.session_id), b'"path"')
        known = [row for row in rows if row.get("format") == FORMAT and "before" in row]
        for number, row in enumerate(known):
            self.steps.setdefault(row["path"], []).append({**row, "number": number})
        commands = [row["command"] for row in known if row.get("command")]
        self.runs = Runs(event.data.get("transcript_path") or "", commands)
        self.births = Births(self.runs, disk.places.root)

    def is_agents(self, content: Content) -> bool:
        kind, path = content
        if kind == STAGED:
            checkout = self.disk.checkout(os.path.dirname(path))
            staged = checkout.staged(path) if checkout else None
            return staged is not None and self._wrote(path, staged)
        if os.path.isdir(path):
            return os.path.basename(path) in VCS_MARKERS and self.births.is_untouched_clone(path)
        if kind == EDITED:
            self._add_formatter_runs(path)
        if kind == EDITED or not os.path.isfile(path):
            return self._wrote(path)
        if path.endswith(".orig") and self._is_own_backup(path):
            return True
        if path not in self.steps:
            return self.births.was_generated(path, changed_ns(os.stat(path)), kind == IGNORED)
        first = self.steps[path][0]
        return self._wrote(path) or (
            "changed" in first
            and self.births.was_generated(path, first["changed"], kind == IGNORED)
            and self._wrote(path, start=first["before"])
        )

    def _add_formatter_runs(self, path: str) -> None:
        """One that found the file clean is a step in its history too."""
        checkout = self.disk.checkout(os.path.dirname(path))
        for step in self.steps.get(checkout.top, []) if checkout else []:
            is_covered = any(is_within(path, each) for each in step["only"])
            if is_covered and not any(is_within(path, each) for each in step["except"]):
                self.steps.setdefault(path, []).append(step)
        self.steps.get(path, []).sort(key=lambda step: step["number"])

    def _is_own_backup(self, path: str) -> bool:
        """What the agent's merge set aside, or its revert of its own edit."""
        original, info = path.removesuffix(".orig"), os.stat(path)
        if (content := read_whole(path)) is None or not self.runs.at(changed_ns(info)):
            return False
        if self.births.was_left_by_merge(changed_ns(info)):
            return True
        safe = {digest(each) for each in self.disk.reproducible(original) if each is not None}
        then = {"before": digest(content), "changed": info.st_mtime_ns}
        return digest(content) in self._reached(original, safe, then)

    def _wrote(self, path: str, version: bytes | None = None, start: str = ABSENT) -> bool:
        """The file as it is, or another version such as the staged one."""
        if path not in self.steps or (content := read_whole(path)) is None:
            return False
        wanted = digest(content if version is None else version)
        now = {"before": digest(content), "changed": changed_ns(os.stat(path))}
        if wanted in self._reached(path, {start}, now):
            return True
        sources = {step["source"] for step in self.steps[path] if "source" in step}
        elsewhere = [each for name in (path, *sources) for each in self.disk.reproducible(name)]
        elsewhere += [read_whole(name) for name in sources if self.disk.is_untouched(name)]
        safe = {ABSENT, *(digest(each) for each in elsewhere if each is not None)}
        for source in sources:
            safe |= self._reached(source, safe)
        return wanted in self._reached(path, safe, now)

    def _reached(self, path: str, start: set[str], *now: dict[str, Any]) -> set[str]:
        """The contents to which the agent's steps alone lead from those in `start`."""
        own = {CLEAN, *start}
        last: dict[str, Any] = {}  # The agent's last step, if it started from its own content.
        for step in (*self.steps.get(path, ()), *now):
            if last.get("command") and self._was_running(last, step.get("changed", 0)):
                own.add(step["before"])
            last = step if step["before"] in own else {}
            own.add(last.get("after", ABSENT))
        return own

    def _was_running(self, step: dict[str, Any], moment: int) -> bool:
        """A command in the background goes on writing to a file that it made, such as its log."""
        run = self.runs.find(lambda run: run.identifier == step["command"], moment)
        if run and run.is_in_background and step["before"] == ABSENT:
            return True
        return moment <= (run.end if run else 0)
