"""What a benchmark compares: commands, each with a sandbox and a check of its work."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.support.handlers import handler_argv, payload_line
from tests.support.sandbox import Sandbox

NewBox = Callable[[], Sandbox]
# Set once the benchmarks are inside their network namespace.
OFFLINE_VARIABLE = "HOOKPACK_BENCHMARK_OFFLINE"


class Unavailable(Exception):
    """This machine lacks something that the subject needs."""


@dataclass
class Case:
    label: str
    box: Sandbox
    argv: list[str]  # The first word is an absolute path.
    stdin: bytes = b""
    at_most: float | None = None  # The target, as a multiple of the baseline's time.
    adds_at_most_ms: int | None = None  # Or as time on top of the baseline's.
    scale: float = 1  # For a command that does a sample of the work. Its label says so.
    # Both run outside the timing, every round. By default the right result is silence.
    prepare: Callable[[], object] = lambda: None
    worked: Callable[[str], bool] = lambda output: not output


def bare_interpreter(box: Sandbox) -> Case:
    return Case("`python3 -I -S -c pass`", box, [str(box.python), "-I", "-S", "-c", "pass"])


def shell_hook(
    label: str, box: Sandbox, command: str, payload: dict[str, Any], **details: Any
) -> Case:
    return Case(label, box, ["/bin/sh", "-c", command], payload_line(payload), **details)


def installed_hook(label: str, box: Sandbox, payload: dict[str, Any], **details: Any) -> Case:
    """The one entry in the box's settings that `payload` starts, run as the client runs it."""
    [handler] = box.handlers(payload)
    argv = handler_argv(handler, box.hook_environment())
    return Case(label, box, argv, payload_line(payload), **details)


def find(box: Sandbox, program: str) -> str:
    path = shutil.which(program, path=box.env["PATH"])
    if path is None:
        raise Unavailable(f"{program} is not installed (.ci/tools installs it)")
    return path
