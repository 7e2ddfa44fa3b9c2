import time
from pathlib import Path

from hookpack.runtime import process


def test_output_and_status_come_back(tmp_path):
    script = "cat; echo oops >&2; exit 3"
    result = process.run(["sh", "-c", script], cwd=str(tmp_path), timeout=30, stdin=b"hi")
    assert (result.returncode, result.stdout, result.stderr) == (3, b"hi", b"oops\n")


def test_a_timeout_ends_the_workers_too(tmp_path):
    script = "(sleep 1.5; touch survived) & echo started; wait"
    result = process.run(["sh", "-c", script], cwd=str(tmp_path), timeout=0.5)
    time.sleep(1.5)
    assert result.timed_out
    assert not result.ok
    assert not Path(tmp_path, "survived").exists()
