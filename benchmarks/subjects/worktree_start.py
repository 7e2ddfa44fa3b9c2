"""A session start at which the worktree pack has nothing to say."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("worktree")
    payload = box.payload("SessionStart", source="startup")
    yield installed_hook("worktree", box, payload, at_most=1.6, worked=lambda out: not out)
