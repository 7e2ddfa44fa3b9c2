"""Sort the files of a tree by how likely their names make it that they are secret."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from protect_files import defaults

SECONDS = 5
_SKIPPED = defaults.DEPENDENCY_FOLDERS | {*defaults.VCS_FOLDERS, "__pycache__", ".cache"}
_MAX_IGNORED_FOLDERS = 200


class Candidates:
    """likely  files with the name of a secret, or in a folder of secrets
    others  files that could be secret for what they hold. With `takes_all`, any file could
    """

    def __init__(self, project: str, takes_all: bool) -> None:
        self.project = project
        self.takes_all = takes_all
        self.likely: list[str] = []
        self.others: list[str] = []

    def add_folder(self, folder: str) -> list[str]:
        """Returns the folders to go on into."""
        try:
            with os.scandir(folder) as entries:
                kinds = [(entry.name, entry.is_dir(follow_symlinks=False)) for entry in entries]
        except OSError:
            return []
        return self._add(folder, kinds)

    def add_names(self, folder: str, names: set[str]) -> list[str]:
        """The same, for only these of the names in it."""
        inside = [(name, os.path.join(folder, name)) for name in sorted(names)]
        kinds = [(name, os.path.isdir(at) and not os.path.islink(at)) for name, at in inside]
        return self._add(folder, kinds)

    def ignored_others(self) -> list[str]:
        """All of them where git cannot say."""
        project = self.project
        if not self.others or not paths.find_upward(project, (".git",)):
            return self.others
        from hookpack.runtime import _git, process

        words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        try:
            names = process.decode(_git.query(project, *words, timeout=SECONDS).stdout).split("\0")
        except OSError:
            return self.others
        ignored = {os.path.join(project, name).replace("/", os.sep) for name in names if name}
        folders = tuple(path for path in ignored if path.endswith(os.sep))[:_MAX_IGNORED_FOLDERS]
        return [path for path in self.others if path in ignored or path.startswith(folders)]

    def _add(self, folder: str, kinds: list[tuple[str, bool]]) -> list[str]:
        below = paths.relative(folder, self.project)
        parts = (folder.replace(os.sep, "/") if below is None else below).lower().split("/")
        is_hot = not defaults.SECRET_FOLDERS.isdisjoint(parts)
        start, folders = os.path.join(folder, ""), []
        for name, is_folder in kinds:
            if is_folder:
                if name not in _SKIPPED:
                    folders.append(start + name)
            elif is_hot or defaults.may_be_secret(name.lower()):
                self.likely.append(start + name)
            elif self.takes_all or defaults.may_be_settings(name):
                self.others.append(start + name)
        return folders
