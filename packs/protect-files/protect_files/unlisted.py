"""Credentials in output that no secret file explains, such as a vault's. Fixtures are left."""

from __future__ import annotations

from hookpack.runtime import paths
from hookpack.runtime._masking.pasted import printed_secrets
from hookpack.runtime._masking.values import Secret
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start

SECONDS = 2
_MAX_NAMED, _MAX_BYTES = 40, 4 << 20


def unlisted_secrets(text: bytes, event: Event, words: list[str]) -> list[Secret]:
    """Not those that the agent wrote itself, or can read in the project anyway."""
    if not (secrets := printed_secrets(text)):
        return []
    named = (event.path(word) for word in words[:_MAX_NAMED] if "\0" not in word)
    own = (path for path in named if paths.relative(path, event.pack.project))
    readable = [str(event.tool_input).encode(errors="replace")]
    readable += [read_start(path, _MAX_BYTES) for path in own]
    secrets = _not_in(b"\n".join(readable), secrets)
    return secrets and _not_in(_found_in_source(secrets, event.pack.project), secrets)


def _not_in(text: bytes, secrets: list[Secret]) -> list[Secret]:
    return [secret for secret in secrets if _longest_line(secret) not in text]


def _found_in_source(secrets: list[Secret], project: str) -> bytes:
    from hookpack.runtime import _git

    search = "grep --untracked --no-color -I -h -o -F -f -".split()
    wanted = b"\n".join(set(map(_longest_line, secrets)))
    try:
        return _git.run(project, *search, stdin=wanted, timeout=SECONDS).stdout
    except OSError:
        return b""


def _longest_line(secret: Secret) -> bytes:
    """The last of them, since the first line of a key is much like that of any other."""
    return max(reversed(secret.value.split(b"\n")), key=len)
