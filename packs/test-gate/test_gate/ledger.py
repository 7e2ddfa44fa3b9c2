"""What one agent of one session remembers about one working copy."""

from __future__ import annotations

import os

from hookpack.runtime import state
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import work_root
from test_gate import snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event

FORMAT = 1
MAX_BYTES = 256 << 20


def read_record(path: str) -> dict[str, Any]:
    return state.read_record(path, FORMAT)


def write_record(path: str, **fields: object) -> None:
    state.write_record(path, FORMAT, fields)


class Ledger:
    """`base` is the tree at the start of the turn; `open`, that no Stop has settled the turn.

    `turn` is when that turn began: a base from another turn, in a copy since left, is stale.
    """

    def __init__(self, event: Event, agent: str = "") -> None:
        self.root = work_root(event.cwd, event.pack.project)
        self.folder = event.session_dir()
        self.path = self.file("ledger", agent)
        self.clock = f"{self.folder}/turn-{state.file_name(agent or 'main')}"
        record = read_record(self.path)
        self.base = snapshot.Snapshot(*record["base"]) if record.get("base") else None
        self.turn: float | None = record.get("turn")
        self.open: bool = record.get("open", False)
        self.blocks: dict[str, int] = record.get("blocks", {})
        # Files that the tests were seen to write.
        self.outputs: list[str] = record.get("outputs", [])
        # For each command that was given up on: its failures, and the files changed at the time.
        self.given_up: dict[str, list[list[str]]] = record.get("given_up", {})

    def file(self, kind: str, *keys: str) -> str:
        return f"{self.folder}/{kind}-{state.file_name(repr((self.root, keys)))}"

    def turn_began(self) -> float | None:
        return read_record(self.clock).get("began")

    def look(self) -> snapshot.Snapshot:
        edits = read_start(self.file("edits"), MAX_BYTES).decode("utf-8", "surrogateescape")
        return snapshot.take(self.root, self.base, filter(None, edits.split("\0")))

    def changes(self, now: snapshot.Snapshot) -> list[str]:
        began = self.turn_began()
        if self.base is None or self.turn != began:
            self.base, self.turn, self.blocks = snapshot.as_of(self.root, now, began), began, {}
        outputs = set(self.outputs)
        return [path for path in snapshot.changed(self.root, self.base, now) if path not in outputs]

    def settle(self, now: snapshot.Snapshot) -> None:
        self.base, self.open, self.blocks = now, False, {}
        self.save()

    def has(self, kind: str, *keys: str) -> bool:
        return os.access(self.file(kind, *keys), os.F_OK)

    def mark(self, kind: str, *keys: str) -> None:
        write_record(self.file(kind, *keys))

    def save(self) -> None:
        write_record(
            self.path,
            base=self.base and [self.base.head, self.base.files, self.base.known],
            turn=self.turn,
            open=self.open,
            blocks=self.blocks,
            outputs=self.outputs,
            given_up=self.given_up,
        )
