"""Whose signature this user accepts. A key that only a repository names is never among them."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from hookpack.bundle.bundle import Bundle
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_signer
from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import state_dir

_vouching: dict[str, set[str]] = {}


def is_builtin(bundle: Bundle) -> bool:
    metadata = bundle.metadata
    return builtin_signer(metadata.name, metadata.version, bundle.digest) == bundle.signer


def is_trusted(
    bundle: Bundle, fingerprints: Collection[str] = (), receipt: dict[str, Any] | None = None
) -> bool:
    if bundle.signer in fingerprints or is_builtin(bundle) or _pin_file(bundle).exists():
        return True
    if not receipt:
        return False
    from hookpack.index.sources import read_sources

    roots = _roots(bundle, receipt)
    # A receipt made before a rotation names the old root, and a pin knows both.
    return not roots.isdisjoint(fingerprints) or any(
        roots and (roots <= set(source.pin.roots) or roots >= set(source.pin.roots))
        for source in read_sources()
    )


def withdrawal(bundle: Bundle, receipt: dict[str, Any] | None) -> HookpackError | None:
    """The revocation of this bundle, if an added index had one when it was last fetched."""
    if is_builtin(bundle):
        return None
    from hookpack.index.sources import read_sources

    roots = _roots(bundle, receipt) if receipt else set()
    name, version = bundle.metadata.name, bundle.metadata.version
    keys = (bundle.signer, str((receipt or {}).get("publisher")))
    for pin in (source.pin for source in read_sources()):
        # Another index may use the same name and version, so a ZIP is known by digest and key.
        names_it = bundle.signer in pin.revoked_keys or any(
            each.digest == bundle.digest for each in pin.revocations
        )
        if (pin.first_root in roots if roots else names_it) and (
            found := pin.withdrawal(name, version, bundle.digest, keys)
        ):
            return found
    return None


def how_to_add(pack: str, origin: dict[str, str]) -> str:
    from shlex import join

    name, root = origin.get("name", "NAME"), origin["fingerprint"]
    words = ["index", "add", name, origin.get("url", "LOCATION"), "--fingerprint", root]
    return (
        f"{pack} comes from the index {name}, whose key is unknown: only this repository names "
        f"it. If the index's owner confirms the fingerprint, run `hookpack {join(words)}`."
    )


def _roots(bundle: Bundle, receipt: dict[str, Any]) -> set[str]:
    """Kept for the life of the command, which may meet one receipt in hundreds of projects."""
    from hookpack.index.trust_receipts import roots_vouching

    key = repr((bundle.digest, bundle.signer, receipt))
    if key not in _vouching:
        _vouching[key] = roots_vouching(receipt, bundle)
    return _vouching[key]


def pin_signer(bundle: Bundle) -> None:
    """Accept this key from now on, for packs of this name only."""
    record = {"format": 1, "pack": bundle.metadata.name, "signer": bundle.signer}
    write_atomically(str(_pin_file(bundle)), json.dumps(record).encode() + b"\n")


def _pin_file(bundle: Bundle) -> Path:
    key = hashlib.sha256(bundle.signer.encode()).hexdigest()
    return Path(state_dir("signers"), f"{bundle.metadata.name}.{key}.json")
