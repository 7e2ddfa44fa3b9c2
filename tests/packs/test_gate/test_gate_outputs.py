"""What real runners printed for tiny projects, less stack frames, banners and addresses.

Each failing test there says "failed to download", as a runner does when it cannot start.
"""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from test_gate import output
from test_gate.failures import UNNAMED, failures_in, new_among
from test_gate.job import Job
from test_gate.own_runs import shows_a_pass
from test_gate.verdict import why_not_run

LINES = Path(__file__).with_name("outputs.jsonl").read_text("utf-8").splitlines()
SAMPLES = {sample["name"]: sample for sample in map(json.loads, LINES)}


@pytest.mark.parametrize("name", SAMPLES)
def test_verdict(name):
    sample = SAMPLES[name]
    text = output.clean(sample["output"].encode())
    job, changes = Job(sample["command"], "/app", ""), SimpleNamespace(root="/app", paths=["a"])
    cause = why_not_run(job, sample["status"], text, changes)
    assert (not cause) == name.endswith(("passes", "fails", "cannot collect"))
    assert (cause == "no tests were found") == name.endswith(("no tests", "skips all"))
    for status_is_known in {False, sample["status"] == 0}:
        shown = shows_a_pass(job.command, sample["output"], status_is_known)
        assert shown == name.endswith("passes")


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith("fails")])
def test_the_failing_test_is_named_alike_in_another_folder(name):
    text = output.clean(SAMPLES[name]["output"].encode())
    found = failures_in(text, "/app")
    assert any("one" in test.lower() for test in found if test != UNNAMED)
    assert ":test" not in found
    assert found == failures_in(text.replace("/app", "/copy").replace("0.", "7."), "/copy")


def test_another_error_in_the_same_test_is_another_failure():
    text = SAMPLES["django fails"]["output"]
    assert failures_in(text, "/app") != failures_in(text.replace("Assertion", "Name"), "/app")


@pytest.mark.parametrize(
    ("before", "after", "is_new"),
    [
        ("3 checks went wrong in 0.5s", "3 checks went wrong in 1.25s", False),
        ("cc a.c -o a\n./a\n3 checks went wrong", "./a\n3 checks went wrong", False),
        (
            "[INFO] Compiling\n[ERROR] 2 violations",
            "[INFO] Up to date\n[ERROR] 2 violations",
            False,
        ),
        ("3 checks went wrong", "4 checks went wrong", True),
        ("Compiling a\na.c:3:1: error: x\na.c:9:1: error: y", "a.c:4:1: error: x", False),
        ("a.c:3:1: error: x", "a.c:3:1: error: x\na.c:9:1: error: x", True),
    ],
)
def test_output_that_names_no_test(before, after, is_new):
    assert bool(new_among(failures_in(after, "/app"), failures_in(before, "/app"))) == is_new


@pytest.mark.parametrize("prefix", ["apps/web test: ", "@us/web:test: "])
def test_a_workspace_runners_prefix_hides_no_name(prefix):
    lines = SAMPLES["vitest fails"]["output"].splitlines(keepends=True)
    text = output.clean("".join(prefix + line for line in lines).encode())
    assert "a.test.js > sum > is one" in failures_in(text, "/app")


def test_output_in_the_local_code_page(monkeypatch):
    monkeypatch.setattr(output, "LOCAL_ENCODING", "cp1251")
    assert output.clean("ошибка\r\n".encode("cp1251") + "сбой".encode()) == "ошибка\nсбой"
