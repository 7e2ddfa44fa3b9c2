"""Know a value by its digest: one that its file has lost, or that lies deep in a large file."""

from __future__ import annotations

from _blake2 import blake2b  # `hashlib` would load OpenSSL.

from hookpack.runtime._masking.values import ALPHANUMERIC, Secret, byte_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    # For each digest, the value's length and name, and its file's path and name for markers.
    Digests = dict[bytes, tuple[int, bytes, str, str]]


def digests_of(secrets: list[Secret], path: str, source: str, salt: bytes) -> Digests:
    """A plain word is left out: it counts only beside its name, and is easy to guess."""
    values = ((secret.value.rstrip(b"="), secret.name) for secret in secrets if not secret.is_word)
    return {_digest(value, salt): (len(value), name, path, source) for value, name in values}


def recognised(text: bytes, digests: Digests, salt: bytes) -> Iterator[Secret]:
    sizes = {size for size, *_ in digests.values()}
    for word in {word for word in _words(text) if len(word) in sizes}:
        if known := digests.get(_digest(word, salt)):
            secret = Secret(known[1], word)
            secret.path, secret.source = known[2:]
            yield secret


def _words(text: bytes) -> list[bytes]:
    """By several rules, since a value may be a phrase, or have signs in it, or stand among them."""
    phrases = text.translate(bytes.maketrans(b"\0\r\"'=", b"\n" * 5))
    words = phrases.split(b"\n") + phrases.split()
    for members in (ALPHANUMERIC + b"-_", ALPHANUMERIC + b"-_+/."):
        words += text.translate(byte_table(members, members)).split()
    return words


def _digest(value: bytes, salt: bytes) -> bytes:
    return blake2b(value, digest_size=8, salt=salt).digest()
