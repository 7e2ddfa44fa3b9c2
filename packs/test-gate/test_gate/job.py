"""A test command with its folder, and the reading of the files that name one."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start

MAX_MANIFEST = 2 << 20


class Job:
    """`command` is a line of POSIX shell. `why` names the file that it was found by."""

    def __init__(self, command: str, folder: str, why: str) -> None:
        self.command = command
        self.folder = folder
        self.why = why
        self.label = f"`{command}` in {folder}"


def read(folder: str, name: str) -> str:
    data = read_start(os.path.join(folder, name), MAX_MANIFEST)
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
