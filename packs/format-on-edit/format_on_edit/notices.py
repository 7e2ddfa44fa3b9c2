"""Tell of a file that has a formatter and was not formatted."""

from __future__ import annotations

from hookpack.runtime.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event


def left_alone(event: Event, name: str, reason: str) -> list[str]:
    """Every such file is logged. The line for the user comes once in a session for each reason."""
    event.log("stood-aside", f"{name}: {reason}")
    line = f"{event.pack.name} left {name} alone: {reason}. `hookpack log` lists any more."
    return [printable(line)] if event.first_time(f"left {reason}") else []
