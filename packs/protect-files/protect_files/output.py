"""The second net: mask secret values in what a tool returns, or say that one got through."""

from __future__ import annotations

import os

from hookpack.runtime._masking import MARKER_START
from hookpack.runtime.state import file_name, state_path
from protect_files.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply


def after_tool(event: Event) -> Reply | None:
    screen = Screen(event)
    given = event.data.get("tool_response")
    response = screen.mask(given)
    if event.tool_name == "Bash" and isinstance(given, dict) and "persistedOutputPath" in given:
        _mask_saved_output(given["persistedOutputPath"], event)
    if screen.found and event.can_mask:
        from protect_files.reports import masked

        return _with_held_notices(masked(event, response, list(screen.found)), event)
    return _report(screen, event)


def after_failure(event: Event) -> Reply | None:
    screen = Screen(event)
    if event.data.get("from_trap"):
        from protect_files.raw_output import mask_file, shell_output

        mask_file(shell_output(), screen.mask)
        if screen.found:
            event.log("masked", f"{', '.join(screen.found)} in the output of a failed command")
        return None
    error = screen.mask(event.data.get("error"))
    if not screen.found and MARKER_START in str(error) and event.first_time("masked"):
        from protect_files.reports import explain_markers

        return explain_markers()
    return _report(screen, event)


def before_prompt(event: Event, prompt: str) -> Reply | None:
    """Monitor's events come as prompts, which a hook can hold back but not rewrite."""
    screen = Screen(event)
    masked = screen.mask(prompt)
    if screen.found and prompt.startswith("<task-notification>"):
        from protect_files.reports import hold_notice

        return hold_notice(event, masked, list(screen.found), _held_notices(event))
    return _report(screen, event)


def _mask_saved_output(path: str, event: Event) -> None:
    """The client keeps the whole of a long output for weeks."""
    from protect_files.raw_output import mask_file

    try:
        mask_file(path, Screen(event).mask)
    except OSError:
        pass  # It is masked whenever it is read.


def _report(screen: Screen, event: Event) -> Reply | None:
    reply = None
    if screen.found or screen.listing.notice:
        from protect_files.reports import incomplete, leaked

        reply = leaked(event, list(screen.found)) or incomplete(event, screen.listing.notice)
    return _with_held_notices(reply, event)


def _held_notices(event: Event) -> str:
    return state_path("sessions", file_name(event.session_id), event.pack.name, "notices")


def _with_held_notices(reply: Reply | None, event: Event) -> Reply | None:
    if not os.access(path := _held_notices(event), os.F_OK) or event.data.get("agent_id"):
        return reply
    from protect_files.reports import release_notices

    return release_notices(path, reply)
