"""Reading the bundles that a scope holds. Nothing here judges a signer or runs a pack."""

import os
import re
from functools import cache
from pathlib import Path

from hookpack.bundle.archive import read_zip
from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES
from hookpack.bundle.metadata import NAME_PATTERN, Metadata, read_metadata
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_signatures
from hookpack.project.format1.folders import check_modes, read_pack_folder
from hookpack.project.lock import Lock, LockedPack, LockedRuntime
from hookpack.project.scopes import Scope
from hookpack.runtime.files import read_start


class DamagedCopy(HookpackError):
    """What is installed is not the bundle that the lock names."""


def place_of(scope: Scope, name: str, locked: LockedPack) -> Path:
    return scope.folder / name if locked.loose else scope.archive(name)


def installed_bundle(scope: Scope, name: str, locked: LockedPack) -> Bundle:
    """The installed copy, checked against its signature and the lock."""
    place = place_of(scope, name, locked)
    bundle = _checked(scope, place, locked, loose=locked.loose)
    if bundle.metadata.name != name:
        raise DamagedCopy(f"{scope.label(place)} holds {bundle.metadata.name}, not {name}.")
    return bundle


def required_bundle(scope: Scope, name: str, locked: LockedPack) -> Bundle:
    """The same, for a command that cannot go on without it."""
    try:
        return installed_bundle(scope, name, locked)
    except DamagedCopy as error:
        raise DamagedCopy(f"{error} {scope.repair_advice}") from error


def installed_runtime(scope: Scope, lock: Lock) -> Bundle:
    if lock.runtime is None:
        raise DamagedCopy(f"{scope.label(scope.lock_file)} names no runtime.")
    return _checked(scope, scope.runtime_file, lock.runtime, loose=False)


def installed_metadata(scope: Scope, name: str, locked: LockedPack) -> Metadata:
    """For listing and suggesting: verifies nothing."""
    place = place_of(scope, name, locked)
    return read_metadata(read_pack_folder(place) if locked.loose else archive_files(place))


def archive_files(path: Path) -> dict[str, bytes]:
    return read_zip(_archive_bytes(path))


def unlocked_archives(scope: Scope, lock: Lock) -> set[str]:
    """The packs whose ZIP is here though the lock lacks them. A renamed copy is the user's."""
    names = {path.stem for path in scope.folder.glob("*.zip")} - lock.packs.keys()
    return {name for name in names if re.fullmatch(NAME_PATTERN, name) and _holds(scope, name)}


def _holds(scope: Scope, name: str) -> bool:
    try:
        return read_metadata(archive_files(scope.archive(name))).name == name
    except HookpackError:
        return False


def _checked(scope: Scope, place: Path, locked: LockedPack | LockedRuntime, loose: bool) -> Bundle:
    try:
        if loose:
            bundle = open_bundle(read_pack_folder(place))
            check_modes(place, bundle)
        else:
            bundle = _open_archive(_archive_bytes(place))
    except HookpackError as error:
        raise DamagedCopy(f"{scope.label(place)}: {str(error).rstrip('.')}.") from error
    found = (bundle.metadata.version, bundle.digest, bundle.signer)
    if found != (locked.version, locked.digest, locked.signer):
        raise DamagedCopy(
            f"{scope.label(place)} is not the version {locked.version} that the lock names."
        )
    return bundle


@cache  # Many projects hold the same pack.
def _open_archive(data: bytes) -> Bundle:
    return open_bundle(read_zip(data), known=builtin_signatures())


def _archive_bytes(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise HookpackError("it is not a plain file" if os.path.lexists(path) else "it is missing")
    return read_start(str(path), MAX_ARCHIVE_BYTES + 1)
