"""Whose signature this user accepts. A key that only a repository names is never among them."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.manifest import sha256
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX, builtin_signer
from hookpack.index.company import policy_folders
from hookpack.index.errors import RevokedVersion
from hookpack.project.policy import allowed_signers, require_allowed
from hookpack.runtime._revoked import FILE_NAME, read_revoked, reason_in
from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import state_dir, state_path
from hookpack.runtime.text import shell_word

if TYPE_CHECKING:
    from hookpack.index.verify.pin import Pin

_vouching: dict[str, set[str]] = {}


def is_builtin(bundle: Bundle) -> bool:
    metadata = bundle.metadata
    return builtin_signer(metadata.name, metadata.version, bundle.digest) == bundle.signer


def is_trusted(
    bundle: Bundle, fingerprints: Collection[str] = (), receipt: dict[str, Any] | None = None
) -> bool:
    if bundle.signer in fingerprints or is_builtin(bundle) or _pin_file(bundle).exists():
        return True
    named = {*fingerprints, *(key for keys in allowed_signers().values() for key in keys)}
    if not receipt:
        return bundle.signer in named
    roots = _roots(bundle, receipt)
    is_named = not named.isdisjoint({bundle.signer, *roots})
    return is_named or any(_stands_behind(pin, roots) for pin in _pins())


def check_policy(bundle: Bundle, receipt: dict[str, Any] | None) -> None:
    """Refuse what the company does not allow, whatever this user trusts."""
    if allowed_signers():
        roots = _roots(bundle, receipt) if receipt else set()
        vouchers = {BUILTIN_INDEX} if is_builtin(bundle) else roots
        require_allowed(bundle.metadata.name, bundle.signer, vouchers)


def withdrawal(bundle: Bundle, receipt: dict[str, Any] | None) -> HookpackError | None:
    """The revocation of this bundle, if an added index had one when it was last fetched."""
    if is_builtin(bundle):
        return None
    pins, roots = _pins(), _roots(bundle, receipt) if receipt else set()
    own = [pin for pin in pins if _stands_behind(pin, roots)]
    name, version = bundle.metadata.name, bundle.metadata.version
    keys = (bundle.signer, str((receipt or {}).get("publisher")))
    for pin in own or [pin for pin in pins if pin_names(pin, bundle.digest, bundle.signer)]:
        if found := pin.withdrawal(name, version, bundle.digest, keys):
            return found
    # A machine can have been handed revocations that are newer than any pin.
    revokers: list[str | None] = [*roots] if roots else [None]
    for folder in policy_folders():
        revoked = read_revoked(str(folder / FILE_NAME))
        for root in revokers:
            if reason := reason_in(revoked, [bundle.digest, *keys], root):
                return RevokedVersion(f"{name} {version} is {reason}")
    return None


def pin_names(pin: "Pin", digest: str, signer: str) -> bool:
    """Whether it revokes a pack from elsewhere, of which a name and version say nothing."""
    return signer in pin.revoked_keys or any(each.digest == digest for each in pin.revocations)


def _stands_behind(pin: "Pin", roots: set[str]) -> bool:
    # The receipt and the pin may each be from before a rotation, but neither from a fork.
    return pin.first_root in roots and (roots <= set(pin.roots) or roots >= set(pin.roots))


def _pins() -> "list[Pin]":
    from hookpack.index.sources import read_sources

    return [source.pin for source in read_sources()]


def how_to_add(pack: str, origin: dict[str, str]) -> str:
    name, root = origin.get("name", "NAME"), origin["fingerprint"]
    words = ["index", "add", name, origin.get("url", "LOCATION"), "--fingerprint", root]
    line = " ".join(map(shell_word, words))
    return (
        f"{pack} comes from the index {name}, whose key is unknown: only this repository names "
        f"it. If the index's owner confirms the fingerprint, run `hookpack {line}`."
    )


def _roots(bundle: Bundle, receipt: dict[str, Any]) -> set[str]:
    """Kept for the life of the command, which may meet one receipt in hundreds of projects."""
    from hookpack.index.verify.receipts import roots_vouching

    key = repr((bundle.digest, bundle.signer, receipt))
    if key not in _vouching:
        _vouching[key] = roots_vouching(receipt, bundle)
    return _vouching[key]


def pin_signer(bundle: Bundle) -> None:
    """Accept this key from now on, for packs of this name only."""
    record = {"format": 1, "pack": bundle.metadata.name, "signer": bundle.signer}
    state_dir("signers")
    write_atomically(str(_pin_file(bundle)), json.dumps(record).encode() + b"\n")


def _pin_file(bundle: Bundle) -> Path:
    key = sha256(bundle.signer.encode())
    return Path(state_path("signers", f"{bundle.metadata.name}.{key}.json"))
