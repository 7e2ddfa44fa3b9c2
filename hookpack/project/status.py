"""What verification finds of a scope, and of each pack in it."""

from typing import NamedTuple

from hookpack.diagnostics import Diagnostic
from hookpack.project.lock import LockedPack
from hookpack.project.scopes import Scope


class PackStatus(NamedTuple):
    name: str
    locked: LockedPack
    problems: list[Diagnostic]


class ScopeStatus(NamedTuple):
    scope: Scope
    packs: list[PackStatus]
    problems: list[Diagnostic]  # Those that belong to no locked pack.
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems and not any(pack.problems for pack in self.packs)
