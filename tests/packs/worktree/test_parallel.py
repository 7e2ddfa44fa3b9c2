"""Work that is spread over processes is all done, or its failure is raised."""

import os

import pytest

from tests.support.environment import ROOT

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "packs/worktree")
    from worktree.parallel import in_parts


@pytest.fixture(autouse=True)
def _three_processors(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)


def test_each_part_is_done(tmp_path):
    in_parts(lambda number, count: (tmp_path / f"{number} of {count}").touch())
    assert sorted(os.listdir(tmp_path)) == ["0 of 3", "1 of 3", "2 of 3"]


@pytest.mark.parametrize("failing", [0, 2])
def test_a_failure_in_any_part_is_raised(failing):
    def work(number, count):
        if number == failing:
            raise OSError("the disk is full")

    with pytest.raises(OSError, match="the disk is full"):
        in_parts(work)
