"""Tell the agent and the user what was masked, and what could not be."""

from __future__ import annotations

import os

from hookpack.runtime._masking import MARKER_START
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start
from hookpack.runtime.reply import Reply
from hookpack.runtime.text import printable

_ABOUT_MARKERS = (
    f"protect-files replaced secret values in this output with {MARKER_START}...]. Files and "
    "programs still have the real ones. Never write a marker into a file, and do not try to see "
    "the values in another way: pass one on in a shell variable. Edit cannot match a marker: to "
    "take a value out of a file, replace its line by number with sed."
)
_SHOWN = 8
_MAX_NOTICES = 8000
_CLIENTS_OWN = "CLAUDE_CODE_MESSAGING_"


def masked(event: Event, response: object, found: list[str]) -> Reply:
    event.log("masked", f"{_listed(found)} in the output of {event.tool_name}")
    context = _ABOUT_MARKERS if event.first_time("masked") else ""
    return Reply(context=context, fields={"updatedToolOutput": response})


def explain_markers() -> Reply:
    """The shell's trap has no way to explain those that it leaves."""
    return Reply(context=_ABOUT_MARKERS)


def hold_notice(event: Event, masked_notice: str, found: list[str], path: str) -> Reply:
    try:
        event.session_dir()
        with open(path, "a", encoding="utf-8", errors="replace") as file:
            file.write(masked_notice + "\n")
    except OSError:
        pass  # It is held back all the same.
    return Reply(
        block=f"protect-files held back a background task's notice that shows {_listed(found)}. "
        "The agent gets it, masked, with its next tool call or your next prompt."
    )


def release_notices(path: str, reply: Reply | None) -> Reply | None:
    notices = read_start(path, _MAX_NOTICES).decode(errors="replace")
    try:
        os.unlink(path)
    except OSError:
        return reply  # A parallel call has them.
    reply = reply or Reply()
    held = f"protect-files held these back to mask them:\n{notices}"
    reply.context = f"{reply.context}\n{held}".strip()
    return reply


def leaked(event: Event, found: list[str]) -> Reply | None:
    # The client makes its own tokens anew for each session, so there is nothing to rotate.
    if not (found := [label for label in found if not label.startswith(_CLIENTS_OWN)]):
        return None
    if event.name == "UserPromptSubmit":
        where = "a prompt"
    else:
        where = f"the output of a{' failed' if event.can_mask else ''} {event.tool_name} call"
    event.log("leaked", f"{', '.join(found)} in {where}")
    return Reply(
        message=printable(
            f"protect-files: the model has seen {', '.join(found)}, in {where}, which cannot be "
            f"masked. Rotate {'it' if len(found) == 1 else 'them'}."
        ),
        context=f"protect-files: that text holds the secret {_listed(found)}. Do not repeat or use "
        "the value, and tell the user to rotate it.",
    )


def incomplete(event: Event, notice: str) -> Reply | None:
    if not notice or not event.first_time("incomplete"):
        return None
    event.log("warned", notice)
    return Reply(message=printable(f"protect-files may not mask every value: {notice}."))


def _listed(found: list[str]) -> str:
    more = f" and {len(found) - _SHOWN} more" if len(found) > _SHOWN else ""
    return printable(", ".join(found[:_SHOWN]) + more)
