"""What a built-in pack has to say about a project when it is installed or removed.

This is hookpack's own code, taken from the hookpack package and never from a bundle or a project,
so no stranger's code runs before consent.
"""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookpack.bundle.metadata import Metadata
from hookpack.index.builtin import builtin_names, builtin_source
from hookpack.project.lock import BUILTIN_SOURCE
from hookpack.project.options import effective_options
from hookpack.runtime._options import Layer
from hookpack.runtime._survey import Survey
from hookpack.runtime.errors import PackError

if TYPE_CHECKING:
    from hookpack.install.plan import Plan


def survey_plan(plan: "Plan") -> dict[str, Survey]:
    """Of the packs that are new to the project."""
    surveys = {}
    for pack in plan.packs:
        is_new = pack.action == "install" and plan.scope.kind.in_project
        if is_new and pack.candidate.source == BUILTIN_SOURCE:
            metadata = pack.candidate.bundle.metadata
            if found := _survey(metadata, plan.scope.project, plan.option_layers()):
                surveys[metadata.name] = found
    return surveys


def why_idle(metadata: Metadata, project: Path, options: list[Layer]) -> str:
    """Empty if this built-in pack has work to do in the project."""
    if metadata.guard:
        return ""  # It always has something to watch, and its survey would list every file.
    survey = _survey(metadata, project, options)
    return survey.idle if survey else ""


def leftovers(name: str, project: Path | None) -> list[str]:
    """Sentences on what the built-in pack of this name leaves behind, here or in any project."""
    return _ask(name, "leftovers", project and str(project)) or []


def _survey(metadata: Metadata, project: Path, options: list[Layer]) -> Survey | None:
    values = effective_options(metadata, options)
    try:
        found: Survey | None = _ask(metadata.name, "survey", str(project), values)
    except PackError as error:  # Its hooks would stop at the same option.
        return Survey(idle=str(error))
    return found


def _ask(name: str, function: str, *arguments: object) -> Any:
    """None unless the pack's `survey` module has that function."""
    if name not in builtin_names():
        return None
    source = builtin_source(name)
    package = name.replace("-", "_")
    if not (source / package / "survey.py").is_file():
        return None
    sys.path.insert(0, str(source))
    try:
        answer = getattr(importlib.import_module(f"{package}.survey"), function, None)
        return answer and answer(*arguments)
    finally:
        sys.path.remove(str(source))
