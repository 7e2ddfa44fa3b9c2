"""Each change to an index, as a function from its present files to the files to write.

Nothing here writes, so a destination can run an edit again after losing a race.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from packaging.utils import canonicalize_version

from hookpack.bundle.archive import write_zip
from hookpack.bundle.bundle import Bundle
from hookpack.bundle.keys import Signer
from hookpack.bundle.manifest import digest_of
from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.bundle.names import check_name
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX
from hookpack.index.errors import BadKeyStatement, BadRegistry, UnknownKey, UnknownVersion
from hookpack.index.registry import (
    MAX_REGISTRY_BYTES,
    REGISTRY_FILE,
    Archive,
    Fence,
    KeyStatement,
    Registry,
    Release,
    Revocation,
    empty_registry,
    write_registry,
)
from hookpack.index.verify.fences import FENCE_NAMESPACE, fence_text
from hookpack.index.verify.keys import KEYS_NAMESPACE, Change, Keys, Retirement, follow_keys
from hookpack.index.verify.receipts import VOUCHER_NAMESPACE, voucher_text
from hookpack.index.verify.rules import (
    INDEX_NAMESPACE,
    VerifiedIndex,
    accept_index,
    read_signature,
    signature_paths,
)
from hookpack.index.verify.seals import Tree, claim_of, claims_by
from hookpack.index.writing.errors import IndexExists, NoIndex, NotRoot, VersionExists
from hookpack.index.writing.marketplace import Folders, marketplace_changes

DEFAULT_DAYS = 365
MAX_DAYS = 3650
ATTRIBUTES_FILE = ".gitattributes"
_ATTRIBUTES = b"".join(
    b"/%s -text -ident -filter !working-tree-encoding\n" % pattern
    for pattern in (b"registry.json*", b"signatures/*", b"packs/*/*.zip")
)

Read = Callable[[str], bytes | None]


class Update(NamedTuple):
    registry: Registry
    files: dict[str, bytes]  # in the order of writing; none if there is nothing to change
    summary: str = ""
    changes_marketplace: bool = False  # known once a destination has applied it

    @property
    def no_news(self) -> str:
        """What to tell of an update with no files."""
        if self.changes_marketplace:
            return "Its marketplace was brought up to date."
        return "Nothing was changed."


def open_index(read: Read) -> VerifiedIndex:
    """The index as it stands. An expired one is fine here, since any write renews it."""
    data = read(REGISTRY_FILE)
    if data is None:
        raise NoIndex(f"There is no {REGISTRY_FILE}. Make an index with `hookpack index init`.")
    signature = read_signature(data, read)
    return accept_index(data, signature, None, None, datetime.now(UTC), allow_expired=True)[0]


def create(read: Read, name: str, signer: Signer, days: int = DEFAULT_DAYS) -> Update:
    if read(REGISTRY_FILE) is not None:
        raise IndexExists(f"There is a {REGISTRY_FILE} already. Choose another place.")
    registry = empty_registry(name)._replace(valid_days=days)
    registry = _state(registry, Keys(name), Change("create", signer.fingerprint), [signer])
    attributes = read(ATTRIBUTES_FILE) or b""
    if _ATTRIBUTES not in attributes:
        attributes += (b"\n" if attributes else b"") + _ATTRIBUTES
    return _signed(registry, signer, f"Create the index {name}", {ATTRIBUTES_FILE: attributes})


def check_index_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name) or name == BUILTIN_INDEX:
        raise HookpackError(
            f"{name!r} cannot name an index. Use up to 64 lower-case letters, digits and -, "
            f"other than {BUILTIN_INDEX!r}."
        )


def publish(read: Read, bundle: Bundle, signer: Signer) -> Update:
    index = _open_as(read, signer)
    registry, name, version = index.registry, bundle.metadata.name, bundle.metadata.version
    index.keys.check_covers(signer.fingerprint, name, f"Cannot publish {name} with")
    index.keys.check_not_revoked(bundle.signer, f"{name} {version} is signed by")
    if refusal := index.pin.withdrawal(name, version, bundle.digest):
        raise type(refusal)(f"{refusal}\nRaise the version, and publish that.")
    data = write_zip(bundle.files)
    if listed := _listed(registry, name, version):
        if listed.digest != bundle.digest:
            raise VersionExists(
                f"{name} {listed.version} is already published with other contents, and a "
                "published version never changes. Raise the version in plugin.json."
            )
        archive = index.release(name, listed.version).archive
        if archive and archive.digest == digest_of(data) and read(archive.path) != data:
            return Update(registry, {archive.path: data}, f"Restore {name} {version}")
        return Update(registry, {})
    index.keys.check_usable(bundle.signer, f"{name} {version} is signed by")
    path = f"packs/{name}/{name}-{version}.zip"
    check_name(path)
    claim = claim_of(name, version, bundle.digest, bundle.signer)
    release = Release(
        version,
        bundle.metadata.description,
        bundle.digest,
        bundle.signer,
        registry.serial + 1,
        publisher=signer.fingerprint,
        archive=Archive(path, digest_of(data), len(data)),
        voucher=signer.sign(voucher_text(index.keys, claim), VOUCHER_NAMESPACE).decode(),
        keywords=list(bundle.metadata.keywords) or None,
    )
    registry = registry.with_releases(name, [*registry.releases(name).values(), release])
    return _signed(registry, signer, f"Publish {name} {version}", {path: data})


def revoke(read: Read, pack: str, version: str, reason: str, signer: Signer) -> Update:
    index = _open_as(read, signer)
    registry = index.registry
    pack = pack.removeprefix(f"{registry.name}/")
    index.keys.check_covers(signer.fingerprint, pack, f"Cannot revoke {pack} with")
    listed = _listed(registry, pack, version)
    if listed is None:
        known = ", ".join(list(registry.releases(pack))[-10:]) or "none"
        raise UnknownVersion(f"There is no {pack} {version} to revoke. Its versions: {known}.")
    if any(each.digest == listed.digest for each in registry.revocations):
        return Update(registry, {})
    revocation = Revocation(pack, listed.version, listed.digest, reason)
    registry = registry._replace(revocations=[*registry.revocations, revocation])
    return _signed(registry, signer, f"Revoke {pack} {listed.version}")


def renew(read: Read, signer: Signer, days: int | None = None) -> Update:
    registry = _open_as(read, signer).registry
    registry = registry._replace(valid_days=days or registry.valid_days)
    return _signed(registry, signer, "Renew the index")


def change_key(
    read: Read, action: str, key: str, root: Signer, reason: str = "", packs: Sequence[str] = ()
) -> Update:
    """`action` is add, retire or revoke. An author's key can be retired or revoked too.

    An added key is limited to `packs`, if there are any.
    """
    index = _open_as_root(read, root)
    registry, keys = index.registry, index.keys
    retirement = None
    if action == "add":
        keys.check_usable(key, "Cannot add")
        if key in keys.named and set(packs) != set(keys.limits.get(key, ())):
            raise BadKeyStatement(
                f"{key} was added for other packs, and its limits never change. Retire it, and "
                "add a new key."
            )
    elif key not in keys.named and not claims_by(registry, key, registry.serial):
        raise UnknownKey(
            f"{key} is no key of this index, and has signed nothing in it. "
            "`hookpack index keys` lists its keys."
        )
    done: dict[str, Container[str]] = {
        "add": keys.named,
        "retire": keys.retired,
        "revoke": keys.revoked,
    }
    if key in done[action]:
        return Update(registry, {})
    if action == "retire":
        retirement = _retirement(registry, key)
    change = Change("add-limited" if packs else action, key, reason, retirement, tuple(packs))
    registry = _state(registry, keys, change, [root])
    return _signed(registry, root, f"{action.capitalize()} the key {key}")


def rotate(read: Read, root: Signer, successor: Signer) -> Update:
    index = _open_as_root(read, root)
    retirement = _retirement(index.registry, root.fingerprint)
    change = Change("rotate", successor.fingerprint, retirement=retirement)
    registry = _state(index.registry, index.keys, change, [root, successor])
    return _signed(registry, successor, f"Rotate the root to {successor.fingerprint}")


def marketplace_after(read: Read, update: Update) -> tuple[Folders, dict[str, bytes]]:
    """What to write after the update's own files, so that the marketplace agrees with them."""

    def read_updated(name: str) -> bytes | None:
        return update.files[name] if name in update.files else read(name)

    return marketplace_changes(open_index(read_updated), read_updated)


def _open_as(read: Read, signer: Signer) -> VerifiedIndex:
    index = open_index(read)
    index.keys.check_may_publish(signer.fingerprint, "Cannot sign the index with")
    return index


def _open_as_root(read: Read, signer: Signer) -> VerifiedIndex:
    index = open_index(read)
    if signer.fingerprint != index.keys.root:
        raise NotRoot(
            f"Only the root key, {index.keys.root}, can change the index's keys, and "
            f"{signer.fingerprint} is not it."
        )
    return index


def _listed(registry: Registry, pack: str, version: str) -> Release | None:
    """1.0 and v1.0.0 are one version to a specifier, and case is lost on some disks."""
    wanted = canonicalize_version(version).lower()
    releases = registry.releases(pack).values()
    return next((r for r in releases if canonicalize_version(r.version).lower() == wanted), None)


def _retirement(registry: Registry, key: str) -> Retirement:
    return Retirement(registry.serial, Tree(claims_by(registry, key, registry.serial)).seal)


def _state(registry: Registry, keys: Keys, change: Change, signers: list[Signer]) -> Registry:
    text = keys.text_for(change)
    signatures = [signer.sign(text.encode(), KEYS_NAMESPACE).decode() for signer in signers]
    statement = KeyStatement(text, signatures)
    keys.follow(statement)  # Refuses what a reader would.
    return registry._replace(keys=[*registry.keys, statement])


def _fences(registry: Registry, signer: Signer) -> Iterator[Fence]:
    keys = follow_keys(registry.name, registry.keys)
    for key in keys.limits:
        if key == signer.fingerprint:
            yield from (fence for fence in registry.fences if fence.key == key)
        elif key not in keys.retired and key not in keys.revoked:
            text = fence_text(registry, keys, key, registry.serial)
            yield Fence(key, registry.serial, signer.sign(text, FENCE_NAMESPACE).decode())


def _signed(
    registry: Registry, signer: Signer, summary: str, first: dict[str, bytes] | None = None
) -> Update:
    days = min(max(registry.valid_days or DEFAULT_DAYS, 1), MAX_DAYS)
    expires = (datetime.now(UTC) + timedelta(days)).strftime("%Y-%m-%dT%H:%M:%SZ")
    registry = registry._replace(serial=registry.serial + 1, expires=expires)
    registry = registry._replace(fences=tuple(_fences(registry, signer)))
    data = write_registry(registry)
    if len(data) > MAX_REGISTRY_BYTES:
        raise BadRegistry(f"The index would pass {MAX_REGISTRY_BYTES // 2**20} MiB. Start another.")
    signatures = dict.fromkeys(signature_paths(data), signer.sign(data, INDEX_NAMESPACE))
    # registry.json goes last: until it is replaced, readers and writers see the index as it was.
    return Update(registry, {**(first or {}), **signatures, REGISTRY_FILE: data}, summary)
