"""What the linters said of the turn's starting content. The working copy is only read."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start
from lint_gate.findings import Edits, Finding, new_findings
from lint_gate.running import MAX_FILE, CouldNotRun, LeadsBack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._turns.changes import Changes
    from hookpack.runtime._turns.scratch import StartingCopy
    from lint_gate.running import Runner
    from lint_gate.table import Linter


class Baseline:
    """`known` holds the answers of this turn's earlier Stops, and gets those of this one."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.known: dict[str, list[list[Any]]] = {}
        self._changed = set(changes.paths)
        self._edits = Edits(self._versions)
        self._copy: StartingCopy | None = None

    def close(self) -> None:
        if self._copy:
            self._copy.__exit__()

    def could_be_linted(self, runner: Runner) -> bool:
        try:
            self._old_findings([], runner)
        except CouldNotRun:
            return False
        return True

    def new_among(self, found: list[Finding], runner: Runner) -> list[Finding]:
        """Raises CouldNotRun if the starting content cannot be linted."""
        old = self._old_findings(found, runner)
        new = new_findings(found, old, self._edits)
        # An error that stopped the linter hid older findings, which come to light once it is gone.
        blind = {finding.file for finding in old if finding.stops_the_linter()}
        blind -= {finding.file for finding in found if finding.stops_the_linter()}
        if blind and runner.job.linter.follows_imports:
            return self.on_rewritten_lines(new)
        return [f for f in new if f.file not in blind or self.on_rewritten_lines([f])]

    def on_rewritten_lines(self, found: list[Finding]) -> list[Finding]:
        return [finding for finding in found if self._edits.replaced_by(finding) is not None]

    def _old_findings(self, found: list[Finding], runner: Runner) -> list[Finding]:
        job = runner.job
        # Each file's name at the start, with its name now.
        names = {name: name for name in job.files if not self._is_new(name)}
        names.update({was: name for name in job.files if (was := self._former_name(name))})
        if job.targets is None and job.linter.follows_imports:
            # Given a new file, a type checker also reports on the old ones that it imports.
            names.update({f.file: f.file for f in found if f.file not in self._changed})
        key = repr((job.key, [] if job.targets is not None else sorted(names), _renames(names)))
        if key not in self.known:
            self.known[key] = [list(vars(old).values()) for old in self._lint(names, runner)]
        return [Finding(*fields) for fields in self.known[key]]

    def _is_new(self, name: str) -> bool:
        return name in self._changed and self.changes.is_new(name)

    def _lint(self, names: dict[str, str], runner: Runner) -> list[Finding]:
        linter = runner.job.linter
        # Text on standard input would be judged by today's configuration.
        if len(names) <= linter.max_piped and not (
            linter.follows_imports or runner.job.changed_config
        ):
            old = []
            for was, name in names.items():
                if (text := self.changes.original(was)) is None:
                    raise CouldNotRun(f"has no record of what {was} held.")
                old += runner.lint_text(name, text)
            return old
        copy = self._copied()
        settings = [path for path in copy.naming_original if _says_where_code_is(path, linter)]
        if linter.follows_imports and settings:
            raise LeadsBack(f"may read the changed code, as {settings[0]} has its full path.")
        old = runner.lint(list(names), copy)
        for finding in old:
            finding.file = names.get(finding.file, finding.file)
        return old

    def _copied(self) -> StartingCopy:
        from hookpack.runtime._turns.scratch import NoCopyError, StartingCopy

        try:
            self._copy = self._copy or StartingCopy(self.changes).__enter__()
        except NoCopyError as error:
            raise CouldNotRun(f"needs a copy of it, but {error}.") from error
        return self._copy

    def _former_name(self, name: str) -> str | None:
        is_there = os.path.exists(f"{self.changes.root}/{name}")
        return self.changes.former_name(name) if is_there and self._is_new(name) else None

    def _versions(self, name: str) -> tuple[bytes, bytes]:
        if name not in self._changed:
            return b"", b""
        now = read_start(f"{self.changes.root}/{name}", MAX_FILE)
        old = self.changes.original(self._former_name(name) or name)
        return now if old is None else old, now


def _renames(names: dict[str, str]) -> list[tuple[str, str]]:
    return sorted((was, name) for was, name in names.items() if was != name)


def _says_where_code_is(path: str, linter: Linter) -> bool:
    settings = (*linter.configs, *(name for name, _ in linter.sections), linter.manifest)
    name = os.path.basename(path)
    return name in settings or (linter.name == "tsc" and name.startswith("tsconfig"))
