"""A guessable value that is committed in source, such as the project's name, is no news."""

from __future__ import annotations

import os

from hookpack.runtime import _git
from hookpack.runtime._facts.secrets import is_secret_path

_SECONDS = 1
_SEARCH = "grep --no-color --no-line-number --no-column -I -o -z -F -f - HEAD -- :/"


def committed_values(project: str, values: set[bytes], secret_files: set[str]) -> set[bytes]:
    """A committed file that is itself secret does not count."""
    try:
        answer = _git.run(project, *_SEARCH.split(), stdin=b"\n".join(values), timeout=_SECONDS)
    except OSError:
        return set()
    names = set(map(os.path.basename, secret_files))
    found = set()
    for row in answer.stdout.split(b"\n"):
        place, _, value = row.partition(b"\0")
        file = os.fsdecode(place).removeprefix("HEAD:")
        if os.path.basename(file) not in names and not is_secret_path(file):
            found.add(value)
    return found
