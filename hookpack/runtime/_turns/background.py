"""Which of the tasks that are running at a Stop are worth waiting for."""

from __future__ import annotations

import re

from hookpack.runtime._turns.calls import FOLDER
from hookpack.runtime.state import first_time
from hookpack.runtime.text import printable, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event

_FINISHED = ("completed", "failed", "killed", "stopped", "cancelled")
_AGENTS = ("subagent", "workflow")
_ENDS = re.compile(
    r"(?<![\w./-])(?:tests?|pytest|jest|rspec|build|compile|install|ci|sync|generate|codegen"
    r"|migrate|sleep \d\d?)(?![\w./-])"
)
_GOES_ON = re.compile(
    r"watch|serve|nodemon|reload|--ui\b|--continuous|\b(?:dev|start|up|preview|while|vitest)\b"
    r"|\s-[fw]\b",
    re.I,
)


def worth_waiting_for(event: Event) -> list[str]:
    """Agents, and commands that look like a build or a test. A look can be wrong, so a command
    is waited for at one Stop only."""
    names = []
    for task in event.data["background_tasks"]:
        if task.get("status") in _FINISHED:
            continue
        if task.get("type") in _AGENTS or (
            _will_end(task) and first_time(event.session_id, FOLDER, f"wait {task.get('id')}")
        ):
            name = task.get("description") or task.get("type") or "a task"
            names.append(shorten(printable(str(name)), 80))
    return names


def _will_end(task: dict[str, Any]) -> bool:
    command = str(task.get("command")) if task.get("type") == "shell" else ""
    return bool(_ENDS.search(command) and not _GOES_ON.search(command))
