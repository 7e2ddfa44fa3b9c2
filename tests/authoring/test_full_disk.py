"""A failed write names no file, so each command must say where it was writing."""

import subprocess
import sys

import pytest

from tests.support.environment import ROOT


@pytest.mark.parametrize(
    ("words", "place"), [("new other", "other"), ("test team", "hookpack-")], ids=["new", "test"]
)
def test_the_error_names_the_place(box, words, place):
    box.hookpack("new", "team")
    line = f'ulimit -f 1; exec "$0" -B -m hookpack {words}'
    done = subprocess.run(
        ["/bin/sh", "-c", line, sys.executable],
        cwd=box.project,
        env={**box.env, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert place in done.stderr
    assert not (box.project / "other").exists()
