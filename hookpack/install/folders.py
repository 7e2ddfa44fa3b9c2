"""Putting files into a scope's folder, and taking the folder away again."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from hookpack.errors import HookpackError
from hookpack.install.housekeeping import (
    EDITORCONFIG,
    editorconfig_file,
    keep_folder,
    support_files,
)
from hookpack.install.writes import Write
from hookpack.project.format1 import folders as format1
from hookpack.project.lock import read_lock
from hookpack.project.scopes import Scope, all_scopes
from hookpack.runtime.files import TEMPORARY_SUFFIX, delete_file, read_start, replace


def stage(writes: Iterable[Write], *, durable: bool = False) -> None:
    """Write each file beside its place, so that a full disk is met before anything changes."""
    for write in writes:
        with open(_staged(write.path), "xb") as file:
            file.write(write.after or b"")
            if durable:
                file.flush()
                os.fsync(file.fileno())


def swap_in(writes: Iterable[Write]) -> None:
    """A link in a file's place is replaced: a clone decides where its links point."""
    for write in writes:
        replace(_staged(write.path), write.path)


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.path.lexists(path):
            delete_file(path)


def leftovers(scope: Scope) -> list[Path]:
    """What only a command that was cut off leaves."""
    found = [path for path in _children(scope.folder) if _unfinished(path, ".+")]
    for file in (scope.settings_file.resolve(), scope.lock_file.resolve()):
        found += [
            each for each in _children(file.parent) if _unfinished(each, re.escape(file.name))
        ]
    return found + format1.scratch_folders(scope)


def sweep(scope: Scope) -> None:
    for path in leftovers(scope):
        if os.path.lexists(path):
            format1.delete(path)


def base_is_ours(scope: Scope) -> bool:
    """For a scope with no lock: whether the client's folder is there only for hookpack's sake."""
    # With only our folder in it, it was made by a command that was cut off.
    if scope.is_managed:
        return False
    if not scope.base.is_dir() or os.listdir(scope.base) == [scope.folder.name]:
        return True
    for other in all_scopes(scope.project):
        try:
            if other.base == scope.base and (lock := read_lock(other)) and lock.made_base:
                return True
        except HookpackError:
            continue  # Another scope's damaged lock is no reason to refuse this one.
    return False


def is_vacant(scope: Scope) -> bool:
    """Whether the folder exists and holds nothing but what `dismantle` deletes."""
    ours = {*_fittings(scope), scope.lock_file, keep_folder(scope)}
    return scope.folder.is_dir() and ours.issuperset(_children(scope.folder))


def dismantle(scope: Scope, made_base: bool) -> None:
    """Remove the folder of a scope that has no pack left. Files of the user's own keep it."""
    remove([scope.launcher_file, scope.runtime_file])
    if os.path.lexists(keep_folder(scope)):
        format1.delete(keep_folder(scope))
    if is_vacant(scope):
        remove(_fittings(scope))
    remove([scope.lock_file])
    with contextlib.suppress(OSError):  # A link, or not empty: no longer ours alone.
        scope.folder.rmdir()
        if made_base:
            scope.base.rmdir()


def _fittings(scope: Scope) -> list[Path]:
    found = [*support_files(scope), *format1.untouched_markers(scope), scope.schema_file]
    if read_start(str(editorconfig_file(scope)), 2 * len(EDITORCONFIG)) == EDITORCONFIG:
        found.append(editorconfig_file(scope))
    return found


def _staged(path: Path) -> Path:
    return path.with_name(f"{path.name}.new{TEMPORARY_SUFFIX}")


def _unfinished(path: Path, target: str) -> bool:
    return re.fullmatch(rf"{target}\.\w+{re.escape(TEMPORARY_SUFFIX)}", path.name) is not None


def _children(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if folder.is_dir() else []
