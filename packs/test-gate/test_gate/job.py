"""A test command with its folder, and the reading of the files that name one."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start

MAX_MANIFEST = 2 << 20
FROM_OPTIONS = "the options"


class Job:
    """`command` is a line of POSIX shell. `why` names the file that it was found by.

    `obstacle` is why it cannot be run as things stand. `program` is its interpreter's path, if any.
    `past_failures` runs the tests that a failure keeps this command from reaching.
    `copy_set_up` makes a fresh copy of the project ready for the command.
    `builds` has a command for each other package whose build output the tests import.
    """

    def __init__(
        self, command: str, folder: str, why: str, obstacle: str = "", program: str = ""
    ) -> None:
        self.command = command
        self.folder = folder
        self.why = why
        self.obstacle = obstacle
        self.program = program
        self.past_failures: Job | None = None
        self.copy_set_up = ""
        self.builds: dict[str, str] = {}

    @property
    def label(self) -> str:
        return f"`{' && '.join([*self.builds.values(), self.command])}` in {self.folder}"

    def with_command(self, command: str, folder: str = "") -> Job:
        job = Job(command, folder or self.folder, self.why)
        job.builds = self.builds
        return job


def read(folder: str, name: str) -> str:
    data = read_start(os.path.join(folder, name), MAX_MANIFEST)
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []
