"""A project's pre-commit hooks, and the environments that pre-commit has built for them."""

from __future__ import annotations

import os
import re

from hookpack.runtime._tools.calls import Call
from hookpack.runtime._tools.command_lines import calls_in
from hookpack.runtime._tools.folders import names_in
from hookpack.runtime._tools.shebangs import typed_name
from hookpack.runtime._tools.signs import PRE_COMMIT
from hookpack.runtime._tools.yaml import read_yaml
from hookpack.runtime.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.tool import Tool

# pre-commit's file types, where they are not just the extension.
_TYPES = {
    "python": "py", "jupyter": "ipynb", "javascript": "js mjs cjs", "ts": "ts mts cts",
    "markdown": "md markdown", "yaml": "yaml yml", "shell": "sh bash bats mksh", "bash": "sh bash",
    "rust": "rs", "ruby": "rb rake gemspec",
    "c": "c h", "c++": "cc cpp cxx c++ hh hpp hxx inl ipp", "cuda": "cu cuh",
    "terraform": "tf tfvars", "haskell": "hs",
    "html": "html htm", "graphql": "graphql gql", "perl": "pl pm t", "cmake": "cmake txt",
}  # fmt: skip


class Hook:
    """One hook of a `.pre-commit-config.yaml`."""

    def __init__(
        self, folder: Folder, config: dict[str, Any], repo: dict[str, Any], hook: dict[str, Any]
    ) -> None:
        self.folder = folder
        self.id = str(hook.get("id", ""))
        self._config, self._repo, self._hook = config, repo, hook

    def call_of(self, tool: Tool, path: str) -> Call | None:
        """How this hook calls the tool, if it does so at a commit."""
        if self._list("stages") == ["manual"]:
            return None
        where, base = f"the hook {self.id} in {PRE_COMMIT}", self.folder.path
        line = " ".join([str(self._hook.get("entry", "")), *map(shell_word, self._list("args"))])
        call = next(calls_in(line, tool, base, where), None) if "entry" in self._hook else None
        if not call and self.id in tool.hooks:
            call = Call(tool, self._list("args"), base, where)
        if call:
            call.hook, call.is_selected = self, self._selects(path)
            if str(self._hook.get("pass_filenames")).lower() != "false":
                call.targets = []  # the files of the commit are added to any that it names
        return call

    def is_from(self, repository: str) -> bool:
        return repository in str(self._repo.get("repo"))

    def excludes(self, path: str) -> bool:
        name = self.folder.relative(path)
        return any(_has_type(path, tag) for tag in self._list("exclude_types")) or any(
            _search(level.get("exclude"), name) for level in (self._config, self._hook)
        )

    def _selects(self, path: str) -> bool:
        name = self.folder.relative(path)
        for level in (self._config, self._hook):
            if level.get("files") and not _search(level["files"], name):
                return False
        wanted = self._list("types_or")
        return all(_has_type(path, tag) for tag in self._list("types")) and (
            not wanted or any(_has_type(path, tag) for tag in wanted)
        )

    def environments(self) -> list[str]:
        """The environments that pre-commit has already built for this hook's revision."""
        cache = os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        store = os.getenv("PRE_COMMIT_HOME") or os.path.join(cache, "pre-commit")
        database = os.path.join(store, "db.db")
        if not os.path.isfile(database):
            return []
        name = str(self._repo.get("repo"))
        extras = self._list("additional_dependencies")
        names = {f"{name}:{','.join(order)}" for order in (extras, sorted(extras))}
        revision = "1" if name == "local" else str(self._repo.get("rev"))
        found = []
        for repo, clone in _clones(database, revision):
            # With no extras of ours, the hook's own manifest may have named some.
            is_same_repo = name != "local" and f"{repo}:".startswith(name + ":")
            if repo in names or (is_same_repo and not extras):
                found += [os.path.join(clone, sub) for sub in names_in(clone) if "env-" in sub]
        return found

    def _list(self, key: str) -> list[str]:
        value = self._hook.get(key)
        return [str(item) for item in value] if isinstance(value, list) else []


def hooks_in(folder: Folder) -> list[Hook]:
    config = read_yaml(folder.text(PRE_COMMIT))
    return [
        Hook(folder, config, repo, hook)
        for repo in _tables(config, "repos")
        for hook in _tables(repo, "hooks")
    ]


def _tables(parent: Any, key: str) -> list[dict[str, Any]]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _search(pattern: object, name: str) -> bool:
    try:
        return bool(pattern and re.search(str(pattern), name))
    except re.error:
        return False


def _has_type(path: str, tag: str) -> bool:
    ending = typed_name(path).rpartition(".")[2]
    return tag in ("file", "text") or ending in _TYPES.get(tag, tag).split()


def _clones(database: str, revision: str) -> list[tuple[str, str]]:
    try:
        import sqlite3
        from contextlib import closing
    except ImportError:  # an optional part of Python
        return []
    try:
        with closing(sqlite3.connect(database, timeout=1)) as connection:
            query = "SELECT repo, path FROM repos WHERE ref = ? ORDER BY repo"
            return connection.execute(query, (revision,)).fetchall()
    except sqlite3.Error:
        return []
