# shellcheck shell=sh disable=SC2154,SC3013
# Sourced with $root set to the checkout. The usual path starts no process.

# ensure_environment run|test: make .venv fit for that purpose, and set $python.
ensure_environment() {
    find_environment_python
    stamp=$root/.venv/ready-to-$1
    if [ -x "$python" ] && [ -e "$stamp" ] && ! [ "$root/pyproject.toml" -nt "$stamp" ]; then
        return
    fi
    # Standard input and output belong to the command that follows.
    (CDPATH='' cd -P -- "$root" && set_up_environment "$1") </dev/null >&2 || exit
    find_environment_python
}

find_environment_python() {
    python=$root/.venv/Scripts/python.exe
    [ -x "$python" ] || python=$root/.venv/bin/python
}

set_up_environment() {
    for candidate in python3 python py python3.15 python3.14 python3.13 python3.12 python3.11; do
        if "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            exec "$candidate" -E -m scripts.set_up_environment "$1"
        fi
    done
    echo "hookpack: found no Python 3.11 or later on PATH. Install one, then run this again."
    return 1
}
