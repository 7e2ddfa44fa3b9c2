"""Run the tests for a turn's changes, and decide whether the agent may stop."""

from __future__ import annotations

import os

from hookpack.runtime._consent import may_run_in, refusal_notice
from hookpack.runtime._turns.changes import Changes
from hookpack.runtime._turns.updates import unversioned
from hookpack.runtime.errors import PackError
from hookpack.runtime.event import Event
from hookpack.runtime.reply import Reply
from hookpack.runtime.state import file_name
from hookpack.runtime.text import printable
from test_gate import report
from test_gate.credit import agent_has_passed
from test_gate.env_files import HeldEnvFiles
from test_gate.evidence import Evidence
from test_gate.failures import UNNAMED, last_error, none_started
from test_gate.job import Job
from test_gate.plan import plan
from test_gate.relevance import Relevance
from test_gate.results import Result, Results
from test_gate.running import Run, Runner
from test_gate.verdict import why_not_run

MAX_TIMEOUT_S = 1800  # Below the `timeout` of the entries in hooks.json.


class Gate:
    def __init__(self, event: Event, changes: Changes) -> None:
        self.event = event
        self.options = event.pack.options
        self.changes = changes
        self.turn = changes.turn
        self.notes: list[str] = []
        self._errors: dict[str, str] = {}  # By label: what ended a run in which no test was seen.
        self._setting = event.pack.config_command("command", "COMMAND")
        if not 0 < self.options["timeout"] <= MAX_TIMEOUT_S or self.options["max_blocks"] < 0:
            raise PackError(
                f"{event.pack.options_file}: test-gate.timeout must be above 0 and at most "
                f"{MAX_TIMEOUT_S}, and test-gate.max_blocks at least 0. Correct it."
            )
        self.relevance = Relevance(changes, event.pack)
        self.results = Results(event, changes, self.relevance)
        self.runner = Runner(event, changes.root)
        self.time_left: float = self.options["timeout"]
        # Further runs have a limit of their own, within the entry's.
        spare = min(self.time_left, MAX_TIMEOUT_S + 100 - self.time_left)
        self.evidence = Evidence(self.runner, self.results, spare)
        # Setting another command or limit, as the message advises, brings the gate back.
        settings = repr([self.options[key] for key in ("command", "commands", "timeout")])
        self.stood_down = f"{event.session_dir()}/stood-down-{file_name(settings)}"

    def decide(self) -> Reply:
        reason = ""
        for job in self._jobs():
            reason = self._check_past_old_failures(job)
            if reason or os.path.exists(self.stood_down):
                break
        return Reply(block=reason, message=printable("\n".join(self.notes)))

    def _jobs(self) -> list[Job]:
        pack, root = self.event.pack, self.changes.root
        paths = self.relevance.relevant(self.changes.paths)
        if not paths:
            self.event.log("stood-aside", "only prose or ignored files changed")
            return []
        if os.path.exists(self.stood_down):
            self.event.log("stood-aside", "the tests timed out earlier in this session")
            return []
        jobs = plan(root, pack.project, self.options, paths)
        if not jobs:
            advice = "Set one"
            if os.path.exists(f"{root}/CMakeLists.txt"):
                advice = "Configure a build with `cmake -B build`, or set one"
            note = f"no test command was found for the changes in {root}. {advice}: {self._setting}"
            self._stand_aside(f"the tests could not run: {note}", once=True)
        elif path := self.changes.open_conflict():
            self._stand_aside(f"the tests were not run, since {path} holds a merge conflict.")
            return []
        elif tasks := self.turn.waiting_for():
            self._stand_aside(f"the tests wait for background work to end: {'; '.join(tasks)}.")
            return []
        return jobs

    def _check(self, job: Job) -> str:
        """The reason to block, or nothing."""
        if not may_run_in(self.event.pack, job.folder):  # Another's clone in the trusted folder.
            self.event.log("stood-aside", f"{job.folder} is not trusted")
            self.notes += filter(None, [refusal_notice(self.event, job.folder)])
            return ""
        if agent_has_passed(job, self.changes, self.relevance):
            self.results.add(job, Result({}, [], passed=True))
            self.event.log("tests-passed", f"{job.label}, run by the agent")
            return ""
        if result := self.results.for_this_tree(job):
            self.event.log("stood-aside", f"{job.label} has already run on this content")
            return self._block(job, result, "")
        if job.obstacle:
            self._stand_aside(f"the tests could not run: {job.obstacle}.", once=True)
            return ""
        return self._run(job)

    def _check_past_old_failures(self, job: Job) -> str:
        """An old failure may have ended the command before it reached a new one."""
        reason, result = self._check(job), self.results.for_this_tree(job)
        if reason or not result or not result.failures or result.new:
            return reason
        if job.past_failures and result.stopped_early:
            reason = self._check_past_old_failures(job.past_failures)
            rest = self.results.for_this_tree(job.past_failures)
            if not rest or rest.failures:
                return reason
            result.stopped_early = not rest.passed
        others_wrote = bool(self.changes.contents.keys() - self.changes.paths)
        note = report.only_old_failures(job, result, others_wrote)
        if error := self._errors.get(job.label):
            # Said after every such run, since silence would pass for a tested turn.
            self._stand_aside(f"{note}\n{report.way_to_start(error, self._setting)}")
            self.event.first_time(note)
        else:
            self._stand_aside(note, once=True)
        return ""

    def _run(self, job: Job) -> str:
        env_files = HeldEnvFiles({self.changes.root, job.folder})
        try:
            run = self.runner.run(job, self.time_left)
        finally:
            for note in env_files.put_back():
                self.event.log("warned", note)
                self.notes.append(note)
        self.time_left -= run.seconds
        result = Result({}, [])
        if run.timed_out:
            open(self.stood_down, "w").close()
            self._stand_aside(self._timeout_note(job))
        elif strays := sorted(run.strays.intersection(self.changes.paths)):
            self._stand_aside(
                f"the tests did not check this worktree: {job.label} loaded {strays[0]} from the "
                "main checkout. Install the project in the worktree."
            )
        elif cause := why_not_run(job, run.status, run.text, self.changes):
            advice = f"To choose another command: {self._setting}"
            self._stand_aside(f"the tests could not run: {cause}. Tried {job.label}.\n{advice}")
        elif run.status == 0:
            result.passed = True
            self.event.log("tests-passed", f"{job.label}, {run.seconds:.1f} s")
        else:
            result = self._judge(job, run)
        created = self.changes.disown_outputs()
        if created and (left := unversioned(self.changes.root, created)):
            self.event.log("left-files", f"{job.label} wrote {', '.join(left[:5])}, not ignored")
        if not run.timed_out:
            self.results.add(job, result)
        return self._block(job, result, run.text)

    def _judge(self, job: Job, run: Run) -> Result:
        result = self.evidence.judge(job, run)
        if list(result.failures) == [UNNAMED] or none_started(run.text):
            self._errors[job.label] = last_error(run.text)
        if result.passed:
            self._stand_aside(f"only other worktrees' tests fail in {job.label}.", once=True)
        if result.new and result.doubt:
            note = f"an older failure may be taken for a new one, since {result.doubt}."
            self._stand_aside(note, once=True)
        counts = f"{len(result.failures)} failing, {len(result.new)} new, {run.seconds:.1f} s"
        names = "".join(f"; {name}" for name in result.new[:3])
        action = "tests-passed" if result.passed else "tests-failed"
        self.event.log(action, f"{job.label}: {counts}{names}")
        return result

    def _block(self, job: Job, result: Result, text: str) -> str:
        if not result.new:
            return ""
        spent, allowed = self.turn.blocks, self.options["max_blocks"]
        if spent >= allowed:
            sent_back = f" after {spent} block{'s' if spent > 1 else ''}" if spent else ""
            note = f"the tests still fail{sent_back}, and the agent was let go: {report.label(job)}"
            self._stand_aside(f"{note}.\n{report.listed(result.new)}")
            return ""
        self.turn.spend_block()
        return report.block_reason(job, result, text, f"{spent + 1} of {allowed}")

    def _stand_aside(self, note: str, once: bool = False) -> None:
        self.event.log("stood-aside", note.partition("\n")[0])
        if not once or self.event.first_time(note):
            self.notes.append(f"test-gate: {note}")

    def _timeout_note(self, job: Job) -> str:
        pack = self.event.pack
        return (
            f"the tests could not run to the end: {job.label} timed out after "
            f"{self.options['timeout']:g} s and was stopped. The gate stands down for this "
            f"session. Narrow the command with `{self._setting}`, or "
            f"raise the timeout with `{pack.config_command('timeout', 'SECONDS')}`."
        )
