"""A Stop with nothing changed, in a repository of 100,000 files."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, find
from benchmarks.projects import bring_crowd
from benchmarks.subjects.test_gate import unchanged_stop, with_files

SECONDS = 3


def cases(new_box: NewBox) -> Iterator[Case]:
    box = new_box()
    bring_crowd(box, "packages")
    stop = unchanged_stop(with_files(box, 1), "100,000", at_most=2, under_mb=None)
    yield Case("`git status`", box, [find(box, "git"), "status"], worked=lambda out: "0.py" in out)
    yield stop
