"""The script that the workflow runs on macOS and Windows."""

import shlex
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_smoke_test_passes_here(box):
    start = (
        f'PYTHONPATH={shlex.quote(str(ROOT))} exec {shlex.quote(sys.executable)} -m hookpack "$@"'
    )
    box.write(box.root / "bin/hookpack", f"#!/bin/sh\n{start}\n", 0o755)
    done = box.run("bash", ROOT / ".ci/smoke", env={"PATH": f"{box.root}/bin:{box.env['PATH']}"})
    assert done.stdout.endswith("The smoke test passed.\n")
