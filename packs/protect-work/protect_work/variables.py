"""The variables that a command starts with. One that nothing sets is empty."""

from __future__ import annotations

import os

# The shell gives these their values.
_SHELLS_OWN = (
    "RANDOM PPID UID EUID SECONDS LINENO BASHPID BASH_SOURCE HOSTNAME IFS PWD OLDPWD REPLY"
)
_SETTING_MORE = ("source ", "\n. ", "; . ", "& . ", "eval ", "nounset")


def starting_variables(command: str, home: str, project: str) -> dict[str, str]:
    known = {"HOME": home, "CLAUDE_PROJECT_DIR": project}
    known = {name: path.replace(os.sep, "/") for name, path in known.items()}
    pieces = command.split("$")
    if len(pieces) == 1:
        return known
    unset, checked = set(), set(_SHELLS_OWN.split())
    for before, piece in zip(pieces, pieces[1:]):
        text = piece.lstrip("{")[:100]
        name = text[: next((at for at, c in enumerate(text) if not c.isalnum() and c != "_"), 100)]
        if not name.isidentifier() or name in known:
            continue
        if (value := os.getenv(name)) is not None:
            known[name] = value
        elif _is_checked(before, text[len(name) :] if piece[:1] == "{" else ""):
            checked.add(name)
        else:
            unset.add(name)
    if not _leaves_none_empty(command):
        known.update(dict.fromkeys(unset - checked, ""))
    return known


def _is_checked(before: str, operator: str) -> bool:
    """Whether the command looks after an empty value itself: `${X:?}`, `${X-y}`, `[ -n "$X" ]`."""
    is_in_test = "[" in before[-12:] or "test " in before[-12:]
    is_tested = is_in_test and before[-8:].rstrip('"').endswith(("-n ", "-z ", "-d ", "[ "))
    return is_tested or operator.startswith((":?", "?", "-", "="))


def _leaves_none_empty(command: str) -> bool:
    """A sourced file may set any variable, and after `set -u` an unset one ends the script."""
    flags = [rest.split(None, 1)[0] for rest in command.split("set -")[1:] if rest.strip()]
    sets_more = any(sign in "\n" + command for sign in _SETTING_MORE)
    return sets_more or any("u" in letters for letters in flags)
