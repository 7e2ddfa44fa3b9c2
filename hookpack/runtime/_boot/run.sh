# shellcheck shell=sh
# hookpack's launcher. A hook's entry sources it in this folder. It hands over to Python, or returns.
# With CRLF line ends, the next lines read the file again without them.
hp_end='
'                                                                                      #
if [ ${#hp_end} = 2 ]; then                                                            #
  hp_text=''                                                                           #
  while IFS= read -r hp_line; do hp_text=$hp_text${hp_line%?}${hp_end#?}; done <run.sh #
  eval "$hp_text"                                                                      #
  return 1                                                                             #
fi                                                                                     #

# A warm run reads only the lock and the bytecode that a checked first run left under HOME.
hp_start='@warm.py@'
hp_state=${HOME:-/dev/null}/.local/state/hookpack
hp_memo=$hp_state/python

# -X utf8: the client names files in UTF-8 whatever the locale, and a guard must find the same ones.
hp_run() {
  exec "$hp_python" -I -S -X utf8 -c "$hp_start" "$hp_state/bytecode/v2-" "${hp-}" "$@"
}

# Without Apple's developer tools, /usr/bin/python3 only opens a dialog that offers them.
hp_apple_stub() {
  [ -x "$1/xcode-select" ] && ! [ -x "$("$1/xcode-select" -p 2>/dev/null)/usr/bin/python3" ]
}

# Managed packs take nothing from HOME or PATH, and no Python from a folder that the user can write.
if [ "${1-}" = --managed ]; then
  unset HOOKPACK_DISABLE DEVELOPER_DIR LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH GCONV_PATH OPENSSL_CONF
  unset PYTHONEXECUTABLE __PYVENV_LAUNCHER__
  hp_state=$PWD hp_python=
  [ -r python ] && read -r hp_python <python
  [ -f "$hp_python" ] && hp_run "$@"
  for hp_python in /usr/bin/python3 /usr/local/bin/python3 "/c/Program Files"/Python3*/python.exe; do
    if [ -f "$hp_python" ] && { [ -w / ] || ! [ -w "${hp_python%/*}" ]; } &&
      ! hp_apple_stub "${hp_python%/*}"; then
      hp_run "$@"
    fi
  done
  echo "hookpack: the system has no Python. An administrator can name one in $PWD/python." >&2
  return 1
fi

# An empty file would run as a script that allows everything; one changed since must prove itself.
# shellcheck disable=SC3013  # Every sh has -nt, and POSIX has since 2024.
if [ -r "$hp_memo" ] && IFS= read -r hp_python <"$hp_memo" && [ -f "$hp_python" ] &&
  [ -s "$hp_python" ] && [ -x "$hp_python" ] && ! [ "$hp_python" -nt "$hp_memo" ]; then
  hp_run "$@"
fi

# Running a candidate is the only proof: the Windows Store stub and a stale shim both exist as files.
# It runs in / so that no project's .python-version has a say, and names the real interpreter.
hp_try() {
  [ -f "$1" ] && [ -x "$1" ] || return
  hp_python=$(cd / && "$1" -I -S -c 'import os, sys
if sys.version_info >= (3, 9):
    real = os.path.realpath(getattr(sys, "_base_executable", "") or sys.executable)
    sys.stdout.buffer.write(os.fsencode(real.replace(os.sep, "/")))' </dev/null 2>/dev/null) &&
    [ -x "$hp_python" ] && ! hp_in_project "${hp_python%/*}"
}

hp_physical() { cd -P "${1:-/dev/null}" 2>/dev/null && pwd; }

hp_in_project() {
  [ -n "$hp_project" ] || return
  case $(hp_physical "$1")/ in "$hp_project"/*) return 0 ;; esac
  return 1
}

hp_search() {
  hp_rest=$hp_path:
  while [ -n "$hp_rest" ]; do
    hp_dir=${hp_rest%%:*}
    hp_rest=${hp_rest#*:}
    case $hp_dir in
      */shims | */shims/ | */WindowsApps | */WindowsApps/) [ "$1" = shims ] || continue ;;
      /*) [ "$1" = real ] || continue ;;
      *) continue ;;
    esac
    for hp_name in python3 python py; do
      if [ -f "$hp_dir/$hp_name" ] && ! hp_in_project "$hp_dir" &&
        ! hp_apple_stub "$hp_dir" && hp_try "$hp_dir/$hp_name"; then
        return 0
      fi
    done
  done
  return 1
}

hp_project=$(hp_physical "${CLAUDE_PROJECT_DIR:-}")
# A session started in HOME or above it holds the user's own interpreters, not a repository's.
case $(hp_physical "${HOME:-}")/ in "${hp_project%/}"/*) hp_project= ;; esac

# A project's settings can set PATH, which must not stop the user's own packs.
case ${1-} in --user) hp_path=$PATH:/usr/local/bin:/usr/bin ;; *) hp_path=$PATH ;; esac

if hp_search real || hp_search shims; then
  (
    umask 077
    [ -d "${HOME:-}" ] && mkdir -p "$hp_state" || exit
    { printf '%s\n' "$hp_python" >"$hp_memo.$$" && mv -f "$hp_memo.$$" "$hp_memo"; } ||
      rm -f "$hp_memo.$$"
  ) 2>/dev/null
  hp_run "$@"
fi

echo 'hookpack: no Python 3.9 or newer on PATH, outside the project. Install python3.' >&2
# As a native plugin no settings entry follows to report this; onFailure makes a guard block.
[ -e SHA256SUMS ] && exit 1
return 1

# shellcheck disable=SC2317
: <<'CHECK'
@check.py@
CHECK
