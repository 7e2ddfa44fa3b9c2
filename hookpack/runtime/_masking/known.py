"""The secrets of a project: protect-files lists the files, and each use reads them afresh."""

from __future__ import annotations

import marshal
import os
import sys

from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.state import file_name, state_dir, state_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookpack.runtime._masking.masker import Masker
    from hookpack.runtime._masking.values import Secret

FORMAT = 2
_MAX_BYTES = 16 << 20
_VARIABLE_ENDINGS = tuple(b"_KEY TOKEN SECRET PASSWORD PASSWD _PASS _PAT DATABASE_URL".split())
# One call may mask an output, a reply and a line of the log.
_parsed: dict[tuple[str, str, bytes], list[Secret]] = {}


def listing_path(project: str) -> str:
    return state_path("secret-files", file_name(project))


def read_listing(project: str) -> dict[str, Any]:
    """Empty if there is none. `secret` has the name for markers of each secret file's path."""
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
    secrets = [*_read_secrets(listing["secret"]), *more] if listing else [*more]
    if not secrets and not listing.get("unread"):
        return None
    from hookpack.runtime._masking.masker import Masker

    return Masker(secrets, listing.get("unread"), listing.get("salt", b""))


def _read_secrets(files: dict[str, str]) -> list[Secret]:
    """Those of the files, and then those of the client's own environment."""
    from hookpack.runtime._masking.formats import read_text, secrets_in
    from hookpack.runtime._masking.values import TOKEN_STARTS, secrets_of

    secrets = []
    for path, source in files.items():
        key = path, source, read_text(path)
        if key not in _parsed:
            _parsed[key] = secrets_in(key[2], path)
            for secret in _parsed[key]:
                secret.path, secret.source = path, source
        secrets += _parsed[key]
    for name, value in _environment().items():
        if name.endswith(_VARIABLE_ENDINGS) or value.startswith(TOKEN_STARTS):
            for secret in secrets_of(name, value):
                secret.source = "the environment"
                secrets.append(secret)
    return secrets


def _environment() -> dict[bytes, bytes]:
    if sys.platform == "win32":
        return {os.fsencode(name): os.fsencode(value) for name, value in os.environ.items()}
    import posix  # `os.environ` would load the rest of `os`.

    return posix.environ
