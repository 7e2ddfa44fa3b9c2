"""Signing a set of files, and accepting one. Nothing here opens a file."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from hookpack.bundle.errors import Unsigned
from hookpack.bundle.keys import PublicKey
from hookpack.bundle.limits import check_totals
from hookpack.bundle.manifest import (
    MANIFEST,
    SIGNATURE,
    check_files,
    digest_of,
    line_ending_damage,
    parse_manifest,
    with_lf,
    write_manifest,
)
from hookpack.bundle.metadata import Metadata, read_metadata
from hookpack.bundle.names import check_names
from hookpack.bundle.signature import PACK_NAMESPACE, claimed_key, verify


class Bundle(NamedTuple):
    """Files that match their manifest, whose signature is sound. The signer may be anyone."""

    files: dict[str, bytes]
    metadata: Metadata
    digest: str
    key: PublicKey

    @property
    def signer(self) -> str:
        return self.key.fingerprint


def seal_bundle(files: Mapping[str, bytes], sign_with: Callable[[bytes, str], bytes]) -> Bundle:
    """`sign_with` turns a message and a namespace into an armoured signature."""
    manifest = write_manifest(files)
    signature = sign_with(manifest, PACK_NAMESPACE)
    return open_bundle({**files, MANIFEST: manifest, SIGNATURE: signature})


def open_bundle(files: Mapping[str, bytes], known: Container[tuple[str, bytes]] = ()) -> Bundle:
    """Check names, signature and contents, and only then parse what the pack says of itself.

    `known` pairs digests with signatures that need no check, since they are part of hookpack.
    Raises a subclass of `BundleError`.
    """
    check_totals(len(files), sum(map(len, files.values())))
    check_names(files)
    for name in (MANIFEST, SIGNATURE):
        if name not in files:
            raise Unsigned(f"{name} is missing, so the pack cannot be verified")
    # Verified with LF endings, so that converted ones are blamed only if all else is sound.
    manifest, signature = with_lf(files[MANIFEST]), with_lf(files[SIGNATURE])
    is_known = (digest_of(manifest), signature) in known
    key = claimed_key(signature) if is_known else verify(manifest, signature, PACK_NAMESPACE)
    check_files(files, parse_manifest(manifest))
    if converted := [name for name in (MANIFEST, SIGNATURE) if b"\r\n" in files[name]]:
        raise line_ending_damage(converted)
    return Bundle(dict(files), read_metadata(files), digest_of(manifest), key)
