"""What the doctor examines, and what it reports."""

from functools import cached_property
from typing import NamedTuple

from hookpack.diagnostics import Diagnostic
from hookpack.project.layers import Layer
from hookpack.runtime._facts.events import EVENTS
from hookpack.settings.document import codec_of
from hookpack.settings.entries import Entry, is_group
from hookpack.settings.schema import KeyPath, faults_of
from hookpack.settings.spans import Span


class Source:
    """A settings file that can say on which line a value stands."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer

    @cached_property
    def _root(self) -> Span:
        data = self.layer.data
        return Span.root(data.decode(*codec_of(data)))

    def finding(self, fault: Diagnostic, path: KeyPath) -> Diagnostic:
        line = self._root.text.count("\n", 0, self._root.at(path).member_start) + 1
        return fault.at(self.layer.label, line)

    def hooks(self) -> list["Hook"]:
        """The handlers that the client loads."""
        events = self.layer.document.get("hooks")
        malformed = {path[:5] for path, _ in faults_of(self.layer.document)}
        return [
            Hook(self, path, Entry(event, group.get("matcher"), handler))
            for event, groups in (events.items() if isinstance(events, dict) else ())
            if event in EVENTS and isinstance(groups, list)
            for index, group in enumerate(groups)
            if is_group(group)
            for position, handler in enumerate(group["hooks"])
            if (path := ("hooks", event, index, "hooks", position)) not in malformed
        ]


class Hook(NamedTuple):
    source: Source
    path: KeyPath
    entry: Entry

    def finding(self, fault: Diagnostic) -> Diagnostic:
        return self.source.finding(fault, self.path)._replace(event=self.entry.event)
