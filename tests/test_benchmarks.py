"""The benchmarks keep running, and time only commands that did their work. Speed is not judged."""

import sys

import pytest

from benchmarks.cases import Case
from benchmarks.measure import Result, measure
from benchmarks.report import meets_targets, table
from tests.support.environment import ROOT
from tests.support.tools import need


def test_a_subject_prints_its_table(box):
    need("jq")
    command = [sys.executable, "-m", "benchmarks", "protect-files", "--rounds=2"]
    done = box.run(*command, cwd=ROOT, check=False)
    assert done.stderr == ""
    assert "| protect-files |" in done.stdout


@pytest.mark.parametrize(
    ("command", "complaint"), [("exit 3", "exited 3"), ("echo broken", "did not do its work")]
)
def test_a_case_that_fails_is_not_timed(box, command, complaint):
    with pytest.raises(SystemExit, match=complaint):
        measure([Case("case", box, ["/bin/sh", "-c", command])], rounds=2)


@pytest.mark.parametrize(("target", "met"), [(2.1, True), (1.9, False)])
def test_a_target_is_a_ratio_of_medians(box, target, met):
    baseline = Result(Case("theirs", box, []), [1, 2, 90], None)
    ours = Result(Case("ours", box, [], at_most=target), [3, 4, 5], None)
    assert meets_targets([baseline, ours]) is met
    assert ("missed" not in table([baseline, ours])) is met
