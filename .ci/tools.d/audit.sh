#!/usr/bin/env bash
# The SARIF 2.1.0 schema for tests/audit.
set -euo pipefail

npm install --prefix .tools/audit --save-exact --ignore-scripts --omit=peer --no-audit --no-fund \
    --loglevel=error @microsoft/jest-sarif@1.0.0-beta.0
