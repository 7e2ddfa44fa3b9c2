"""The benchmarks keep running, and time only commands that did their work. Speed is not judged."""

import sys

import pytest

from benchmarks.__main__ import run_subject
from benchmarks.cases import Case, Failed
from benchmarks.measure import Result, measure
from benchmarks.report import meets_targets, rows
from tests.support.environment import ROOT
from tests.support.tools import need


def test_a_subject_prints_its_table(box):
    need("jq")
    command = [sys.executable, "-m", "benchmarks", "protect-files", "--rounds=2"]
    done = box.run(*command, cwd=ROOT, check=False)
    assert done.stderr == ""
    assert "| protect-files | Edit |" in done.stdout


@pytest.mark.parametrize(
    ("command", "complaint"), [("exit 3", "exited 3"), ("echo broken", "did not do its work")]
)
def test_a_case_that_fails_is_not_timed(box, command, complaint):
    with pytest.raises(Failed, match=complaint):
        measure([Case("case", box, ["/bin/sh", "-c", command])], budget=0)


@pytest.mark.parametrize(
    ("target", "peak", "met"), [(2.1, 19, True), (1.9, 19, False), (2.1, 21, False)]
)
def test_targets_are_a_ratio_of_medians_and_a_peak(box, target, peak, met):
    ours = Case("ours", box, [], at_most=target, under_mb=20)
    result = Result(ours, [3, 4, 5], Case("theirs", box, []), [1, 2, 90], peak)
    assert meets_targets([result]) is met
    assert ("missed" not in rows("subject", [result])) is met


def test_a_subject_that_fails_gets_a_row_and_stops_nothing(capsys):
    def no_box():
        raise OSError("no room")

    assert not run_subject("dir-setup", no_box, rounds=1)
    assert "| dir-setup | **Not measured:** no room |" in capsys.readouterr().out
