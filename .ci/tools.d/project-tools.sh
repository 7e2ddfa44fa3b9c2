#!/usr/bin/env bash
# The tools that tests/install/test_project_tools.py runs over installed packs.
# The others come from .ci/requirements.txt and .ci/tools.
set -euo pipefail

.venv/bin/python -m pip install --quiet --disable-pip-version-check \
    pre-commit==4.7.0 pre-commit-hooks==6.0.0
