#!/bin/sh
# mise, for the env-reload tests. direnv is one of the base tools.
set -eu
if [ ! -e .tools/mise-conda/bin/mise ]; then
    micromamba create --quiet --yes --prefix "$PWD/.tools/mise-conda" --channel conda-forge mise=2026.4.3
fi
ln -sf ../mise-conda/bin/mise .tools/bin/mise
