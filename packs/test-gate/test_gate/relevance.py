"""Which changed files can matter to the tests: all but ignored ones, and prose that none reads."""

from __future__ import annotations

import os
import re

from hookpack.runtime._tools.folders import read_text
from hookpack.runtime._turns import snapshot
from hookpack.runtime._turns.authors import is_source
from hookpack.runtime.paths import absolute, relative
from hookpack.runtime.patterns import Patterns
from test_gate.plan import project_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hookpack.runtime._pack import Pack
    from hookpack.runtime._turns.changes import Changes

MAX_SOUGHT = 200
_PROSE = re.compile(
    r"\.(?:md|markdown|rst|adoc|org)$|(?:^|/)docs?/.*\.(?:txt|mdx|png|jpe?g|gif|svg)$"
    r"|(?:^|/)(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS|README|CHANGE(?:LOG|S)|TODO|NOTES|PLAN)"
    r"(?:\.txt)?$",
    re.I,
)
_DATA = re.compile(
    r"(?:^|/)(?:tests?|spec|__\w+__|fixtures|testdata|templates|resources|prompts|requirements)"
    r"[/.]"
)
# With one of these, a runner finds documents by pattern, so no file needs to name them.
_DOCUMENT_TESTERS = ("doctest-glob", "sybil", "mktestdocs", "markdown-docs", "pytest_examples")
_CONFIGS = ("pyproject.toml", "pytest.ini", "pytest.toml", "setup.cfg", "tox.ini", "conftest.py")
# These name a README only to publish it.
_PUBLISHING = ("setup.py", "conf.py", ".toml", ".yml", ".yaml")


class Relevance:
    def __init__(self, changes: Changes, pack: Pack) -> None:
        self.root = changes.root
        self.home = project_in(self.root, pack.project)
        self.ignored = Patterns(pack.options["ignore"])
        self.commands = f"{pack.options['command']} {pack.options['commands']}"
        self.by_path = Patterns(pack.options["commands"])
        self._counts: dict[str, bool] = {}

    def relevant(self, paths: Iterable[str]) -> list[str]:
        paths, prose = sorted(paths), []
        for path in paths:
            if path not in self._counts:
                inside = relative(absolute(path, self.root), self.home) or path
                self._counts[path] = not self.ignored.matches(inside)
                if _PROSE.search(path) and not (_DATA.search(path) or self._is_in_options(inside)):
                    prose.append(path)
        tested = self._tested(set(map(os.path.basename, prose))) if prose else set()
        self._counts.update({path: os.path.basename(path) in tested for path in prose})
        return [path for path in paths if self._counts[path]]

    def _is_in_options(self, path: str) -> bool:
        is_named = self.ignored.deciding(path.split("/"), is_dir=False) is not None
        return is_named or self.ignored.matches(path) or self.by_path.matches(path)

    def _tested(self, names: set[str]) -> set[str]:
        configs = "".join(read_text(self.home, name) for name in _CONFIGS) + self.commands
        if len(names) > MAX_SOUGHT or any(tester in configs for tester in _DOCUMENT_TESTERS):
            return names
        commands = self.commands + read_text(self.home, "package.json").partition('"scripts"')[2]
        commands = commands.partition("}")[0]
        code = "\n".join(self._lines_naming(names))
        return {
            name
            for name in names
            if name in commands
            or re.search(rf"{re.escape(name)}[\"']|embed .*{re.escape(name)}", code)
        }

    def _lines_naming(self, names: set[str]) -> list[str]:
        if snapshot.is_git(self.root):
            words = ("grep", "--untracked", "-lzIF", *[f"-e{name}" for name in names])
            files = (snapshot.git(self.root, *words) or "").split("\0")
        else:
            files = snapshot.walk(self.root)
        return [
            line
            for path in files
            if is_source(path) and not path.endswith(_PUBLISHING) and not path.startswith(".")
            for line in read_text(self.root, path).split("\n")
            if any(name in line for name in names) and "://" not in line
        ]
