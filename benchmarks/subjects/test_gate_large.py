"""A Stop with nothing changed, in a repository of 100,000 files."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, find
from benchmarks.subjects.test_gate import unchanged_stop

ROUNDS = 15


def cases(new_box: NewBox) -> Iterator[Case]:
    box = new_box()
    stop = unchanged_stop(box, files=100_000, at_most=2)
    yield Case("`git status`", box, [find(box, "git"), "status"], worked=lambda out: "0.py" in out)
    yield stop
