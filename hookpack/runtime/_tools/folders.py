"""Reads a project's folders. A `Folder` lists and reads at most once."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 2_000_000


def read_text(folder: str, name: str) -> str:
    """Empty if the file is absent, unreadable or not a regular file."""
    text = read_start(os.path.join(folder, name), MAX_BYTES).decode("utf-8", "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.names = set(names_in(path))
        self._texts: dict[str, str] = {}
        self._package: dict[str, Any] | None = None

    def text(self, name: str) -> str:
        if name.partition("/")[0] not in self.names:
            return ""
        if name not in self._texts:
            self._texts[name] = read_text(self.path, name)
        return self._texts[name]

    def package(self) -> dict[str, Any]:
        """What package.json holds; nothing if it is absent or damaged."""
        if self._package is None:
            from hookpack.runtime.fastjson import loads

            try:
                found = loads(self.text("package.json").encode() or b"{}")
            except (ValueError, RecursionError):
                found = None
            self._package = found if isinstance(found, dict) else {}
        return self._package

    def scripts(self) -> dict[str, str]:
        """Those of package.json."""
        scripts = self.package().get("scripts")
        found = scripts.items() if isinstance(scripts, dict) else ()
        return {name: line for name, line in found if isinstance(line, str) and line.strip()}

    def find(self, patterns: list[str]) -> str | None:
        """The first name here that matches; a final * stands for any ending."""
        for pattern in patterns:
            if pattern in self.names:
                return pattern
            if pattern.endswith("*"):
                matches = [name for name in self.names if name.startswith(pattern[:-1])]
                if matches:
                    return min(matches)
        return None

    def relative(self, path: str) -> str:
        return paths.relative(path, self.path) or ""


def folders_above(path: str, root: str) -> list[Folder]:
    """From the file's folder up to its repository's top or, with no repository, to `root`.

    The top may be above `root`, when the client was started in one package of a monorepo. A home
    folder kept in version control is no such top.
    """
    start = os.path.dirname(path)
    top = paths.work_root(start, root)
    if top == os.path.realpath(paths.home()) and paths.relative(root, top):
        top = root
    return [Folder(folder) for folder in paths.ancestors(start, top)]
