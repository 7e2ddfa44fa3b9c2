"""Find the protected files inside a folder, within a budget, likeliest places first."""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from hookpack.runtime._facts.agents import SETTINGS_FILES
from hookpack.runtime._facts.toolchains import LOCK_FILES
from hookpack.runtime._masking.known import read_listing
from protect_files import defaults
from protect_files.spellings import folds_case, spellings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookpack.runtime._ignores import Ignores
    from protect_files.policy import Finding, Policy

# In folder entries, for all the walks of one call. The clock is for network disks.
BUDGET = 40_000
FOLDER_COST = 12
JUDGING_COST = 25
SECONDS = 3.0

# The queues of folders. Within each, the shallow come before the deep.
_FIRST, _USUAL, _LAST = range(3)
_LIKELY = frozenset(
    """secrets .secrets .ssh .aws .kube .docker .config gh .subversion auth .claude
    config conf certs keys ssl tls deploy infra env environments docker""".split()
)
_UNLIKELY = frozenset(
    """.git .hg .svn .cache __pycache__ target dist build vendor venv .next .cargo
    .rustup .npm .m2 .gradle .pyenv Library""".split()
)
_FILES = (*defaults.HOME_SECRETS, *defaults.HOME_IF_CREDENTIAL, *paths.SETTINGS_NAMES)
_FILES += (*SETTINGS_FILES, *LOCK_FILES, *defaults.VCS_FOLDERS)
_NAMES = frozenset(file.rpartition("/")[2].lower() for file in _FILES)
_GUARDED_FOLDERS = {*defaults.SECRET_FOLDERS, *defaults.VCS_FOLDERS, "hookpack", "hookpack.local"}
_WITHOUT_SECRETS = {*defaults.DEPENDENCY_FOLDERS, *defaults.VCS_FOLDERS}


def may_be_protected(name: str) -> bool:
    return name in _NAMES or defaults.may_be_secret(name)


class Walker:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.budget = BUDGET
        self.deadline = time.monotonic() + SECONDS
        # Masking's list has the files that no name gives away.
        self.listed = read_listing(policy.project).get("secret", {})

    def protected_in(
        self,
        top: str,
        changing: bool,
        follow: bool = False,
        depth: int = 999,
        ignores: Ignores | None = None,
    ) -> Iterator[tuple[str, Finding]]:
        """Each protected file below `top`: its path as the walk met it, and its rule.

        Build output that `ignores` names is left out.
        """
        policy = self.policy
        tops = spellings(top)
        if not tops or os.path.basename(tops[-1]) in defaults.DEPENDENCY_FOLDERS:
            return
        top, folded = tops[0], folds_case(tops[-1])
        has_patterns = policy.custom and (
            policy.custom.options["secret"] or (changing and policy.custom.options["read_only"])
        )
        # In a hot folder, a file of any name may be protected.
        hot_names = _GUARDED_FOLDERS if changing else defaults.SECRET_FOLDERS
        skipped = defaults.DEPENDENCY_FOLDERS if changing else _WITHOUT_SECRETS
        is_hot = any(not hot_names.isdisjoint(t.lower().split(os.sep)) for t in tops)
        queues: list[list[tuple[str, int, bool]]] = [[(top, _USUAL, is_hot)], [], []]
        taken = [0, 0, 0]
        deepest = top.rstrip(os.sep).count(os.sep) + depth
        while self.budget > 0 and time.monotonic() < self.deadline:
            rank = next((r for r in range(3) if taken[r] < len(queues[r])), None)
            if rank is None:
                return
            folder, floor, is_hot = queues[rank][taken[rank]]
            taken[rank] += 1
            if floor == _LAST and ignores and ignores.names(folder, is_dir=True):
                continue
            for entry in self._entries(folder):
                name = entry.name.lower()
                if entry.is_dir(follow_symlinks=False) or (follow and os.path.isdir(entry)):
                    if name not in skipped and folder.count(os.sep) < deepest:
                        below = _LAST if entry.name in _UNLIKELY else floor
                        hot = is_hot or name in hot_names or entry.is_symlink()
                        place = _FIRST if below == _USUAL and name in _LIKELY else below
                        queues[place].append((entry.path, below, hot))
                elif (
                    is_hot
                    or may_be_protected(name)
                    or entry.path in self.listed
                    or (follow and entry.is_symlink())
                    or (has_patterns and self.budget > 0)
                ) and (finding := self._judge(entry, tops, folded, changing, follow)):
                    yield entry.path, finding
        # The budget is spent. Masking's own walk has more time, and knows of the far corners.
        for path in self.listed:
            inner = paths.relative(path, tops[-1]) or paths.relative(path, top)
            if inner and inner.count("/") < depth and (finding := policy.on_read(path)):
                yield os.path.join(top, inner), finding

    def _entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        self.budget -= FOLDER_COST
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    self.budget -= 1
                    # The folder in hand gets some slack, so that its order decides less.
                    if self.budget < -BUDGET // 2:
                        return
                    yield entry
        except OSError:
            return

    def _judge(
        self, entry: os.DirEntry[str], tops: list[str], folded: bool, changing: bool, follow: bool
    ) -> Finding | None:
        self.budget -= JUDGING_COST
        if follow:
            return (self.policy.on_write if changing else self.policy.on_read)(entry.path)
        if entry.is_symlink() and not changing:
            return None  # Copied or skipped as a link, with no content.
        below = entry.path[len(tops[0]) :].lstrip(os.sep)
        for top in tops:
            if finding := self.policy.judge(os.path.join(top, below), folded, changing):
                return finding
        return None
