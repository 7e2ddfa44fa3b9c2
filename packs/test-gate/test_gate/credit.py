"""Count the agent's own pass of the gate's tests, if no code has changed since."""

from __future__ import annotations

import os

from hookpack.runtime._turns import snapshot
from hookpack.runtime._turns.changes import Changes
from hookpack.runtime._worktrees import source_checkout
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import ancestors
from test_gate.job import Job
from test_gate.own_runs import record_path
from test_gate.relevance import Relevance

_SELF_CONTAINED = ("cargo ", "go ", "npm ", "pnpm ", "yarn ", "bun ", "mix ", "dotnet ")
_NOTING_S = 2  # A command's start is worked out from when its end was noted, which is later.


def agent_has_passed(job: Job, changes: Changes, relevance: Relevance) -> bool:
    """A pass is asked about once, since the gate then keeps its own result."""
    record = record_path(changes.turn.event, job.folder, job.command)
    if not (noted := read_start(record, 40)):
        return False
    os.unlink(record)
    # In a worktree, the agent's Python may have imported the main checkout's code.
    may_stray = source_checkout(changes.root) and not job.command.startswith(_SELF_CONTAINED)
    if job.obstacle or job.builds or may_stray or float(noted) < changes.turn.began:
        return False
    return not _has_changed_since(float(noted), changes, relevance)


def _has_changed_since(moment: float, changes: Changes, relevance: Relevance) -> bool:
    """Every file is looked at, since one that was put back to its commit is in no status."""
    root, later = changes.root, changes.activity(moment)
    tracked = snapshot.git(root, "ls-files", "-z", "--recurse-submodules") or ""
    files = {*tracked.split("\0")[:-1], *changes.now.files, *changes.contents}
    files = set(filter(snapshot.counts, files))
    newer = {path for path in files if snapshot.changed_at(f"{root}/{path}") > moment}
    if relevance.relevant(newer | (later.edited & files)):
        return True
    # A deleted file shows only in its folder's time, which saving a document also sets. So that
    # time counts from the first command that could have deleted one.
    starts = [start for start, _ in later.commands]
    first_command = max(moment, min([*starts, later.background_since]) - _NOTING_S)
    if not changes.turn.sees_every_call() and not newer:
        first_command = moment
    parents = {os.path.dirname(f"{root}/{path}") for path in files}
    folders = {folder for parent in parents for folder in ancestors(parent, root)}
    return any(snapshot.changed_at(folder) > first_command for folder in folders)
