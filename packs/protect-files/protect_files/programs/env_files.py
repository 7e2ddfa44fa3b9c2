"""Files that are loaded into a program's environment."""

from __future__ import annotations

import os

from hookpack.runtime._shell.programs.effects import NOTHING, path_of
from hookpack.runtime.shell.model import Call, Stream
from protect_files.shell_guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._shell.programs.effects import Marks

# These load ./.env unless they are told of another file.
_LOADERS = ("dotenv", "dotenvx", "dotenv-cli", "env-cmd", "pipenv", "bun")
_OPTIONS = ("--env-file", "--env-file-if-exists", "--envfile")
_LOADER_OPTIONS = (*_OPTIONS, "-e", "-f", "--file")


def loaded_by(call: Call, guard: Guard) -> Marks:
    is_loader = call.program in _LOADERS or "dotenv/config" in call.argv
    options = _LOADER_OPTIONS if call.program[:3] in ("dot", "env") and is_loader else _OPTIONS
    names = []
    for word, following in zip(call.argv, [*call.argv[1:], ""]):
        option, equals, value = word.partition("=")
        if option in options:
            names.append(value if equals else following)
    marks = NOTHING
    for name in names or ([".env"] if is_loader else []):
        if os.path.isfile(path := guard.known(path_of(name, call.cwd))):
            marks |= guard.contents(path)
    return marks


def defines_secret(path: str, key: str) -> bool:
    """A port or the like may be printed. A file that is still to be made may have any name."""
    from hookpack.runtime._facts.tokens import is_secret_name
    from hookpack.runtime._masking.formats import assignments, read_text
    from hookpack.runtime._masking.values import ALPHANUMERIC, names_credential, secrets_of

    if not (text := read_text(path)):
        return key.isupper() and key not in os.environ
    name = key.encode(errors="replace")
    values = [value for each, value in assignments(text) if each == name]
    if is_secret_name(key) or names_credential(name):
        return bool(values)
    plain = ALPHANUMERIC + b"._-"
    return any(secrets_of(name, value) or value.translate(None, plain) for value in values)


def dotenv(call: Call, guard: Guard) -> Stream:
    """With no command to run, it prints or edits the file."""
    marks = loaded_by(call, guard)
    if {"set", "unset", "encrypt", "decrypt"} & set(call.argv):
        guard.sends(marks)
    return Stream(marks=marks if {"list", "get", "-p"} & set(call.argv) else NOTHING)
