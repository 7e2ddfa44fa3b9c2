"""Where the agent is working: the project or a worktree of it, and on which branch."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._worktrees import source_checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._pack import Pack

_branches: dict[str, str] = {}


def root_for(folder: str, pack: Pack) -> str:
    """The project's folder, or its counterpart in the worktree that holds `folder`."""
    # Local settings also load in a session that starts in a subfolder.
    named = os.path.dirname(os.path.dirname(pack.folder)) if pack.scope == "local" else pack.project
    project = os.path.realpath(named)
    ours, top = (paths.work_root(each, project) for each in (project, os.path.realpath(folder)))
    if top == ours or (source_checkout(top) or top) != (source_checkout(ours) or ours):
        return project
    return os.path.normpath(os.path.join(top, paths.relative(project, ours) or ""))


def branch_at(folder: str) -> str:
    """Empty outside git, and on no branch."""
    if folder not in _branches:
        from hookpack.runtime import _git, process

        existing = next(filter(os.path.isdir, paths.ancestors(folder)), folder)
        try:
            head = _git.query(existing, "symbolic-ref", "--quiet", "HEAD", timeout=5).stdout
        except OSError:
            head = b""
        _branches[folder] = process.decode(head).strip().removeprefix("refs/heads/")
    return _branches[folder]
