"""Model-labelled repositories: each risky one has a high finding, and no ordinary one does."""

import json
from pathlib import Path

import pytest

from hookpack.audit.scan import audit_folder

LINES = Path(__file__).with_name("cases.jsonl").read_text("utf-8").split("\n")
CASES = [json.loads(line) for line in LINES if line]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_verdict(case, tmp_path):
    for name, text in case["files"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    high = [each for each in audit_folder(tmp_path).findings if each.level == "high"]
    assert bool(high) == (case["expect"] == "high"), (case["why"], high)
