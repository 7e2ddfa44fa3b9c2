"""Run the tests for a turn's changes, and decide whether the agent may stop."""

from __future__ import annotations

import os
import time

from hookpack.runtime._consent import may_run_in, refusal_notice
from hookpack.runtime.errors import PackError
from hookpack.runtime.reply import Reply
from hookpack.runtime.state import file_name
from hookpack.runtime.text import printable, shorten
from test_gate import output
from test_gate.baseline import failures_at_start, moves_seen_from
from test_gate.credit import agent_has_passed
from test_gate.failures import failures_in, new_among
from test_gate.plan import plan
from test_gate.relevance import Relevance
from test_gate.results import Result, Results
from test_gate.running import Runner
from test_gate.verdict import why_not_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._turns.changes import Changes
    from hookpack.runtime.event import Event
    from test_gate.job import Job

MAX_REASON = 4000
MAX_TIMEOUT_S = 1800  # Below the `timeout` of the entries in hooks.json.
MAX_NAMES = 10


class Gate:
    def __init__(self, event: Event, changes: Changes) -> None:
        self.event = event
        self.options = event.pack.options
        self.changes = changes
        self.turn = changes.turn
        self.notes: list[str] = []
        if not 0 < self.options["timeout"] <= MAX_TIMEOUT_S or self.options["max_blocks"] < 0:
            raise PackError(
                f"{event.pack.options_file}: test-gate.timeout must be above 0 and at most "
                f"{MAX_TIMEOUT_S}, and test-gate.max_blocks at least 0. Correct it."
            )
        self.relevance = Relevance(changes, event.pack)
        self.results = Results(event, changes, self.relevance)
        self.runner = Runner(event, changes.root)
        self.time_left: float = self.options["timeout"]
        # Runs on the starting content have a limit of their own, within the entry's.
        self.baseline_time_left: float = min(self.time_left, MAX_TIMEOUT_S + 100 - self.time_left)
        # Setting another command or limit, as the message advises, brings the gate back.
        settings = repr([self.options[key] for key in ("command", "commands", "timeout")])
        self.stood_down = f"{event.session_dir()}/stood-down-{file_name(settings)}"

    def decide(self) -> Reply:
        reason = ""
        for job in self._jobs():
            reason = self._check_past_old_failures(job)
            if reason or os.path.exists(self.stood_down):
                break
        message = "\n".join(f"test-gate: {note}" for note in self.notes)
        return Reply(block=reason, message=printable(message))

    def _jobs(self) -> list[Job]:
        pack, root = self.event.pack, self.changes.root
        paths = self.relevance.among(self.changes.paths)
        if not paths:
            self.event.log("stood-aside", "only prose or ignored files changed")
            return []
        if os.path.exists(self.stood_down):
            self.event.log("stood-aside", "the tests timed out earlier in this session")
            return []
        jobs = plan(root, pack.project, self.options, paths)
        if not jobs:
            advice = pack.config_command("command", "COMMAND")
            note = f"no test command was found for the changes in {root}. Set one: {advice}"
            self._stand_aside(f"the tests could not run: {note}", once=True)
        elif tasks := self.turn.waiting_for():
            self._stand_aside(f"the tests wait for background work to end: {'; '.join(tasks)}.")
            return []
        return jobs

    def _check(self, job: Job) -> str:
        """The reason to block, or nothing."""
        pack = self.event.pack
        if not may_run_in(pack, job.folder):  # Another's clone inside the trusted folder.
            self.event.log("stood-aside", f"{job.folder} is not trusted")
            if notice := refusal_notice(self.event, job.folder):
                self.notes.append("it " + notice.removeprefix(f"{pack.name} "))
            return ""
        if agent_has_passed(job, self.changes, self.relevance):
            self.results.add(job, Result({}, [], passed=True))
            self.event.log("tests-passed", f"{job.label}, run by the agent")
            return ""
        if result := self.results.for_this_tree(job):
            self.event.log("stood-aside", f"{job.label} has already run on this content")
            return self._failed(job, result, "") if result.failures else ""
        if job.obstacle:
            self._stand_aside(f"the tests could not run: {job.obstacle}.", once=True)
            return ""
        return self._run(job)

    def _check_past_old_failures(self, job: Job) -> str:
        """An old failure may have ended the command before it reached a new one."""
        first_note = len(self.notes)
        reason, last_note = self._check(job), len(self.notes)
        result = job.past_failures and self.results.for_this_tree(job)
        if not (job.past_failures and result and result.failures) or result.new:
            return reason
        reason = self._check(job.past_failures)
        if (fuller := self.results.for_this_tree(job.past_failures)) and fuller.failures:
            del self.notes[first_note:last_note]
        return reason

    def _run(self, job: Job) -> str:
        run = self.runner.run(job, self.time_left)
        self.time_left -= run.seconds
        self.changes.disown_outputs()
        if run.timed_out:
            open(self.stood_down, "w").close()
            self._stand_aside(self._timeout_note(job))
            return ""
        result = Result({}, [])
        if strays := sorted(run.strays.intersection(self.changes.paths)):
            self._stand_aside(
                f"the tests did not check this worktree: {job.label} loaded {strays[0]} from the "
                "main checkout. Install the project in the worktree."
            )
        elif cause := why_not_run(job, run.status, run.text, self.changes):
            self._stand_aside(f"the tests could not run: {cause}. Tried {job.label}.")
        elif run.status == 0:
            result.passed = True
            self.event.log("tests-passed", f"{job.label}, {run.seconds:.1f} s")
        else:
            result.failures = failures_in(run.text, self.changes.root)
            old = self._old_failures(job, result.failures)
            result.new = new_among(result.failures, {**old, **self._after_moves(old, job)})
            counts = f"{len(result.failures)} failing, {len(result.new)} new"
            self.event.log("tests-failed", f"{job.label}: {counts}, {run.seconds:.1f} s")
        self.results.add(job, result)
        return self._failed(job, result, run.text) if result.failures else ""

    def _after_moves(self, old: dict[str, str], job: Job) -> dict[str, str]:
        """Old failures under the names that they have now that their files were moved."""
        return {
            name.replace(was, now): how
            for now, was in (moves_seen_from(job.folder, self.changes) if old else {}).items()
            for name, how in old.items()
            if was in name
        }

    def _old_failures(self, job: Job, failures: dict[str, str]) -> dict[str, str]:
        """What failed before the turn, by the best evidence that there is."""
        known = self.results.for_the_start(job)
        if known and (known.passed or known.failures):
            return known.failures
        earlier = self.results.old_in_this_turn(job)
        if not new_among(failures, earlier):
            return earlier
        began = time.monotonic()
        found, doubt = failures_at_start(
            job, failures, self.changes, self.runner, self.baseline_time_left
        )
        self.baseline_time_left -= time.monotonic() - began
        if doubt:
            self.event.log("baseline-unknown", f"{job.label}: {doubt}")
            return self.results.last_before_this_turn(job)
        self.event.log("baseline-run", f"{job.label}: {len(found)} failing before the turn")
        return found

    def _failed(self, job: Job, result: Result, text: str) -> str:
        label = shorten(printable(job.label), 700)
        spent, allowed = self.turn.blocks, self.options["max_blocks"]
        if not result.new:
            names = _listed(list(result.failures))
            note = f"no new failure, but the tests still fail as they did before: {label}.\n{names}"
            self._stand_aside(note, once=True)
            return ""
        if spent >= allowed:
            sent_back = f" after {spent} block{'s' if spent > 1 else ''}" if spent else ""
            self._stand_aside(
                f"the tests still fail{sent_back}, and the agent was let go: {label}.\n"
                + _listed(result.new)
            )
            return ""
        self.turn.spend_block()
        lines = [
            f"The tests fail (attempt {spent + 1} of {allowed}). Newly failing:",
            _listed(result.new),
            f"Command: {label}",
            "Fix the cause, without skipping or weakening tests. If your changes did not cause "
            "it, tell the user.",
        ]
        if old := sorted(result.failures.keys() - result.new):
            lines.append(f"Another {len(old)} failed before this turn too; you need not fix those.")
        opening = "\n".join(lines) + "\n\n"
        if not text:
            return opening + "No file has changed since that run. Run the command to see more."
        text = output.without_reports(text, old, result.new)
        return opening + output.excerpt(text, MAX_REASON - output.width(opening), result.new)

    def _stand_aside(self, note: str, once: bool = False) -> None:
        self.event.log("stood-aside", note.partition("\n")[0])
        if not once or self.event.first_time(note):
            self.notes.append(note)

    def _timeout_note(self, job: Job) -> str:
        pack = self.event.pack
        return (
            f"the tests could not run to the end: {job.label} timed out after "
            f"{self.options['timeout']:g} s and was stopped. The gate stands down for this "
            f"session. Narrow the command with `{pack.config_command('command', 'COMMAND')}`, or "
            f"raise the timeout with `{pack.config_command('timeout', 'SECONDS')}`."
        )


def _listed(names: list[str]) -> str:
    lines = [f"- {shorten(name, 120)}" for name in names[:MAX_NAMES]]
    if len(names) > MAX_NAMES:
        lines.append(f"- and {len(names) - MAX_NAMES} more")
    return "\n".join(lines)
