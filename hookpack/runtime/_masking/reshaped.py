"""Values that a tool has rewritten: shortened round an ellipsis, or a key in another format."""

from __future__ import annotations

from hookpack.runtime._masking.encodings import from_base64
from hookpack.runtime._masking.values import ALPHANUMERIC, PIECE, Secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hookpack.runtime._masking.masker import Span

_HEAD, _TAIL, _REACH = 6, 4, 40
_DUMP_BYTES = b"0123456789abcdef: "
_SHARED = 24  # Two keys that share so many bytes, past their header, are one key.


def shortened(data: bytes, places: list[int], secrets: list[Secret]) -> Iterator[Span]:
    """As pytest prints a long string: its start, `...` at one of `places`, its end."""
    heads = {secret.value[:_HEAD] for secret in secrets}
    for at in places:
        after = data[at + 3 : at + 3 + _REACH]
        starts = range(max(0, at - _REACH), at - _HEAD + 1)
        for start in (start for start in starts if data[start : start + _HEAD] in heads):
            for secret in secrets:
                rest = secret.value.removeprefix(data[start:at])
                size = len(after)
                while size >= _TAIL and after[:size] not in rest:
                    size -= 1
                if size >= _TAIL and rest != secret.value:
                    yield start, at + 3 + size, secret


def converted_keys(data: bytes, secrets: list[Secret]) -> Iterator[Span]:
    """What `openssl rsa`, `openssl pkey -text` and the like make of a private key."""
    keys = [(from_base64(secret.value), secret) for secret in secrets if secret.piece > PIECE]
    for start, end, content in _key_blocks(data) if keys else ():
        for key, secret in keys:
            ends = range(len(key), PIECE + _SHARED - 1, -8)
            if any(key[at - _SHARED : at] in content for at in ends):
                yield start, end, secret
                break


def _key_blocks(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """Each run of lines that are all base64, or part of a dump, and the bytes that it spells."""
    start = at = 0
    armoured: list[bytes] = []
    dumped: list[bytes] = []
    for line in [*data.replace(b"\0", b"\n").split(b"\n"), b"-"]:
        text = line.strip()
        is_dump = text.count(b":") > 0 or len(text) == 2
        if is_dump and not text.translate(None, _DUMP_BYTES):
            dumped.append(text.replace(b":", b""))
        elif text and not text.translate(None, ALPHANUMERIC + b"+/="):
            armoured.append(text)
        else:
            if armoured or dumped:
                yield start, at - 1, from_base64(b"".join(armoured)) + _unhexed(b"".join(dumped))
            armoured, dumped, start = [], [], at + len(line) + 1
        at += len(line) + 1


def _unhexed(text: bytes) -> bytes:
    try:
        return bytes.fromhex(text.decode())
    except ValueError:
        return b""
