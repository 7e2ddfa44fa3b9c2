"""What a followed command loses, sorted into what stops it and what may go once it is copied."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts import build_output
from hookpack.runtime._rebuilt import is_compiled
from protect_work.content import FOREIGN, HISTORY, IGNORED, NEW, PROPERTY, STASHED, SUBMODULE
from protect_work.losses import lost_files
from protect_work.output import is_configured

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from protect_work.authors import Authors
    from protect_work.content import Content
    from protect_work.watcher import Watcher

MAX_LISTED = 10
_NOT_FILES = (PROPERTY, STASHED, SUBMODULE)
_GENERATED = ("gen", "generated", "__generated__")


class Verdict:
    """Without an event there is no session, and so every file is the user's.

    lost       up to one past MAX_LISTED
    discarded  the agent's own files, and those that a script of the project's names
    output     what a build made, or what a routine such as `make clean` names
    """

    def __init__(self, watcher: Watcher, event: Event | None = None) -> None:
        self.watcher = watcher
        self.lost: list[Content] = []
        self.discarded: list[str] = []
        self.output: list[str] = []
        self.may_go_by_name = False  # Some of what is lost may be the agent's own.
        self._event = event
        self._configured: dict[str, bool] = {}
        self._authors: Authors | None = None
        for content, by_name, by_script in lost_files(watcher.disk):
            if not self._lets_go(content, by_name, by_script):
                self.lost.append(content)
            if len(self.lost) > MAX_LISTED:
                break
        checkouts = watcher.disk.checkouts.values()
        self.commits = [found for checkout in checkouts for found in checkout.lost_commits()]

    @property
    def stops(self) -> bool:
        return bool(self.lost or self.commits or self.watcher.stops)

    def _lets_go(self, content: Content, by_name: bool, by_script: bool) -> bool:
        kind, path = content
        if kind in _NOT_FILES:
            return False
        if by_script and self._is_meant(content, by_name):
            (self.output if self.watcher.runs_routine else self.discarded).append(path)
            return True
        if kind in (NEW, IGNORED) and self._is_built(path):
            self.output.append(path)
            return True
        if kind == HISTORY or not (authors := self._read_authors()):
            return False
        is_output = authors.births.is_in_own_output(path)
        if (by_name or is_output) and authors.is_agents(content):
            (self.output if is_output else self.discarded).append(path)
            return True
        self.may_go_by_name |= not by_name and path in authors.steps
        return False

    def _is_meant(self, content: Content, by_name: bool) -> bool:
        """Whether the author of a script chose this file, and did not just sweep it up."""
        kind, path = content
        if os.path.isdir(path):  # A repository, or a folder outside the project.
            return kind == IGNORED
        if by_name or kind == IGNORED:
            return True
        folders = path.removeprefix(self.watcher.disk.places.root).split(os.sep)[:-1]
        return kind not in (FOREIGN, HISTORY) and any(
            name in _GENERATED or build_output.looks_like_output_folder(name) for name in folders
        )

    def _is_built(self, path: str) -> bool:
        if not os.path.isfile(path) or build_output.is_environment_file(os.path.basename(path)):
            return False
        for folder in paths.ancestors(path, self.watcher.disk.places.root)[1:-1]:
            if folder not in self._configured:
                self._configured[folder] = is_configured(folder)
            if self._configured[folder]:
                return True
        return is_compiled(path)

    def _read_authors(self) -> Authors | None:
        # Under the managed scope the record does not count, since the user could write it.
        if not self._authors and self._event and self._event.pack.scope != "managed":
            from protect_work.authors import Authors

            self._authors = Authors(self._event, self.watcher.disk)
        return self._authors
