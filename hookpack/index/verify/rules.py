"""Whether to believe an index. Bytes in; no file, socket or clock.

- registry.json is signed by a key that may publish now, as told by its chain of key statements.
- That chain leads through the pinned root, and holds every statement that was seen before.
- The serial never falls, except after a new key statement: the way back from a stolen key.
- The index has not expired.
- A revocation that was seen once holds for good.
- A limited key has changed nothing outside its packs, and has wound nothing back there.
- Each row is signed by a key of the index. A retired key's rows are those that the root sealed.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from hookpack.bundle.archive import read_zip
from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.errors import BadSignature, BundleError
from hookpack.bundle.manifest import digest_of
from hookpack.bundle.signature import verify
from hookpack.index.errors import (
    BadIndexSignature,
    BadRegistry,
    BadVoucher,
    ChangedBundle,
    ExpiredIndex,
    ForkedIndex,
    LimitedKey,
    OlderIndex,
    RetiredKey,
    SwappedBundle,
    UnknownPack,
    UnknownVersion,
    WrongIndex,
)
from hookpack.index.registry import REGISTRY_FILE, Registry, Release, parse_registry
from hookpack.index.verify.fences import ADVICE, checked_fence
from hookpack.index.verify.keys import Keys, follow_keys
from hookpack.index.verify.pin import Pin
from hookpack.index.verify.receipts import RECEIPT_FORMAT, publisher_of
from hookpack.index.verify.seals import Tree, claim_of, claims_by

INDEX_NAMESPACE = "hookpack-index"
SIGNATURE_FILE = REGISTRY_FILE + ".sig"


def signature_paths(data: bytes) -> list[str]:
    """Where the signature of these bytes is kept. The first is never overwritten."""
    return [f"signatures/{digest_of(data).removeprefix('sha256:')}.sig", SIGNATURE_FILE]


def read_signature(data: bytes, read: Callable[[str], bytes | None]) -> bytes:
    """Fetch the signature to check `data` with. `read` gives a file of the index, or None.

    During a publish, or behind a cache, registry.json.sig can be that of a neighbouring version.
    Only then is the copy named by hash used, so that any other damage is reported.
    """
    signature = read(SIGNATURE_FILE)
    if signature is None:
        raise BadIndexSignature(f"The index is unsigned: {SIGNATURE_FILE} is missing.")
    try:
        _signer_of(data, signature)
    except BadIndexSignature as error:
        if isinstance(error.__cause__, BadSignature):
            return read(signature_paths(data)[0]) or signature
    return signature


class VerifiedIndex:
    def __init__(self, registry: Registry, keys: Keys, pin: Pin) -> None:
        self.registry = registry
        self.keys = keys
        self.pin = pin
        self.first_root = keys.roots[0]
        self._trees: dict[str, Tree] = {}

    def release(self, pack: str, version: str) -> Release:
        """The row of a version that may be installed."""
        releases = self.registry.releases(pack)
        if not releases:
            raise UnknownPack(f"The index {self.registry.name} has no pack named {pack!r}.")
        if version not in releases:
            raise UnknownVersion(f"The index {self.registry.name} has no {pack} {version}.")
        release, subject = releases[version], f"{pack} {version}"
        used = (release.signer, release.publisher)
        if refusal := self.pin.withdrawal(pack, version, release.digest, used):
            raise refusal
        claim = _claim(pack, release)
        publisher = publisher_of(self.keys, claim, release.voucher or "", subject)
        if publisher != release.publisher or release.archive is None:
            raise BadVoucher(f"The row of {subject} is not as its publisher wrote it.")
        for key in (release.signer, publisher):
            if key in self.keys.retired and claim not in self._sealed(key):
                raise RetiredKey(
                    f"{subject} is signed by the retired key {key}, and is not among what it had "
                    "signed by then. Ask for it to be published with a current key."
                )
        return release

    def accept_archive(self, pack: str, release: Release, data: bytes) -> Bundle:
        subject, archive = f"{pack} {release.version}", release.archive
        if archive is None or (archive.size, archive.digest) != (len(data), digest_of(data)):
            raise ChangedBundle(
                f"The bundle of {subject} was changed or swapped: its digest is not the one that "
                f"the index {self.registry.name} signed. Tell the index's owner."
            )
        bundle = open_bundle(read_zip(data))
        name, version = bundle.metadata.name, bundle.metadata.version
        if claim_of(name, version, bundle.digest, bundle.signer) != _claim(pack, release):
            raise SwappedBundle(
                f"The bundle of {subject} was swapped: it holds {name} {version}, digest "
                f"{bundle.digest}, signed by {bundle.signer}. Tell the index's owner."
            )
        return bundle

    def receipt(self, pack: str, release: Release) -> dict[str, Any]:
        """Proof for a lock, of a row that `release` gave. Only a rotation changes it."""
        assert release.publisher is not None
        count = max(self.keys.last_rotation, self.keys.named[release.publisher])
        statements = self.registry.keys[:count]
        retired = follow_keys(self.registry.name, statements).retired
        proofs = {
            key: self._sealed(key).proof(_claim(pack, release))
            for key in (release.signer, release.publisher)
            if key in retired
        }
        return {
            "format": RECEIPT_FORMAT,
            "index": self.registry.name,
            "publisher": release.publisher,
            "voucher": release.voucher,
            "keys": [statement._asdict() for statement in statements],
            **({"proofs": proofs} if proofs else {}),
        }

    def _sealed(self, key: str) -> Tree:
        if key not in self._trees:
            retirement = self.keys.retired[key]
            tree = Tree(claims_by(self.registry, key, retirement.serial))
            if tree.seal != retirement.seal:
                raise RetiredKey(
                    f"Rows of the retired key {key} were backdated, changed or removed in the "
                    f"index {self.registry.name}. Tell the index's owner."
                )
            self._trees[key] = tree
        return self._trees[key]


def accept_index(
    data: bytes,
    signature: bytes,
    pin: Pin | None,
    fingerprint: str | None,
    now: datetime,
    *,
    allow_expired: bool = False,
) -> tuple[VerifiedIndex, Pin]:
    """Return the index and the pin to keep. With no pin and no fingerprint, any root will do."""
    registry, keys, fences = _open(data, signature)
    for wanted in (fingerprint, pin and pin.fingerprint):
        if wanted is not None and wanted not in keys.roots:
            if pin and wanted in pin.roots and pin.first_root == keys.roots[0]:
                continue  # The same index before a rotation, which is refused as older below.
            raise WrongIndex(
                f"The index {registry.name} is signed under an unknown key: its root is "
                f"{keys.root}, not {wanted}. Ask its owner which fingerprint is right."
            )
    seen = Pin(
        name=registry.name,
        fingerprint=pin.fingerprint if pin else fingerprint or keys.root,
        roots=keys.roots,
        statement=len(keys.digests),
        statement_digest=keys.digests[-1],
        serial=registry.serial,
        digest=digest_of(data),
        revocations=list(dict.fromkeys([*(pin.revocations if pin else []), *registry.revocations])),
        revoked_keys={**(pin.revoked_keys if pin else {}), **keys.revoked},
        fences=fences,
    )
    if pin:
        _check_follows(pin, seen, keys)
    if expiry_of(registry) <= now and not allow_expired:
        raise ExpiredIndex(
            f"The index {registry.name} expired at {registry.expires}. Its owner must run "
            "`hookpack index renew`; installed hooks keep working."
        )
    return VerifiedIndex(registry, keys, seen), seen


def expiry_of(registry: Registry) -> datetime:
    try:
        return datetime.fromisoformat(registry.expires or "")
    except ValueError as error:
        raise BadRegistry(f"The index {registry.name} has no valid 'expires'.") from error


def _open(data: bytes, signature: bytes) -> tuple[Registry, Keys, dict[str, int]]:
    signer = _signer_of(data, signature)
    registry = parse_registry(data)
    keys = follow_keys(registry.name, registry.keys)
    keys.check_may_publish(signer, f"The index {registry.name} is signed by")
    fences = dict.fromkeys(keys.limits, registry.serial)
    if signer in keys.limits:
        fences[signer] = checked_fence(registry, keys, signer).serial
    return registry, keys, fences


def _signer_of(data: bytes, signature: bytes) -> str:
    try:
        return verify(data, signature, INDEX_NAMESPACE).fingerprint
    except BundleError as error:
        converted = b"\r\n" in signature or b"\r\n" in data[:200]
        advice = "Its line endings were converted" if converted else "Tell the index's owner"
        raise BadIndexSignature(
            f"Bad signature on the index's {REGISTRY_FILE}: {error}. {advice}."
        ) from error


def _check_follows(pin: Pin, seen: Pin, keys: Keys) -> None:
    advice = "It may be a replay or a stale mirror; tell the index's owner."
    if seen.name != pin.name:
        raise WrongIndex(f"This is the index {seen.name}, not {pin.name}, which was pinned.")
    if seen.statement < pin.statement:
        raise OlderIndex(
            f"The index {pin.name} is older than one seen before (a rollback): it has "
            f"{seen.statement} of {pin.statement} key statements. {advice}"
        )
    if keys.digests[pin.statement - 1] != pin.statement_digest:
        raise ForkedIndex(
            f"The index {pin.name} has forked: its key statements are not those seen before. "
            "An old root key may be in other hands; tell the index's owner."
        )
    if seen.statement > pin.statement:
        return
    if seen.serial < pin.serial:
        raise OlderIndex(
            f"The index {pin.name} is older than one seen before (a rollback): serial "
            f"{seen.serial}, after {pin.serial}. {advice}"
        )
    if seen.serial == pin.serial and seen.digest != pin.digest:
        raise ForkedIndex(
            f"The index {pin.name} has forked: serial {pin.serial} was seen before with other "
            "contents. Tell the index's owner."
        )
    for key, serial in seen.fences.items():
        if serial < pin.fences.get(key, 0):
            raise LimitedKey(
                f"Other packs in the index {pin.name} were wound back by the key {key}. {ADVICE}"
            )


def _claim(pack: str, release: Release) -> str:
    return claim_of(pack, release.version, release.digest, release.signer)
