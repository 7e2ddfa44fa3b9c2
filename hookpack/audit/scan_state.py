"""One audit as it goes: what it has found, and what it has read."""

import os
from functools import cached_property
from typing import NamedTuple

from hookpack.audit.credentials import hidden
from hookpack.audit.model import Audit, Runnable, Trigger, VerifiedPack
from hookpack.audit.rules import RULES
from hookpack.audit.tree import Tree
from hookpack.diagnostics import LEVELS, Diagnostic, Place, Step
from hookpack.runtime.files import read_start

_MAX_INDEX_BYTES = 64 << 20


class Scan:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.visited: set[tuple[str, ...]] = set()  # Surfaces that links or imports reach twice.
        self.vouched: set[str] = set()  # Files that are hookpack's own runtime, byte for byte.
        # By MCP server, the hooks that call it and their input.
        self.calls: dict[str, list[tuple[Origin, str]]] = {}
        self.nested: list[str] | None = None  # The subfolders that hold configuration.
        self.packs: dict[str, VerifiedPack] = {}
        self.own_hooks: dict[str, str] = {}
        # By file, the handlers with which other agents start a genuine launcher.
        self.agent_handlers: dict[str, list[object]] = {}
        self._findings: dict[tuple[str, Place, str], Diagnostic] = {}
        self._runnables: dict[Runnable, None] = {}
        self._reviewed: dict[str, str] = {}
        self._boundaries: set[str] = set()
        self._behaviours: dict[str, Place] = {}

    def report(
        self,
        rule: str,
        place: Place,
        chain: tuple[Step, ...],
        detail: str,
        level: str | None = None,
        fix: str = "",
    ) -> None:
        """Of several ways to the same finding, the first of the highest level is kept."""
        if place.file in self.vouched and rule == "cannot-follow":
            return
        detail, fix = hidden(detail), hidden(fix)
        finding = Diagnostic(rule, detail, fix, level or RULES[rule].level, place, chain=chain)
        # "Read it yourself" is said once for a file.
        key = (rule, Place(place.file) if rule == "cannot-follow" else place, detail)
        known = self._findings.setdefault(key, finding)
        if LEVELS.index(finding.level) > LEVELS.index(known.level):
            self._findings[key] = finding

    def is_tracked(self, rel: str) -> bool:
        """Whether git's index names it, so that it came with the repository."""
        return rel.encode(errors="surrogateescape") + b"\0" in self._index

    def came_with_folder(self, rel: str) -> bool:
        """As far as can be told: without an index, any file may have."""
        return self.is_tracked(rel) or not self._index

    @cached_property
    def _index(self) -> bytes:
        if self.tree.relative(".git/index") is None:
            return b""
        return read_start(os.path.join(self.tree.root, ".git/index"), _MAX_INDEX_BYTES)

    def has_reported(self, rule: str, place: Place) -> bool:
        return any(key[:2] == (rule, place) for key in self._findings)

    def review(self, name: str, text: str) -> None:
        self._reviewed[name] = text

    def boundary(self, name: str) -> None:
        self._boundaries.add(name)

    def behaves(self, capability: str, place: Place) -> None:
        # The runtime starts Python and keeps its own files. The rest, a pack has asked for.
        is_routine = (
            place.file in ("run.sh", "boot.py")
            or capability == "writes-outside-project"
            or (capability == "writes-project" and "runtime/_boot/" in place.file)
        )
        if not (is_routine and place.file in self.vouched):
            self._behaviours.setdefault(capability, place)

    def runs(self, runnable: Runnable) -> None:
        self._runnables[runnable._replace(what=hidden(runnable.what))] = None

    def first_visit(self, *key: str) -> bool:
        fresh = key not in self.visited
        self.visited.add(key)
        return fresh

    def result(self) -> Audit:
        findings = sorted(
            self._findings.values(), key=lambda each: (-LEVELS.index(each.level), each.place)
        )
        return Audit(
            list(self._runnables),
            findings,
            dict(sorted(self._reviewed.items())),
            sorted(self._boundaries),
            dict(self._behaviours),
            self.packs,
            self.own_hooks,
        )


class Origin(NamedTuple):
    """Where a command or a setting was met, and in what environment."""

    scan: Scan
    env: dict[str, str]
    chain: tuple[Step, ...] = ()
    trigger: Trigger = Trigger()
    cwd: str = ""  # Where the client starts, if that is a subfolder.
