"""Tell a private key from a certificate, a public key or a slide deck with the same ending."""

from __future__ import annotations

from hookpack.runtime.files import read_start

# A bundle can hold its key after a long chain of certificates.
MAX_BYTES = 1 << 20
# A DER private key is a sequence that opens with its version, 0 or 1.
_DER_VERSIONS = (b"\x02\x01\x00", b"\x02\x01\x01")


def holds_private_key(path: str) -> bool:
    data = read_start(path, MAX_BYTES)
    # Without NUL bytes, the UTF-16 that PowerShell writes reads as ASCII.
    text = data.replace(b"\0", b"")
    if b"PRIVATE KEY-" in text or b"PRIVATE KEY BLOCK-" in text or b"PuTTY-User-Key" in text:
        return True
    if not path.lower().endswith(".key"):
        return False
    if data[:1] == b"\x30" and any(version in data[2:7] for version in _DER_VERSIONS):
        return True
    # One bare token, as in a Rails master.key or a WireGuard key.
    token = text.strip()
    is_token = len(token) >= 32 and token.translate(None, b"+/=_-").isalnum()
    return (is_token and "pub" not in path[-24:].lower()) or b"AGE-SECRET-KEY-" in text
