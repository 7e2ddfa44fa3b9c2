"""The three events. Each loads only what it needs: most session starts need nothing."""

from __future__ import annotations

import os

from hookpack.runtime.errors import PackError
from hookpack.runtime.state import state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply


def on_create(event: Event) -> Reply:
    from hookpack.runtime.reply import Reply
    from worktree.creating import create

    return Reply(stdout=create(event))


def on_remove(event: Event) -> None:
    from worktree.removing import remove_path

    path = event.data.get("worktree_path")
    if not isinstance(path, str) or not path:
        raise PackError("the event has no worktree_path, so nothing was removed.")
    above, name = os.path.split(event.path(path))
    remove_path(os.path.join(os.path.realpath(above), name))


def on_session_start(event: Event) -> Reply | None:
    try:
        flags = os.listdir(state_path("worktrees", "pending"))
    except FileNotFoundError:
        return None
    if not flags:
        return None
    from worktree.pending import attend

    return attend(event, flags)


HOOKS = {"WorktreeCreate": on_create, "WorktreeRemove": on_remove, "SessionStart": on_session_start}
