"""Programs that a test needs and the machine may lack."""

import shutil

import pytest


def need(program):
    """Return the path of `program`, or skip the test. CI turns every skip into a failure."""
    path = shutil.which(program)
    if path is None:
        pytest.skip(f"{program} is not installed (.ci/tools installs it)")
    return path
