"""Branches and tags as a command leaves them, and the commits that none of them reaches."""

from __future__ import annotations

from hookpack.runtime import _wildcards
from hookpack.runtime.shell.model import UNKNOWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from protect_work.vcs.git.repository import Repository

HEADS = "refs/heads/"
_FORMAT = "--format=%(refname)%00%(objectname)%00%(HEAD)%00%(symref)%00%(push)%00%(worktreepath)"

_PATCH = ("-r", "-p", "-U1", "--binary", "--no-commit-id")


class Refs:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.tips: dict[str, str] = {}
        self.current = ""  # Empty on a detached HEAD.
        self.pushes_to: dict[str, str] = {}
        self.defaults: set[str] = set()
        self.in_worktrees: dict[str, str] = {}
        self.dropped: dict[str, str] = {}  # A former tip, and what pointed at it.
        self.kept: set[str] = set()  # Merged, picked or bundled by the command.
        self.changed: set[str] = set()
        for line in (repository.query("for-each-ref", _FORMAT, must_work=True) or "").splitlines():
            name, tip, star, target, pushes_to, worktree = line.split("\0")
            if target:
                self.defaults.add(target.split("/", 3)[-1])
                self.changed.add(name)  # It keeps nothing that its target does not.
                continue
            self.tips[name], self.pushes_to[name] = tip, pushes_to
            if star == "*":
                self.current = name
            elif worktree:
                self.in_worktrees[name] = worktree

    def is_protected(self, branch: str, patterns: list[str]) -> bool:
        defaults = self.defaults or ("main", "master", "trunk")
        return branch in defaults or any(_wildcards.matches(each, branch) for each in patterns)

    def tip_of(self, revision: str) -> str:
        """Empty if there is no such commit."""
        if revision in ("", "HEAD", "@") and self.current in self.tips:
            return self.tips[self.current]
        for prefix in ("", "refs/tags/", HEADS, "refs/remotes/"):
            if prefix + revision in self.tips:
                return self.tips[prefix + revision]
        if UNKNOWN in revision or revision.startswith("-") or HEADS + revision in self.changed:
            return ""
        found = self.repository.query("rev-parse", "-q", "--verify", revision or "HEAD")
        return (found or "").strip()

    def point(self, name: str, tip: str) -> None:
        """Move or make a ref, or with an empty tip delete it."""
        former = self.tips.pop(name, "")
        # The checked-out branch's own reflog is where everyone looks first.
        if former and not (tip and name == self.current):
            self.dropped.setdefault(former, name.split("/", 2)[-1])
        if tip:
            self.tips[name] = tip
        self.changed.add(name)

    def switch(self, start: str, created: str) -> None:
        if created:
            if tip := self.tip_of(start):
                self.point(HEADS + created, tip)
            self.current = HEADS + created
        elif start:
            is_branch = any(name.endswith("/" + start) for name in self.tips)
            self.current = HEADS + start if is_branch else ""

    def abandon_head_of(self, worktree: str) -> None:
        """Commits on a removed worktree's detached HEAD go with it."""
        self.in_worktrees = {ref: at for ref, at in self.in_worktrees.items() if at != worktree}
        if tip := self.repository.query("-C", worktree, "rev-parse", "HEAD"):
            self.dropped.setdefault(tip.strip(), worktree)

    def lost_commits(self) -> Iterator[tuple[str, list[str]]]:
        staying = [f"--exclude={name}" for name in (*self.changed, "refs/stash")]
        staying.append("--glob=refs/*")
        others = [*staying, *self.kept, *filter(None, map(self.tips.get, self.changed))]
        if not self.current:
            others.append("HEAD")
        for tip, name in self.dropped.items():
            if tip in self.tips.values():
                continue
            words = ("log", "--no-show-signature", "--format=%s", tip, "--not", *others, "--")
            subjects = (self.repository.query(*words, must_work=True) or "").splitlines()
            # A branch's twin on a remote is an earlier draft of it, and no merge.
            targets = [f"--exclude=*/{name.rpartition('/')[2]}", *staying]
            if subjects and not self._is_squashed(tip, others, targets):
                yield name, subjects

    def _is_squashed(self, tip: str, others: list[str], targets: list[str]) -> bool:
        """Whether one commit of the `targets` makes the same change as all those that go."""
        query = self.repository.query
        commits = (query("rev-list", "--boundary", tip, "--not", *others, "--") or "").split()
        for base in [commit[1:] for commit in commits if commit[0] == "-"][:3]:
            names = (query("diff-tree", "-r", "-z", "--name-only", base, tip) or "").split("\0")
            if not names[0]:
                continue
            wanted = _change(self.repository.output("diff-tree", *_PATCH, base, tip) or b"")
            words = ("rev-list", "-n20", "--no-merges", *targets, f"^{base}", "--", names[0])
            for commit in (query("--literal-pathspecs", *words) or "").split() if wanted else ():
                patch = self.repository.output("diff-tree", *_PATCH, commit)
                if _change(patch or b"") == wanted:
                    return True
        return False


def _change(patch: bytes) -> list[bytes]:
    """A patch without the line numbers and object names, which depend on the rest of each file."""
    return [line for line in patch.split(b"\n") if line and not line.startswith((b"@@", b"index "))]
