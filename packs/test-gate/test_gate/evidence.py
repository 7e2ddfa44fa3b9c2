"""Which of a run's failures the turn caused: not those from before it, nor flaky ones."""

from __future__ import annotations

import time

from test_gate.baseline import failures_at_start, moves_seen_from, narrowed
from test_gate.failures import UNNAMED, failures_in, new_among
from test_gate.results import Result
from test_gate.steps import stopped_early

TYPE_CHECKING = False
if TYPE_CHECKING:
    from test_gate.job import Job
    from test_gate.results import Results
    from test_gate.running import Run, Runner

# Tests are flaky one at a time. More than this many are a break, and get no second try.
MAX_RETRIED = 3


class Evidence:
    """The further runs that this takes share `time_left`."""

    def __init__(self, runner: Runner, results: Results, time_left: float) -> None:
        self.runner = runner
        self.results = results
        self.changes = results.changes
        self.time_left = time_left

    def judge(self, job: Job, run: Run) -> tuple[Result, list[str]]:
        """The result, and the flaky tests, which are left out of it."""
        failures = failures_in(run.text, self.changes.root)
        old, doubt = self._old_failures(job, failures)
        new = new_among(failures, {**old, **self._after_moves(old, job)})
        flaky = self._flaky_among(new, job, run.seconds)
        failures = {name: how for name, how in failures.items() if name not in flaky}
        result = Result(failures, [name for name in new if name in failures], not failures)
        result.stopped_early = UNNAMED in failures or stopped_early(job, run.text)
        result.doubt = doubt
        return result, flaky

    def _old_failures(self, job: Job, failures: dict[str, str]) -> tuple[dict[str, str], str]:
        """What failed before the turn, by the best evidence that there is, and any doubt of it."""
        known = self.results.for_the_start(job)
        if known and (known.passed or known.failures):
            return known.failures, ""
        earlier = self.results.old_in_this_turn(job)
        if not new_among(failures, earlier):
            return earlier, ""
        began = time.monotonic()
        found, doubt = failures_at_start(job, failures, self.changes, self.runner, self.time_left)
        self.time_left -= time.monotonic() - began
        log = self.runner.event.log
        if doubt:
            log("baseline-unknown", f"{job.label}: {doubt}")
            return self.results.last_before_this_turn(job), doubt
        log("baseline-run", f"{job.label}: {len(found)} failing before the turn")
        return found, ""

    def _after_moves(self, old: dict[str, str], job: Job) -> dict[str, str]:
        """Old failures under the names that they have now that their files were moved."""
        return {
            name.replace(was, now): how
            for now, was in (moves_seen_from(job.folder, self.changes) if old else {}).items()
            for name, how in old.items()
            if was in name
        }

    def _flaky_among(self, new: list[str], job: Job, seconds: float) -> list[str]:
        """Those that pass at a second try. A narrow run is quick to show that they do not, but
        only the whole command can clear them, since one test may break another."""
        if not 0 < len(new) <= MAX_RETRIED or UNNAMED in new or seconds > self.time_left:
            return []
        stems = {path.rpartition("/")[2].partition(".")[0].lower() for path in self.changes.paths}
        if any(len(stem) > 2 and stem in name.lower() for stem in stems for name in new):
            return []  # The test of a file that the turn changed.
        for command in dict.fromkeys([narrowed(job, new, job.folder, {}), job.command]):
            run = self.runner.run(job.with_command(command), self.time_left)
            self.time_left -= run.seconds
            again = failures_in(run.text, self.changes.root) if run.status else {}
            # A run that ended in another way may not have reached them.
            if run.timed_out or UNNAMED in again or (again and stopped_early(job, run.text)):
                return []
            if not (new := [name for name in new if name not in again]):
                break
        return new
