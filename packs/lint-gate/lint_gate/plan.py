"""Which linters a set of changed files calls for. Runs nothing."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._tools import signs
from hookpack.runtime._tools.folders import Folder
from hookpack.runtime._tools.shebangs import typed_name
from hookpack.runtime._tools.usage import usage_of
from hookpack.runtime._turns.snapshot import project_files
from hookpack.runtime.errors import PackError
from lint_gate import quirks, settings
from lint_gate.table import LINTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from hookpack.runtime._tools.usage import Usage
    from hookpack.runtime._turns.changes import Changes
    from lint_gate.table import Linter

_NOT_OURS = {"node_modules", "site-packages", "vendor", *paths.VCS_MARKERS}


class Job:
    """One run of a linter. `files` are relative to the working copy, and may have been deleted."""

    def __init__(self, linter: Linter, usage: Usage, folder: str, flags: list[str]) -> None:
        self.linter = linter
        self.usage = usage
        self.folder = folder
        self.flags = flags
        self.files: dict[str, None] = {}
        self.changed_config = ""
        # What it is given whichever files changed, if it checks the project as a whole.
        self.targets = quirks.targets(usage) if "{files}" in linter.command else []
        self.key = repr((linter.name, folder, flags, self.targets))


class Plan:
    def __init__(self, root: str, changed: Iterable[str], options: dict[str, Any]) -> None:
        self.root = os.path.realpath(root)
        self.left_out: list[str] = []  # why a linter of the project's passes over a file
        self._excluded = options["exclude"]
        self._folders: dict[str, Folder] = {}
        self._jobs: dict[str, Job] = {}
        self.linters = _enabled(options["disable"])
        for name in changed:
            self._add(name, self.linters)

    @property
    def jobs(self) -> list[Job]:
        return sorted(self._jobs.values(), key=lambda job: LINTERS.index(job.linter))

    def add_reconfigured(self, changes: Changes) -> None:
        """A linter whose configuration changed gets every file that this may apply to."""
        for path in changes.paths:
            for linter in self.linters:
                if settings.reconfigures(path, linter, changes) and not self.excludes(path):
                    folder = path.removesuffix(os.path.basename(path))
                    for name in project_files(self.root):
                        if name.startswith(folder):
                            self._add(name, [linter], path)

    def excludes(self, name: str) -> bool:
        if not _NOT_OURS.isdisjoint(name.split("/")) or name.startswith(".claude/hookpack"):
            return True
        return bool(self._excluded) and quirks.matches_any(self._excluded, name)

    def _add(self, name: str, linters: list[Linter], changed_config: str = "") -> None:
        path = os.path.normpath(os.path.join(self.root, name))
        kind = typed_name(path)
        # Of scripts with no extension, only those for a shell are linted.
        kind = kind if kind.endswith(".sh") else os.path.basename(name)
        if not (candidates := [linter for linter in linters if linter.handles(kind)]):
            return
        if self.excludes(name) or os.path.islink(path):
            self.left_out.append(f"{name} is excluded, a dependency's file, or a link")
            return
        folders = [self._folder(at) for at in paths.ancestors(os.path.dirname(path), self.root)]
        for linter in candidates:
            usage = usage_of(linter, path, folders)
            home = next((at.path for at in folders if linter.manifest in at.names), None)
            if usage.strength == signs.NONE or (linter.manifest and not home):
                continue
            if reason := usage.left_out or quirks.exclusion(usage):
                self.left_out.append(f"{linter.name} passes over {name}: {reason}")
                continue
            starts = [home or quirks.start(usage), *quirks.wider_projects(usage)]
            for folder in dict.fromkeys(starts):
                for flags in quirks.flag_sets(usage, self._folder(folder)):
                    job = Job(linter, usage, folder, flags)
                    job = self._jobs.setdefault(job.key, job)
                    job.files[name] = None
                    job.changed_config = job.changed_config or changed_config

    def _folder(self, path: str) -> Folder:
        if path not in self._folders:
            self._folders[path] = Folder(path)
        return self._folders[path]


def _enabled(disabled: list[str]) -> list[Linter]:
    names = [linter.name for linter in LINTERS]
    for name in disabled:
        if name not in names:
            raise PackError(f"lint-gate.disable names {name!r}. Use one of {', '.join(names)}.")
    return [linter for linter in LINTERS if linter.name not in disabled]
