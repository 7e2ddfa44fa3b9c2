"""Answer an event by some rules files. An event that no rule can match ends here."""

from __future__ import annotations

import os

from hookpack.runtime._rules.index import FILE_NAME, load_index
from hookpack.runtime._rules.moments import MOMENTS, WRITING_TOOLS
from hookpack.runtime._rules.signs import FirstLook, edited_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._pack import Pack
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply

# A failed command may have written too, which the rules for a turn's end need to know.
EVENTS = (*(moment.event for moment in MOMENTS.values()), "PostToolUseFailure")


def scope_files(pack: Pack) -> list[str]:
    """A project's copy also serves the personal file, unless that has a copy of its own."""
    personal = f"{pack.folder}.local"
    if pack.scope != "project" or os.access(f"{personal}/{pack.name}.zip", os.F_OK):
        return [f"{pack.folder}/{FILE_NAME}"]
    return [f"{pack.folder}/{FILE_NAME}", f"{personal}/{FILE_NAME}"]


def answer(event: Event, files: list[str]) -> Reply | None:
    look = FirstLook(event)
    is_before = event.name == "PreToolUse"
    if is_before and look.may_touch_rules() and (refusal := _guard(event, look, files)):
        return refusal
    may_keep = event.pack.scope != "managed"  # A company's rules must not rest on a user's files.
    indexes = {file: load_index(file, may_keep) for file in files}
    if not is_before and any("Stop" in index for index in indexes.values()):
        _follow_turn(event)
    if event.name == "SessionStart" and event.data.get("source") == "compact":
        from hookpack.runtime._rules.reminders import forget_reminders

        forget_reminders(event)
    if event.data.get("has_failed"):  # Other agents send PostToolUse after a failure too.
        return None
    candidates = [
        rule
        for index in indexes.values()
        for signs, rule in index.get(event.name, ())
        if look.may_match(signs)
    ]
    notices = [
        notice
        for file, index in indexes.items()
        if index.get("faults") and (notice := _new_faults(event, file, index["faults"]))
    ]
    if not candidates and not notices:
        return None
    from hookpack.runtime._rules.acting import act

    return act(event, candidates, notices)


def _guard(event: Event, look: FirstLook, files: list[str]) -> Reply | None:
    if name := edited_name(event):
        # A rules file may be a link to a file of any name.
        real = os.path.realpath(event.path(name))
        links = (os.path.realpath(file) for file in files if os.path.islink(file))
        if "/hookpack" not in look.edited.replace(os.sep, "/") and real not in links:
            return None
    from hookpack.runtime._rules.own_files import refuse_change

    return refuse_change(event, files)


def _follow_turn(event: Event) -> None:
    if event.name == "UserPromptSubmit":
        from hookpack.runtime._turns import turn

        turn.begin(event)
    elif event.tool_name in WRITING_TOOLS or event.tool_name.startswith("mcp__"):
        from hookpack.runtime._turns import calls

        calls.note(event)


def _new_faults(event: Event, file: str, faults: list[str]) -> str:
    """Nothing on an event whose message the user would not see."""
    if event.name in ("SessionEnd", "PreCompact", "Notification"):
        return ""
    if not event.first_time(f"{file} {faults}"):
        return ""
    more = f" (the first 3 of {len(faults)} faults)" if len(faults) > 3 else ""
    return f"in {file}, {'; '.join(faults[:3])}{more}. `hookpack verify` shows where."
