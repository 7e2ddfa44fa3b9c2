"""A program that we know nothing of may print whatever it is given."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.effects import path_of
from hookpack.runtime.shell.model import Call, Stream
from protect_files.shell_guard import Guard

# An option with one of these in its name says what the file is for: to be used, or left out.
_PURPOSES = """env key cert cred identity config secret token pass auth ssl tls pem p12 pfx netrc
    vault var account sign exclude ignore skip omit watch""".split()
_SHORT_PURPOSES = ("-i", "-k", "-e")
_MESSAGES = ("-m", "--message", "--title", "--name", "--grep", "--filter", "--pattern")
_OUTPUTS = ("-o", "--out", "--output", "--outfile", "--output-file", "--out-file")


def unknown(call: Call, guard: Guard) -> Stream:
    previous = ""
    for word in call.argv[1:]:
        option, value = previous, str(word)
        if "=" in word:
            option, _, value = word.partition("=")
        previous = word if word.startswith("-") and "=" not in word else ""
        is_loaded = "dotenv" in call.program and option == "-f"
        if previous or is_loaded or _is_used(option) or option in _MESSAGES:
            continue
        if word.startswith("/dev/fd/"):
            guard.sends(word.marks)
        path = guard.known(path_of(value.removeprefix("@").removeprefix("file://"), call.cwd))
        if os.path.isfile(path):
            if not (call.program.endswith("lint") and guard.policy.is_worked_on(path)):
                guard.sends(guard.contents(path))
        elif option in _OUTPUTS:
            guard.refuse(guard.policy.on_read(path))
    if call.stdin and not any("stdin" in word for word in call.argv[1:]):
        guard.hands_on(call.stdin.marks)
    return Stream()


def _is_used(option: str) -> bool:
    lowered = option.lower()
    return option in _SHORT_PURPOSES or any(purpose in lowered for purpose in _PURPOSES)
