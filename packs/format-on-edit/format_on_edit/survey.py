"""Say at install which formatters would run."""

from __future__ import annotations

import os

from format_on_edit.choice import Skip, choose_among
from format_on_edit.table import FORMATTERS
from hookpack.runtime._survey import Survey
from hookpack.runtime._tools.folders import folders_above
from hookpack.runtime._tools.samples import sample_files
from hookpack.runtime.text import printable, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOWN = 4
_NOT_SOURCE = ("*.md", "*.html", "*.json", "*.yaml", "*.yml", "*.toml")


def survey(project: str, options: dict[str, Any]) -> Survey:
    kinds: dict[str, dict[str, None]] = {}
    formatters = [row for row in FORMATTERS if row.name not in options["disable"]]
    for path in sample_files(project):
        name = os.path.basename(path)
        if candidates := [row for row in formatters if row.handles(name)]:
            folders = folders_above(path, os.path.realpath(project))
            try:
                usage = choose_among(candidates, path, folders, options["enable"])[0]
            except Skip:
                continue
            kinds.setdefault(usage.tool.name, {})["*" + os.path.splitext(name)[1]] = None
    parts = [f"{_some(list(files))} with {name}" for name, files in kinds.items()]
    parts += [f"files with {name}" for name in options["formatters"] if name not in kinds]
    if not parts:
        return Survey(idle="No file here has a formatter that the project calls or configures.")
    return Survey(summary=printable(shorten(f"Formats {', '.join(parts)}.", 150)))


def _some(kinds: list[str]) -> str:
    kinds.sort(key=lambda kind: kind in _NOT_SOURCE)
    return " ".join(kinds[:_SHOWN]) + (" and more" if kinds[_SHOWN:] else "")
