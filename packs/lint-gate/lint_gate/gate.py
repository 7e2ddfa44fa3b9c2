"""Lint what a turn changed, and send the agent back for what is new."""

from __future__ import annotations

import time

from hookpack.runtime import state
from hookpack.runtime._consent import may_run_in, refusal_notice
from hookpack.runtime._turns.changes import Changes
from hookpack.runtime._turns.environment import shell_environment
from hookpack.runtime.errors import PackError
from hookpack.runtime.event import Event
from hookpack.runtime.reply import Reply
from hookpack.runtime.text import printable
from lint_gate.baseline import Baseline
from lint_gate.findings import Finding
from lint_gate.plan import Plan
from lint_gate.running import CouldNotRun, Failed, LeadsBack, Runner

FORMAT = 1
MAX_TIMEOUT_S = 1800  # the client's own limit, in hooks.json, is just above
MAX_SHOWN = 30
_ADVICE = "Fix the causes, and do not silence the rules. If a finding is wrong, say why and stop."


class Gate:
    def __init__(self, event: Event, changes: Changes) -> None:
        self.event = event
        self.changes = changes
        self.options = event.pack.options
        if not 0 < self.options["timeout"] <= MAX_TIMEOUT_S:
            raise PackError(f"lint-gate.timeout must be above 0 and at most {MAX_TIMEOUT_S}.")
        self.plan = Plan(changes.root, changes.paths, self.options)
        self.plan.add_reconfigured(changes)
        self.for_user: list[str] = []
        self.baseline = Baseline(changes)

    def decide(self) -> Reply | None:
        turn = self.changes.turn
        if self.plan.left_out:
            self.event.log("stood-aside", "; ".join(self.plan.left_out[:5]))
        if not self.plan.jobs:
            return None
        if path := self.changes.open_conflict():
            self._stand_aside(f"nothing was linted, since {path} holds a merge conflict.")
            return self._reply()
        if waiting := turn.waiting_for():
            self._stand_aside(f"it waits for background work to end ({', '.join(waiting)}).")
            return self._reply()
        new = self._new_findings()
        if not new:
            return self._reply()
        count = f"{len(new)} new lint finding{'s' if len(new) > 1 else ''}"
        if turn.blocks >= self.options["max_blocks"]:
            self.event.log("stood-aside", f"{count}, and no block left")
            self.for_user.append(f"lint-gate: the turn ends with {count}:\n{_listed(new, 5)}")
            return self._reply()
        turn.spend_block()
        listed = _listed(new, MAX_SHOWN)
        return self._reply(f"lint-gate: this turn left {count}.\n{listed}\n{_ADVICE}")

    def _new_findings(self) -> list[str]:
        """The linters never run twice in a turn on the same tree."""
        path = f"{self.event.session_dir()}/last"
        turn = [self.changes.turn.began, self.plan.root]
        last = state.read_record(path, FORMAT)
        tree = state.file_name(repr((self.changes.contents, self.options)))
        if last.get("turn") == turn:
            if last["tree"] == tree:
                return list(last["new"])
            self.baseline.known = last["old"]
        try:
            new, is_whole = self._lint()
        finally:
            self.baseline.close()
        # A linter that could not run may be installed by the next Stop.
        tree = tree if is_whole else ""
        fields = {"turn": turn, "tree": tree, "new": new, "old": self.baseline.known}
        state.write_record(path, FORMAT, fields)
        return new

    def _lint(self) -> tuple[list[str], bool]:
        """The new findings, and whether every linter ran."""
        env = shell_environment(self.event)
        deadline = time.monotonic() + self.options["timeout"]
        new: dict[str, str] = {}
        ran: list[tuple[str, str]] = []
        is_whole = True
        for job in self.plan.jobs:
            name = job.linter.name
            if (job.linter.part_of, job.folder) in ran or not self._may_run(job.folder):
                continue
            try:
                runner = Runner(job, self.plan.root, self.event.pack.project, env, deadline)
                found = [f for f in self._found_by(runner) if not self.plan.excludes(f.file)]
            except CouldNotRun as error:
                self._stand_aside(f"{name} {error}")
                is_whole = False
                continue
            ran.append((name, job.folder))
            for finding in self._new_among(found, runner) if found else ():
                new.setdefault(str(finding), name)  # ruff and flake8 may say the same
        if ran and not new:
            self.event.log("lint-passed", f"nothing new from {', '.join(dict(ran))}")
        return [f"{finding} [{name}]" for finding, name in new.items()], is_whole and bool(ran)

    def _found_by(self, runner: Runner) -> list[Finding]:
        """A configuration that the turn broke is a finding too."""
        job = runner.job
        try:
            return runner.lint(list(job.files))
        except Failed as error:
            if not job.changed_config or not self.baseline.could_be_linted(runner):
                raise
            message = f"{job.linter.name} {error}"
            return [Finding(job.changed_config, 1, 1, "configuration", message)]

    def _new_among(self, found: list[Finding], runner: Runner) -> list[Finding]:
        name = runner.job.linter.name
        try:
            new = self.baseline.new_among(found, runner)
        except CouldNotRun as error:
            cause = f"On the turn's starting content, {name} {error}"
            if isinstance(error, LeadsBack):
                self._stand_aside(f"every finding counts as new. {cause}")
                return found
            self._stand_aside(f"only findings on changed lines count. {cause}")
            return self.baseline.on_rewritten_lines(found)
        if old := next((f for f in found if f.stops_the_linter() and f not in new), None):
            self._stand_aside(f"an older error in {old.file} keeps {name} from some of its checks.")
        return new

    def _may_run(self, folder: str) -> bool:
        if not (is_allowed := may_run_in(self.event.pack, folder)):
            self.for_user += filter(None, [refusal_notice(self.event, folder)])
        return is_allowed

    def _stand_aside(self, reason: str) -> None:
        # The linter's own words may quote the code, so they stay out of the log.
        headline = reason.partition("\n")[0]
        self.event.log("stood-aside", headline)
        if self.event.first_time(headline):
            self.for_user.append(f"lint-gate: {reason}")

    def _reply(self, block: str = "") -> Reply:
        return Reply(block=printable(block), message=printable("\n".join(self.for_user)))


def _listed(lines: list[str], limit: int) -> str:
    more = [f"and {len(lines) - limit} more"] if len(lines) > limit else []
    return "\n".join([*lines[:limit], *more])
