"""A guessable value that is committed in source, such as the project's name, is no news."""

from __future__ import annotations

import os

from hookpack.runtime import _git
from hookpack.runtime._facts.secrets import is_secret_path
from hookpack.runtime._masking.values import Secret

_SECONDS = 2
_SEARCH = "grep --no-color --no-line-number --no-column -I -o -z -F -f - HEAD -- :/"


def committed_values(weak: list[Secret], secret_files: set[str]) -> set[bytes]:
    """A committed file that is itself secret does not count."""
    names = {os.path.basename(path) for path in secret_files}
    wanted = b"\n".join({secret.value for secret in weak})
    found = set()
    for folder in {os.path.dirname(secret.path) for secret in weak}:
        try:
            rows = _git.run(folder, *_SEARCH.split(), stdin=wanted, timeout=_SECONDS).stdout
        except OSError:
            continue
        for row in rows.split(b"\n"):
            place, _, value = row.partition(b"\0")
            file = os.fsdecode(place).removeprefix("HEAD:")
            if os.path.basename(file) not in names and not is_secret_path(file):
                found.add(value)
    return found
