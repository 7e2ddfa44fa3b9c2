"""Private copies of the files that a call replaces or discards, within a bounded space.

Each call gets one file, named TIME-SIZE-SHELF: a line of JSON that lists the files, then their
contents. Each shelf is bounded by itself, so that a large build never pushes out the user's work.
"""

from __future__ import annotations

import os
import time

from hookpack.runtime.errors import explain_os_error
from hookpack.runtime.fastjson import dumps, loads
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.state import KEEP_DAYS, file_name, state_dir

REPLACED, DISCARDED, OUTPUT = "replaced", "discarded", "output"
SET_ASIDE = "aside"  # What `restore` found in a file's place, even if that was nothing.
FORMAT = 2
MAX_BYTES = 100 << 20
MAX_FILES = 20_000  # Of one call.
MAX_CALLS = 500


class Copy:
    """One file as it was."""

    def __init__(self, path: str, mode: int, size: int, store: str, offset: int) -> None:
        self.path = path
        self.mode = mode
        self.size = size
        self.store = store
        self.offset = offset

    @property
    def time(self) -> float:
        return int(os.path.basename(self.store).partition("-")[0]) / 1e9

    @property
    def is_set_aside(self) -> bool:
        return self.store.endswith(SET_ASIDE)

    def content(self) -> bytes:
        """Shorter than `size` if the copy is damaged."""
        with open(self.store, "rb") as file:
            file.seek(self.offset)
            return file.read(self.size)


def keep(paths: list[str], project: str, shelf: str) -> list[str]:
    """Copy the smallest first. Returns the files that did not fit. Raises OSError."""
    infos = {path: os.stat(path) for path in paths if os.path.isfile(path)}
    listed: list[list[object]] = []
    contents, left_out, room = [], [], MAX_BYTES
    for path, info in sorted(infos.items(), key=lambda item: item[1].st_size):
        if info.st_size > room or len(listed) == MAX_FILES:
            left_out.append(path)
        elif content := read_start(path, info.st_size):
            listed.append([path, info.st_mode & 0o777, len(content)])
            contents.append(content)
            room -= len(content)
    if shelf == SET_ASIDE:
        listed += [[path, 0, 0] for path in paths if not read_start(path, 1)]
    if listed:
        folder = _folder(project)
        data = b"".join([dumps({"format": FORMAT, "files": listed}).encode(), b"\n", *contents])
        name = f"{time.time_ns()}-{MAX_BYTES - room}-{shelf}"
        write_atomically(os.path.join(folder, name), data, 0o600, durable=False)
        _trim(folder, shelf)
    return left_out


def try_to_keep(paths: list[str], project: str, shelf: str) -> str:
    """Why some file has no copy; empty if all have one."""
    try:
        left_out = keep(paths, project, shelf)
    except OSError as error:
        return f"no copy can be kept ({explain_os_error(error).rstrip('.')})"
    return "the files are too many or too large to keep a copy of" if left_out else ""


def kept(project: str) -> list[list[Copy]]:
    """The copies of each call, newest first."""
    folder = _folder(project)
    calls = (_read(os.path.join(folder, name)) for name in _names(folder))
    return [copies for copies in calls if copies]


def _read(store: str) -> list[Copy]:
    copies = []
    try:
        with open(store, "rb") as file:
            header, offset = loads(file.readline()), file.tell()
        for path, mode, size in header["files"] if header["format"] == FORMAT else ():
            copies.append(Copy(path, mode, size, store, offset))
            offset += size
    except (OSError, ValueError, KeyError, TypeError):
        return []
    return copies


def _folder(project: str) -> str:
    return state_dir("protect-work", file_name(os.path.realpath(project)))


def _names(folder: str) -> list[str]:
    return sorted((name for name in os.listdir(folder) if name.count("-") == 2), reverse=True)


def _trim(folder: str, shelf: str) -> None:
    oldest, total, count = time.time_ns() - KEEP_DAYS * 86400 * 10**9, 0, 0
    for name in _names(folder):
        moment, size, own_shelf = name.split("-")
        is_over = False
        if own_shelf == shelf:
            total, count = total + int(size), count + 1
            is_over = total > MAX_BYTES or count > MAX_CALLS
        if is_over or int(moment) < oldest:
            try:
                os.unlink(os.path.join(folder, name))
            except FileNotFoundError:
                pass  # Another session is trimming too.
