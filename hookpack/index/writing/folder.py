"""An index in a folder. Writers take turns, and readers need no lock."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from hookpack.bundle.folder import write_folder
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES
from hookpack.index.transport.location import FolderTransport
from hookpack.index.writing.edits import Read, Update, marketplace_after
from hookpack.index.writing.errors import CannotWriteIndex
from hookpack.runtime._locks import locked
from hookpack.runtime.files import TEMPORARY_SUFFIX, write_atomically

LOCK_FILE = ".hookpack.lock"


class FolderDestination:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shown = str(folder)

    def read(self, name: str) -> bytes | None:
        return FolderTransport(self.shown).read(name, MAX_ARCHIVE_BYTES)

    def apply(self, edit: Callable[[Read], Update]) -> Update:
        lock = self.folder / LOCK_FILE
        if not lock.exists():
            edit(self.read)  # A refusal must leave no folder or lock file at a mistyped place.
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.touch()  # With the umask's mode, since colleagues take the same lock.
        with locked(self._inside(LOCK_FILE)):
            update = edit(self.read)
            folders, listing = marketplace_after(self.read, update)
            places = {name: self._inside(name) for name in (*update.files, *folders, *listing)}
            for name, data in update.files.items():
                _write(places[name], data)
            try:
                for name, files in folders.items():
                    _replace_folder(places[name], files)
                for name, data in listing.items():
                    _write(places[name], data)
            except OSError as error:
                raise CannotWriteIndex(
                    f"The index in {self.folder} has the change, but its marketplace does not: "
                    f"{error.strerror}. Put that right, and run the same command again."
                ) from error
        return update._replace(changes_marketplace=bool(folders))

    def _inside(self, name: str) -> Path:
        path = self.folder / name
        if not Path(os.path.realpath(path)).is_relative_to(self.folder.resolve()):
            raise CannotWriteIndex(f"{path} leads out of the index through a link. Remove it.")
        return path


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for abandoned in path.parent.glob(f"*{TEMPORARY_SUFFIX}"):
        abandoned.unlink()
    write_atomically(path, data)


def _replace_folder(path: Path, files: Mapping[str, bytes]) -> None:
    """By renames, since clients may be running the plugin from here."""
    new, old = (path.with_name(f".{path.name}.{age}") for age in ("new", "old"))
    for abandoned in (new, old):
        shutil.rmtree(abandoned, ignore_errors=True)
    if files:
        write_folder(files, new)
    if os.path.lexists(path):
        path.rename(old)
    if files:
        new.rename(path)
    shutil.rmtree(old, ignore_errors=True)
