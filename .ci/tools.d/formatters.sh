#!/bin/sh
# Installs the formatters that the format-on-edit tests run into .tools/, and links them into
# .tools/bin. Prettier is one of the base tools.
set -eu
tools=$PWD/.tools
mkdir -p "$tools/bin"

pypi="black==26.12.0 gersemi==0.29.2 mdformat==1.0.0 pre-commit==4.7.0 ruff==0.17.8 yapf==0.43.0"
npm="@biomejs/biome@2.6.12 @dprint/json@0.26.0 dprint@0.65.0 oxfmt@0.85.0"
conda="clang-format=22.1.6 go-nocgo=1.26.3 go-shfmt=3.13.1 gofumpt=0.10.0 stylua=2.5.2 taplo=0.10.0
terraform=1.15.5"
# rustfmt comes with a Rust toolchain, which is large: use the machine's if it has one.
if [ -e "$tools/formatters-conda/bin/rustfmt" ] || ! rustfmt --version >/dev/null 2>&1; then
    conda="$conda rust"
fi

from_pypi() {
    python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "$@"
}

from_npm() {
    mkdir -p "$folder"
    npm install --prefix "$folder" --no-audit --no-fund --save-exact --loglevel=error "$@"
}

from_conda() {
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
}

# provide SOURCE PACKAGES BIN PROGRAM...
provide() {
    folder=$tools/formatters-$1
    if [ "$(cat "$folder/.packages" 2>/dev/null)" != "$2" ]; then
        # shellcheck disable=SC2086 # one word for each package
        "from_$1" $2
        printf '%s\n' "$2" >"$folder/.packages"
    fi
    bin=formatters-$1/$3
    shift 3
    for program; do
        if [ -e "$tools/$bin/$program" ]; then
            ln -sf "../$bin/$program" "$tools/bin/$program"
        fi
    done
}

provide pypi "$pypi" bin black gersemi mdformat pre-commit ruff yapf
provide npm "$npm" node_modules/.bin biome dprint oxfmt
provide conda "$conda" bin clang-format gofmt gofumpt rustfmt shfmt stylua taplo terraform
