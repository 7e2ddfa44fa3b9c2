"""Planning the changes to options.json, and keeping its schema in step with the packs."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.install.merging import settled_options
from hookpack.install.writes import Write
from hookpack.project.entries import sound_metadata
from hookpack.project.lock import read_lock
from hookpack.project.options import Assignment, edit_options
from hookpack.project.options_schema import options_schema
from hookpack.project.scopes import Scope, find_scope
from hookpack.project.small_files import read_if_present

_LEVELS_ON_LINES = 4  # One line for each option.


def plan_options(scope: Scope, assignments: list[Assignment]) -> Write:
    before = read_if_present(scope.options_file)
    settled = settled_options(scope, before)
    after = edit_options(settled, assignments, scope.label(scope.options_file))
    return options_write(scope, before, after)


def options_write(scope: Scope, before: bytes | None, after: bytes | None) -> Write:
    """A file that the user has linked here is emptied rather than deleted."""
    if before is not None and after is None and scope.options_file.is_symlink():
        after = b"{}\n"
    return Write(scope.options_file, before, after)


def plan_schema(scope: Scope, packs: Iterable[Metadata], options: Write) -> Write:
    """It serves an editor that has options.json open, so it comes and goes with that file."""
    path = scope.schema_file
    # A clone decides where its links point, and nobody is shown this write.
    if path.is_symlink() or path.is_dir():
        return Write(path, None, None)
    before = read_if_present(path)
    schema = None if options.after is None else options_schema([*_project_packs(scope), *packs])
    if schema is None:
        return Write(path, before, None)
    with contextlib.suppress(ValueError, RecursionError):
        if json.loads(before or b"") == schema:  # A project's formatter may have had its way.
            return Write(path, before, before)
    return Write(path, before, (_laid_out(schema, 0) + "\n").encode())


def _project_packs(scope: Scope) -> list[Metadata]:
    """The local scope's file also holds personal options for the project's packs."""
    if scope.kind.private and (shared := find_scope(scope.project, "project")):
        with contextlib.suppress(HookpackError):
            lock = read_lock(shared)
            return list(sound_metadata(shared, lock.packs if lock else {}).values())
    return []


def _laid_out(value: Any, level: int) -> str:
    if level == _LEVELS_ON_LINES or not isinstance(value, dict):
        return json.dumps(value, default=str)
    indent = "  " * level
    rows = [f"{indent}  {json.dumps(key)}: {_laid_out(value[key], level + 1)}" for key in value]
    return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
