"""A tool's calls by lint-staged and lefthook, which choose the files by glob."""

from __future__ import annotations

import re

from hookpack.runtime import paths
from hookpack.runtime._tools.calls import filter_matches
from hookpack.runtime._tools.command_lines import calls_in
from hookpack.runtime._tools.yaml import read_yaml

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hookpack.runtime._tools.calls import Call
    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.tool import Tool

_MAX_DEPTH = 8
_STRING_OR_COMMENT = re.compile(r"""(["'`])((?:\\.|(?!\1)[^\\])*)\1(\s*:)?|//.*|/\*[\s\S]*?\*/""")


def lint_staged_calls(tool: Tool, folder: Folder, name: str, path: str) -> Iterator[Call]:
    for glob, line in _lint_staged_lines(folder, name):
        for call in calls_in(line, tool, folder.path, f"lint-staged's {glob} in {name}"):
            call.is_selected = filter_matches(glob, folder.relative(path))
            yield call


def _lint_staged_lines(folder: Folder, name: str) -> Iterator[tuple[str, str]]:
    text = folder.text(name)
    if name == "package.json":
        table = folder.package().get("lint-staged") or folder.package().get("nano-staged")
    elif name.endswith(("js", "ts", "json")) or text.lstrip().startswith("{"):
        # Code cannot be run here, but its strings come in order: a glob, then its commands.
        glob = ""
        for _, string, colon in _STRING_OR_COMMENT.findall(text):
            if colon:
                glob = string
            elif glob:
                yield glob, re.sub(r"\$\{[^}]*\}", "", string).replace('\\"', '"')
        return
    else:
        table = read_yaml(text)
    for glob, lines in table.items() if isinstance(table, dict) else ():
        yield from ((glob, line) for line in _strings(lines))


def lefthook_calls(tool: Tool, folder: Folder, name: str, path: str) -> Iterator[Call]:
    file = folder.relative(path)
    for job in _jobs(read_yaml(folder.text(name)), _MAX_DEPTH):
        base = paths.absolute(str(job.get("root") or "."), folder.path)
        globs, excluded = _strings(job.get("glob")), _strings(job.get("exclude"))
        selects = not globs or any(_either_depth(glob, file) for glob in globs)
        selects = selects and not any(_either_depth(glob, file) for glob in excluded)
        for call in calls_in(str(job["run"]), tool, base, name):
            call.is_selected = selects
            yield call


def _either_depth(glob: str, name: str) -> bool:
    """lefthook's * also matches a slash."""
    return filter_matches(glob, name) or filter_matches(glob.replace("/*", "/**/*", 1), name)


def _jobs(node: Any, depth: int) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and "run" in node:
        yield node
    elif depth and isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _jobs(child, depth - 1)


def _strings(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if item and isinstance(item, str)]
