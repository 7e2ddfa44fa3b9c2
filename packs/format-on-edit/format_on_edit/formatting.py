"""Formats the files of one tool call, each only if the project keeps it formatted."""

from __future__ import annotations

import os
import time

from format_on_edit import first_meeting, hazards
from format_on_edit.notices import left_alone
from format_on_edit.options import timeout_of
from format_on_edit.quirks import is_found_by_a_run
from format_on_edit.running import Rejected, Runner, Unavailable, obstacle, runner_for
from hookpack.runtime._consent import may_run_in, refusal_notice
from hookpack.runtime._tools.folders import MAX_BYTES
from hookpack.runtime._tools.installed import missing
from hookpack.runtime.files import read_start
from hookpack.runtime.reply import Reply
from hookpack.runtime.text import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from hookpack.runtime._tools.usage import Usage
    from hookpack.runtime.event import Event

MAX_FILES = 10


class Formatting:
    """The model hears what changed and what it can fix. The user hears the rest, once."""

    def __init__(self, event: Event, overwritten: Container[str], for_user: list[str]) -> None:
        self.event = event
        self.overwritten = overwritten
        self.timeout = timeout_of(event.pack)
        self.for_model: list[str] = []
        self.for_user = for_user

    def run(self, files: list[list[Usage]]) -> Reply:
        deadline = time.monotonic() + self.timeout
        for number, choices in enumerate(files):
            first = choices[0]
            # The file may lie in another's clone inside the trusted folder.
            folders = (first.folders[0].path, first.start)
            if barred := [folder for folder in folders if not may_run_in(self.event.pack, folder)]:
                self.for_user += filter(None, [refusal_notice(self.event, barred[0])])
            elif number >= MAX_FILES:
                self._leave(first, f"only {MAX_FILES} files of one command are formatted")
            elif time.monotonic() > deadline:
                self._leave(first, "the files before it took all of the time")
            elif not os.path.isfile(first.path):
                continue
            elif reason := obstacle(first.path):
                self._leave(first, reason)
            else:
                self._try(choices)
        context, message = "\n".join(self.for_model), "\n".join(self.for_user)
        return Reply(context=printable(context), message=printable(message))

    def _try(self, choices: list[Usage]) -> None:
        usage = choices[0]
        text = read_start(usage.path, MAX_BYTES)
        if reason := hazards.reason_to_leave(usage, text):
            return self._leave(usage, reason)
        verdict = first_meeting.Verdict(self.event, usage.path)
        if verdict.is_kept is False:
            return None
        runner = runner_for(choices, self.event.pack.project, self.timeout)
        if not runner or runner.usage is not usage:
            instead = f"{runner.usage.tool.name} runs instead." if runner else ""
            self._report(usage, missing(usage), instead)
        try:
            if runner:
                self._format(runner, text, verdict)
        except Rejected as error:
            self.event.log("stood-aside", f"{_name(usage)}: {usage.tool.name} rejected it")
            self.for_model.append(
                f"The edit was saved, but {usage.tool.name} could not format {usage.path}:\n{error}"
            )
        except Unavailable as error:
            self._report(usage, str(error))
        return None

    def _format(self, runner: Runner, text: bytes, verdict: first_meeting.Verdict) -> None:
        usage = runner.usage
        if verdict.is_kept is None:
            reason = self._why_not_kept(runner, text)
            verdict.settle(not reason)
            if reason:
                self._leave(usage, reason)
                return
        if (formatted := runner.format(text)) == text:
            return
        from format_on_edit.rewriting import rewrite
        from format_on_edit.summary import what_changed
        from hookpack.runtime._authorship import note_rewrite

        try:
            is_written = rewrite(usage.path, text, formatted)
        except OSError as error:
            self._leave(usage, f"the formatted text could not be saved ({error.strerror})")
            return
        if is_written:
            note_rewrite(self.event.session_id, usage.path, text, formatted)
            self.event.log("formatted", f"{_name(usage)}, with {usage.tool.name}")
            changes = what_changed(text, formatted)
            self.for_model.append(f"{usage.tool.name} formatted {usage.path}. {changes}")
        else:
            self._leave(usage, "something else changed it meanwhile")

    def _why_not_kept(self, runner: Runner, text: bytes) -> str:
        usage, name = runner.usage, runner.usage.tool.name
        was_overwritten = usage.path in self.overwritten
        before = first_meeting.before_call(self.event, usage.path, text, was_overwritten)
        if not before.strip():
            if usage.is_covered and is_found_by_a_run(usage):
                return "it is a template" if hazards.has_placeholder(usage, text) else ""
            return f"it is new, and no call or configuration of {name} is known to cover it"
        if hazards.has_conflict(before):
            before = first_meeting.committed(usage.path, text)
        formatted = runner.format_if_valid(text)
        if formatted and first_meeting.shows_style(before, text, formatted):
            return ""
        if runner.format_if_valid(before) is None:  # perhaps broken by an earlier session
            before = first_meeting.committed(usage.path, text)
        after = before and runner.format_if_valid(before)
        if after and first_meeting.is_same_code(usage.path, before, after):
            return ""
        return f"it was not in {name}'s style before the edit"

    def _leave(self, usage: Usage, reason: str) -> None:
        self.for_user += left_alone(self.event, _name(usage), reason)

    def _report(self, usage: Usage, trouble: str, outcome: str = "") -> None:
        name = usage.tool.name
        # The opening words tell one kind of trouble from another, whatever the file.
        if self.event.first_time(f"{name} {trouble[:16]}"):
            self.event.log("stood-aside", f"{name} {trouble.splitlines()[0]}")
            outcome = outcome or "Edits stand, unformatted."
            self.for_user.append(f"{self.event.pack.name}: {name} {trouble} {outcome}")


def _name(usage: Usage) -> str:
    return usage.folders[-1].relative(usage.path)
