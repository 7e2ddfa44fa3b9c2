#!/bin/sh
# The runners that the test-gate tests start. pytest and npm are among the base tools; go, and
# cargo where the machine has none, come with the toolchains that formatters.sh installs first.
set -eu
for program in go cargo rustc; do
    if [ -e ".tools/formatters-conda/bin/$program" ]; then
        ln -sf "../formatters-conda/bin/$program" ".tools/bin/$program"
    fi
done
