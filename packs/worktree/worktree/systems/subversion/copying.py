"""Make a working copy from another's database and pristine store, without the server."""

from __future__ import annotations

import os
import sys

from worktree.parallel import in_parts
from worktree.systems.subversion import database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from sqlite3 import Connection
    from typing import Any

_BINARY = getattr(os, "O_BINARY", 0)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
_TAKES_DESCRIPTOR = os.utime in os.supports_fd
_CHUNK = 1 << 20
_LARGEST_COMPARED = 16 << 20
_MOST_NAMED = 500  # Past this, one walk of the tree costs svn less than a lock for each name.
_AS_STORED = (None, b"LF", b"native") if os.linesep == "\n" else (None, b"LF")
_FOLDERS = """
    SELECT local_relpath FROM nodes
    WHERE presence = 'normal' AND kind = 'dir' AND local_relpath != '' ORDER BY 1
"""
_FILES = """
    SELECT local_relpath, substr(checksum, 7), properties, translated_size, last_mod_time
    FROM nodes WHERE presence = 'normal' AND kind != 'dir' ORDER BY rowid
"""


def copy_working_copy(source: str, root: str, paths: list[str]) -> None:
    os.makedirs(f"{root}/.svn/tmp")
    for marker in ("format", "entries"):  # They tell clients before 1.7 to keep out.
        with open(f"{root}/.svn/{marker}", "wb") as file:
            file.write(b"12\n")
    db = database.snapshot(source, root)
    try:
        changed = database.revert(db)
        if paths:
            database.narrow(db, paths)
        db.execute("DELETE FROM pristine WHERE refcount = 0")
        db.commit()
        externals = database.external_folders(db)
        left = _Writer(source, root, changed).write_all(db)
    finally:
        db.close()
    if left:
        _have_svn_write(root, left)
    for name in externals:
        if os.path.isfile(database.location(f"{source}/{name}")):
            folder = os.path.normpath(f"{root}/{name}")
            if os.path.realpath(folder) != folder:
                raise database.UnsafeError(f"the external '{name}' is behind a link")
            copy_working_copy(f"{source}/{name}", folder, database.Cone(paths).within(name))


def _have_svn_write(root: str, names: list[str]) -> None:
    from worktree.systems.subversion.command import svn, svn_each

    if len(names) > _MOST_NAMED:
        svn(root, "revert", "--quiet", "--recursive", ".")
    else:
        svn_each(root, names, "revert", "--quiet")


class _Style:
    """What a file's properties mean for its working text."""

    def __init__(self, skel: bytes | None) -> None:
        found = database.properties(skel)
        self.special = b"svn:special" in found
        translated = b"svn:keywords" in found or found.get(b"svn:eol-style") not in _AS_STORED
        self.is_as_stored = not (self.special or translated)
        self.mode = 0o777 if b"svn:executable" in found else 0o666
        if b"svn:needs-lock" in found:
            self.mode &= 0o555


class _Writer:
    """Files come from the pristine store, so no edit in the source can slip in, however hidden."""

    def __init__(self, source: str, root: str, changed: set[str]) -> None:
        self._source = source
        self._root = root
        self._changed = changed
        self._styles: dict[bytes | None, _Style] = {}
        self._in_kernel = hasattr(os, "copy_file_range")
        self._sizes: dict[str, int] = {}  # Of the pristine texts, by digest.
        self._read_flags = os.O_RDONLY | _BINARY
        if sys.platform == "linux" and os.stat(f"{source}/.svn").st_uid == os.geteuid():
            self._read_flags |= os.O_NOATIME  # It saves a write for each file that is read.

    def write_all(self, db: Connection) -> list[str]:
        """Returns the files that are left for svn to write."""
        for (name,) in db.execute(_FOLDERS):
            os.mkdir(f"{self._root}/{database.checked(name)}")
        self._sizes = dict(db.execute("SELECT substr(checksum, 7), size FROM pristine"))
        digests = sorted(self._sizes)
        if not "".join(["0", *digests]).isalnum():
            raise database.UnsafeError("its pristine store is damaged")
        os.mkdir(f"{self._root}/.svn/pristine")
        for start in {digest[:2] for digest in digests}:
            os.mkdir(f"{self._root}/.svn/pristine/{start}")
        files = db.execute(_FILES).fetchall()
        self._styles = {skel: _Style(skel) for skel in {row[2] for row in files}}

        def write_part(number: int, count: int) -> None:
            for digest in _stretch(digests, number, count):
                self._share(digest)
            for row in _stretch(files, number, count):
                self._write(row)

        in_parts(write_part)
        unusual = [row[0] for row in files if not self._styles[row[2]].is_as_stored]
        return [name for name in unusual if not os.path.lexists(f"{self._root}/{name}")]

    def _share(self, digest: str) -> None:
        """svn never changes a pristine text, so two working copies can hold the same one."""
        old, new = _pristine(self._source, digest), _pristine(self._root, digest)
        try:
            os.link(old, new)
        except OSError:  # Another device or owner, or a file system without links.
            self._copy(old, new, os.stat(old).st_size, 0o444, None)

    def _write(self, row: tuple[str, str, bytes | None, int | None, int | None]) -> None:
        name, digest, skel, recorded_size, recorded_time = row
        path = f"{self._root}/{database.checked(name)}"
        if (size := self._sizes.get(digest)) is None:
            raise database.UnsafeError(f"it has no pristine text of '{name}'")
        style = self._styles[skel]
        pristine = _pristine(self._source, digest)
        # With the time on record, svn knows the file for unchanged without reading it.
        time = recorded_time * 1000 if recorded_time else None
        if style.is_as_stored:
            self._copy(pristine, path, size, style.mode, time)
        elif not style.special and time and self._is_intact(name, pristine, recorded_size, time):
            self._copy(f"{self._source}/{name}", path, recorded_size or 0, style.mode, time)

    def _is_intact(self, name: str, pristine: str, size: int | None, time: int) -> bool:
        """Whether the source's file is the pristine text, with keywords and line ends applied."""
        path = f"{self._source}/{name}"
        try:
            info = os.lstat(path)
            if (info.st_size, info.st_mtime_ns // 1000 * 1000) != (size, time):
                return False
            if name in self._changed or info.st_size > _LARGEST_COMPARED:
                return False
            return _untranslated(path) == _untranslated(pristine)
        except OSError:
            return False

    def _copy(self, old: str, new: str, size: int, mode: int, time: int | None) -> None:
        reader = os.open(old, self._read_flags)
        try:
            writer = os.open(new, _CREATE, mode)
            try:
                while size > 0 and (count := self._transfer(reader, writer, size + 1)):
                    size -= count
                if time:
                    os.utime(writer if _TAKES_DESCRIPTOR else new, ns=(time, time))
            finally:
                os.close(writer)
        finally:
            os.close(reader)
        if size:
            raise database.UnsafeError(f"{old} is not of the size on record")

    def _transfer(self, reader: int, writer: int, most: int) -> int:
        if sys.platform == "linux" and self._in_kernel:
            try:
                return os.copy_file_range(reader, writer, most)  # A reflink on Btrfs and XFS.
            except OSError:
                self._in_kernel = False
        data = memoryview(os.read(reader, min(most, _CHUNK)))
        written = 0
        while written < len(data):
            written += os.write(writer, data[written:])
        return written


def _pristine(root: str, digest: str) -> str:
    return f"{root}/.svn/pristine/{digest[:2]}/{digest}.svn-base"


def _untranslated(path: str) -> bytes:
    import re

    with open(path, "rb", 0) as file:
        text = file.read().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    keyword = rb"\$(Id|Header|(?:Head)?URL|(?:LastChanged)?(?:Date|Rev|Revision|By)|Author)"
    return re.sub(keyword + rb"::? [^$\n]{0,255}\$", rb"$\1$", text)


def _stretch(items: Sequence[Any], number: int, count: int) -> Sequence[Any]:
    """Neighbours go to one worker, because they share a folder and so its lock."""
    return items[len(items) * number // count : len(items) * (number + 1) // count]
