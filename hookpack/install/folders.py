"""Putting pack folders in and taking them out, so that a hook never finds half of one.

A folder cannot be renamed over another. So the old one becomes `NAME~`, where the settings entry
looks second, and stays until the next change, as a running hook may still be reading it.
"""

import contextlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from hookpack.bundle.folder import write_folder
from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.install.housekeeping import support_files
from hookpack.project.scopes import Scope
from hookpack.runtime.files import TEMPORARY_SUFFIX, delete_file, delete_folder, replace

_SCRATCH = rf"\.{NAME_PATTERN}\.(new|old)~"


def stage(scope: Scope, name: str, files: Mapping[str, bytes]) -> None:
    write_folder(files, _staged(scope, name))


def swap_in(scope: Scope, name: str) -> None:
    folder = scope.folder / name
    if os.path.lexists(folder):
        _discard(scope, scope.folder / f"{name}~")
        replace(folder, scope.folder / f"{name}~")
    replace(_staged(scope, name), folder)


def remove_pack(scope: Scope, name: str) -> None:
    _discard(scope, scope.folder / f"{name}~")
    _discard(scope, scope.folder / name)


def leftovers(scope: Scope) -> list[Path]:
    """What only a command that was cut off leaves."""
    found = [path for path in _children(scope.folder) if re.fullmatch(_SCRATCH, path.name)]
    found += [path for path in _children(scope.folder) if _unfinished(path, ".+")]
    settings = scope.settings_file.resolve()
    beside = _children(settings.parent)
    return found + [path for path in beside if _unfinished(path, re.escape(settings.name))]


def sweep(scope: Scope) -> None:
    """Delete leftovers, and each `NAME~` that is no longer the only copy."""
    for path in leftovers(scope):
        _delete(path)
    for path in _children(scope.folder):
        if re.fullmatch(f"{NAME_PATTERN}~", path.name) and path.with_name(path.name[:-1]).is_dir():
            _discard(scope, path)


def is_vacant(scope: Scope) -> bool:
    """Whether the folder exists and holds nothing but what `dismantle` deletes."""
    ours = {*support_files(scope.kind.private), scope.schema_file.name, scope.lock_file.name}
    return scope.folder.is_dir() and all(path.name in ours for path in _children(scope.folder))


def dismantle(scope: Scope, made_base: bool) -> None:
    """Remove the folder of a scope that has no pack left. Files of the user's own keep it."""
    if not is_vacant(scope):
        scope.lock_file.unlink(missing_ok=True)
        return
    for name in (*support_files(scope.kind.private), scope.schema_file.name, scope.lock_file.name):
        if os.path.lexists(scope.folder / name):
            delete_file(scope.folder / name)
    with contextlib.suppress(OSError):  # A link, or not empty: no longer ours alone.
        scope.folder.rmdir()
        if made_base:
            scope.base.rmdir()


def _staged(scope: Scope, name: str) -> Path:
    return scope.folder / f".{name}.new~"


def _unfinished(path: Path, target: str) -> bool:
    return re.fullmatch(rf"{target}\.\w+{re.escape(TEMPORARY_SUFFIX)}", path.name) is not None


def _children(folder: Path) -> list[Path]:
    return list(folder.iterdir()) if folder.is_dir() else []


def _discard(scope: Scope, path: Path) -> None:
    """Delete by way of a rename, so that no half-deleted pack keeps a name that hooks use."""
    if os.path.lexists(path):
        replace(path, old := scope.folder / f".{path.name.rstrip('~')}.old~")
        _delete(old)


def _delete(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        delete_file(path)
    else:
        delete_folder(path)
