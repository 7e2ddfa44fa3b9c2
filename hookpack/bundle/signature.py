"""Ed25519 signatures as `ssh-keygen -Y sign` makes them (OpenSSH's PROTOCOL.sshsig).

Stricter than ssh-keygen: version 0, a non-empty reserved field and text after the footer are
refused, as no signer writes them.
"""

import hashlib
from base64 import b64decode, b64encode
from typing import TYPE_CHECKING, NamedTuple

from hookpack.bundle.errors import BadSignature, MalformedSignature, WrongNamespace
from hookpack.bundle.keys import KEY_TYPE, PublicKey, parse_key_blob, public_half
from hookpack.bundle.limits import MAX_SIGNATURE_BYTES
from hookpack.bundle.wire import join_strings, split_strings

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

PACK_NAMESPACE = "hookpack-pack"

_HEADER = b"-----BEGIN SSH SIGNATURE-----\n"
_FOOTER = b"\n-----END SSH SIGNATURE-----"
_MAGIC = b"SSHSIG"
_PREAMBLE = _MAGIC + (1).to_bytes(4, "big")
_LINE_WIDTH = 70


class _Claim(NamedTuple):
    key: PublicKey
    namespace: bytes
    hash_name: bytes
    signature: bytes


def sign(message: bytes, key: "Ed25519PrivateKey", namespace: str) -> bytes:
    signature = key.sign(_signed_data(message, namespace.encode(), b"sha512"))
    fields = (public_half(key).blob, namespace.encode(), b"", b"sha512")
    text = b64encode(_PREAMBLE + join_strings(*fields, join_strings(KEY_TYPE, signature)))
    lines = (text[start : start + _LINE_WIDTH] for start in range(0, len(text), _LINE_WIDTH))
    return _HEADER + b"\n".join(lines) + _FOOTER + b"\n"


def verify(message: bytes, armored: bytes, namespace: str) -> PublicKey:
    """Return the key that signed `message`. Whether to trust it is the caller's question."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    claim = _claim(armored)
    if claim.namespace != namespace.encode():
        claimed = claim.namespace.decode(errors="replace")
        raise WrongNamespace(f"the signature was made for {claimed!r}, not for {namespace!r}")
    try:
        Ed25519PublicKey.from_public_bytes(claim.key.raw).verify(
            claim.signature, _signed_data(message, claim.namespace, claim.hash_name)
        )
    except InvalidSignature as error:
        raise BadSignature(
            "the signature does not match: something changed after signing"
        ) from error
    return claim.key


def claimed_key(armored: bytes) -> PublicKey:
    """The key that a signature names. This proves nothing."""
    return _claim(armored).key


def _claim(armored: bytes) -> _Claim:
    try:
        return _parse(armored)
    except ValueError as error:
        raise MalformedSignature(
            "the signature is damaged, or was not made by hookpack or `ssh-keygen -Y sign`"
        ) from error


def _signed_data(message: bytes, namespace: bytes, hash_name: bytes) -> bytes:
    message_hash = hashlib.new(hash_name.decode(), message).digest()
    return _MAGIC + join_strings(namespace, b"", hash_name, message_hash)


def _parse(armored: bytes) -> _Claim:
    text = armored.removesuffix(b"\n")
    if len(text) > MAX_SIGNATURE_BYTES or not (text.startswith(_HEADER) and text.endswith(_FOOTER)):
        raise ValueError("bad armor")
    blob = b64decode(text[len(_HEADER) : -len(_FOOTER)].replace(b"\n", b""), validate=True)
    if not blob.startswith(_PREAMBLE):
        raise ValueError("unknown version")
    key_blob, namespace, reserved, hash_name, wrapped = split_strings(blob[len(_PREAMBLE) :])
    key = parse_key_blob(key_blob)
    key_type, signature = split_strings(wrapped)
    if reserved or hash_name not in (b"sha256", b"sha512") or key_type != KEY_TYPE:
        raise ValueError("unexpected field")
    return _Claim(key, namespace, hash_name, signature)
