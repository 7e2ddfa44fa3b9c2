"""What differs between two snapshots, and how much of that a change of branch brought."""

from __future__ import annotations

from hookpack.runtime._turns.snapshot import ABSENT, Snapshot, counts, git, git_id

MAX_REFLOG = 200
_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert", "am")


class Differences:
    """`contents` has the present id of every path that differs, whatever the reason.

    `written` has the starting id of those that no checkout, pull or reset accounts for.
    Staging or committing what was there already is no difference.
    """

    def __init__(self, root: str, old: Snapshot, new: Snapshot, began: float) -> None:
        between = _diff(root, old.head, new.head) if old.head != new.head else {}
        before = {**new.committed, **{path: ids[0] for path, ids in between.items()}, **old.files}
        after = {**{path: ids[1] for path, ids in between.items()}, **new.files}
        # A path in `old.files` alone is back at what the commit holds, or else gone.
        self.contents = {
            path: after.get(path, "committed")
            for path in sorted({*between, *old.files, *new.files})
            if before.get(path, ABSENT) != after.get(path) and counts(path)
        }
        self.written = {path: before.get(path, ABSENT) for path in self.contents}
        committed = _committed_beside_a_move(root, old.head, began) if between else None
        if committed is not None:
            starts = {**new.committed, **committed, **old.files}
            self.written = {
                path: starts.get(path, ABSENT)
                for path in self.contents
                if path in committed or path in new.files
            }


def _diff(root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    empty = "" if old and new else (git(root, "hash-object", "-t", "tree", "--stdin") or "").strip()
    fields = (git(root, "diff-tree", "-r", "-z", old or empty, new or empty) or "").split("\0")
    found = {}
    for index in range(1, len(fields), 2):
        old_mode, new_mode, old_id, new_id, _ = fields[index - 1][1:].split(" ")
        found[fields[index]] = git_id(old_mode, old_id), git_id(new_mode, new_id)
    return found


def _committed_beside_a_move(root: str, start: str, began: float) -> dict[str, str] | None:
    """The first ids of the paths committed since `start`; None if only commits moved HEAD."""
    steps = _reflog_since(root, start, began)
    made: dict[str, dict[str, str]] = {}
    committed: dict[str, str] = {}
    moved = False
    for (previous, _), (commit, how) in zip([(start, ""), *steps], steps):
        if how.startswith(_MAKES_A_COMMIT) or (how.startswith("merge") and "Merge made" in how):
            touched = {path: ids[0] for path, ids in _diff(root, previous, commit).items()}
            committed = made[commit] = {**touched, **committed}
        elif commit != previous:
            moved = True
            if how.startswith("checkout"):  # A rebase or a pull brings the commits along.
                committed = made.get(commit, {})
    return committed if moved else None


def _reflog_since(root: str, start: str, began: float) -> list[tuple[str, str]]:
    """Each commit that HEAD went to, and how, oldest first."""
    words = ("log", "-g", f"-{MAX_REFLOG}", "--no-show-signature", "--date=unix")
    steps = []
    for line in (git(root, *words, "--format=%H %gd %gs") or "").split("\n")[:-1]:
        commit, selector, how = line.split(" ", 2)
        if commit == start and int(selector.partition("{")[2][:-1]) <= began:
            break
        steps.append((commit, how))
    return steps[::-1]
