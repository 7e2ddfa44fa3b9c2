"""A test command with its folder."""

from __future__ import annotations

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
