"""Which of a run's failures the turn caused, and which were there before it."""

from __future__ import annotations

import time

from test_gate.baseline import failures_at_start, moves_seen_from
from test_gate.failures import UNNAMED, failures_in, new_among
from test_gate.results import Result
from test_gate.steps import stopped_early

TYPE_CHECKING = False
if TYPE_CHECKING:
    from test_gate.job import Job
    from test_gate.results import Results
    from test_gate.running import Run, Runner


class Evidence:
    """The further runs that this takes share `time_left`."""

    def __init__(self, runner: Runner, results: Results, time_left: float) -> None:
        self.runner = runner
        self.results = results
        self.changes = results.changes
        self.time_left = time_left

    def judge(self, job: Job, run: Run) -> Result:
        failures = failures_in(run.text, self.changes.root)
        old, doubt = self._old_failures(job, failures)
        new = new_among(failures, {**old, **self._after_moves(old, job)})
        result = Result(failures, new, not failures)
        result.stopped_early = UNNAMED in failures or stopped_early(job, run.text)
        result.doubt = doubt
        return result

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
