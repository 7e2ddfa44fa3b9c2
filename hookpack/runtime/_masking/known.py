"""The secrets of a project: protect-files lists the files, and each use reads them afresh."""

from __future__ import annotations

import marshal
import os
import sys

from hookpack.runtime._masking import READ_EACH_TIME
from hookpack.runtime._masking.values import TOKEN_STARTS, Secret, secrets_of
from hookpack.runtime.files import changed_ns, read_start, write_atomically
from hookpack.runtime.state import file_name, state_dir, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookpack.runtime._masking.masker import Masker

    # A secret's name, start and end, and its `is_word` and `piece`.
    Place = tuple[bytes, int, int, bool, int]
    # Its name for markers, its stamp, and the places that spare a parse while it has that stamp.
    SecretFile = tuple[str, int, list[Place] | None]

FORMAT = 3
_MAX_BYTES = 16 << 20
_VARIABLE_ENDINGS = tuple(b"_KEY TOKEN SECRET PASSWORD PASSWD _PASS _PAT DATABASE_URL".split())


def listing_path(project: str) -> str:
    return state_path("secret-files", file_name(project))


def read_listing(project: str) -> dict[str, Any]:
    """Empty if there is none. `secret` has a SecretFile for each path."""
    try:
        listing = marshal.loads(read_start(listing_path(project), _MAX_BYTES))
    except (EOFError, TypeError, ValueError):
        return {}
    return listing if isinstance(listing, dict) and listing.get("format") == FORMAT else {}


def write_listing(project: str, fields: dict[str, Any]) -> None:
    try:
        state_dir("secret-files")
        data = marshal.dumps({"format": FORMAT, **fields})
        write_atomically(listing_path(project), data, 0o600, durable=False)
    except OSError:
        pass  # Then each call walks the tree.


def masker_of(listing: dict[str, Any], more: Sequence[Secret] = ()) -> Masker | None:
    """None if there is nothing to look for."""
    secrets = [*_in_files(listing), *_in_environment(), *more] if listing else [*more]
    if not secrets and not listing.get("unread"):
        return None
    from hookpack.runtime._masking.masker import Masker

    return Masker(secrets, listing.get("unread"), listing.get("salt", b""))


def stamp(path: str) -> int:
    """When it last changed; 0 if it is missing."""
    try:
        return changed_ns(os.stat(path))
    except (OSError, ValueError):
        return 0


def _in_files(listing: dict[str, Any]) -> list[Secret]:
    secrets = []
    for path, (source, seen, places) in listing["secret"].items():
        # Read before the stamp is, which then vouches for it.
        data = read_start(path, READ_EACH_TIME) if places else b""
        if places is not None and seen == stamp(path):
            found = [Secret(name, data[a:b], word, piece) for name, a, b, word, piece in places]
        else:
            from hookpack.runtime._masking.formats import read_text, secrets_in

            found = secrets_in(read_text(path), path)
        committed = listing.get("committed", {}).get(path, ())
        for secret in found:
            secret.path, secret.source = path, source
            if committed and (secret.name, len(secret.value)) in committed:
                secret.is_word = True
        secrets += found
    return secrets


def _in_environment() -> list[Secret]:
    secrets = []
    for name, value in _environment().items():
        if name.endswith(_VARIABLE_ENDINGS) or value.startswith(TOKEN_STARTS):
            secrets += secrets_of(name, value)
    for secret in secrets:
        secret.source = "the environment"
    return secrets


def _environment() -> dict[bytes, bytes]:
    if sys.platform == "win32":
        return {os.fsencode(name): os.fsencode(value) for name, value in os.environ.items()}
    import posix  # `os.environ` would load the rest of `os`.

    return posix.environ
