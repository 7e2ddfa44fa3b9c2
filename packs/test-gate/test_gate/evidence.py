"""Which of a run's failures the turn caused, and which were there before it."""

from __future__ import annotations

import time

from hookpack.runtime import state
from test_gate.baseline import failing_files, failures_at_start, moves_seen_from
from test_gate.failures import UNNAMED, failures_in, new_among, none_started
from test_gate.job import Job
from test_gate.results import FORMAT, Result, Results
from test_gate.running import Run, Runner
from test_gate.steps import stopped_early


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
        is_partial = UNNAMED in failures or none_started(run.text) or stopped_early(job, run.text)
        return Result(failures, new, not failures, is_partial, doubt)

    def _old_failures(self, job: Job, failures: dict[str, str]) -> tuple[dict[str, str], str]:
        """What failed before the turn, by the best evidence that there is, and any doubt of it."""
        known = self.results.for_the_start(job)
        if known and (known.passed or known.failures):
            return known.failures, ""
        old, doubt = self._baseline(job, failing_files(job, failures), UNNAMED not in failures)
        return self.results.last_before_this_turn(job) if doubt else old, doubt

    def _baseline(self, job: Job, files: list[str], is_named: bool) -> tuple[dict[str, str], str]:
        """A run on the starting content serves the whole turn, unless others change that too."""
        changes, event = self.changes, self.runner.event
        by_others = {p: changes.contents[p] for p in changes.contents.keys() - changes.paths}
        start = state.file_name(repr((changes.turn.began, sorted(by_others.items()))))
        path = f"{event.session_dir()}/baseline-{state.file_name(job.label)}"
        last = state.read_record(path, FORMAT)
        if last.get("start") == start and _covers(last["files"], files):
            return last["failures"], last["doubt"]
        began = time.monotonic()
        old, doubt = failures_at_start(job, files, changes, self.runner, self.time_left)
        self.time_left -= time.monotonic() - began
        if is_named and list(old) == [UNNAMED]:
            doubt = "the run on the starting content did not reach the tests"
        if doubt:
            event.log("baseline-unknown", f"{job.label}: {doubt}")
        else:
            event.log("baseline-run", f"{job.label}: {len(old)} failing before the turn")
        fields = {"start": start, "files": files, "failures": old, "doubt": doubt}
        state.write_record(path, FORMAT, fields)
        return old, doubt

    def _after_moves(self, old: dict[str, str], job: Job) -> dict[str, str]:
        """Old failures under the names that they have now that their files were moved."""
        return {
            name.replace(was, now): how
            for now, was in (moves_seen_from(job.folder, self.changes) if old else {}).items()
            for name, how in old.items()
            if was in name
        }


def _covers(ran: list[str], wanted: list[str]) -> bool:
    """No files stands for the whole suite."""
    return not ran or (bool(wanted) and set(wanted) <= set(ran))
