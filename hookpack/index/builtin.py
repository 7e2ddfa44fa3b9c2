"""The packs that come with hookpack. Their root of trust is the hookpack package itself.

A release lists each one's signature in registry.json. A development version signs them as it
assembles them, so an edit needs no further step.
"""

import hashlib
import os
import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hookpack import __version__
from hookpack.bundle.assemble import assemble
from hookpack.bundle.bundle import Bundle
from hookpack.bundle.folder import peek_metadata
from hookpack.bundle.keys import public_half
from hookpack.bundle.launcher import runtime_files
from hookpack.bundle.manifest import MANIFEST, SIGNATURE, digest_of, write_manifest
from hookpack.bundle.metadata import NAME_PATTERN, RUNTIME_NAME, Metadata, read_metadata
from hookpack.bundle.signature import PACK_NAMESPACE, claimed_key, sign
from hookpack.index.errors import BadRegistry, StaleBuiltin, UnknownPack
from hookpack.index.registry import REGISTRY_FILE, Registry, parse_registry
from hookpack.index.versions import is_newer

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

BUILTIN_INDEX = "builtin"
IN_DEVELOPMENT = ".dev" in __version__

_PACKAGE_DIR = Path(__file__).parent.parent
_IN_WHEEL = _PACKAGE_DIR / "_builtin"
# Holds packs/ and registry.json: a folder of the wheel, or the root of a checkout.
BUILTIN_ROOT = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE_DIR.parent

_parse_once = cache(parse_registry)


def builtin_registry() -> Registry:
    path = BUILTIN_ROOT / REGISTRY_FILE
    try:
        return _parse_once(path.read_bytes(), str(path))
    except OSError as error:
        raise BadRegistry(f"cannot read {path}: {error.strerror}; reinstall hookpack") from error


@cache
def builtin_names() -> list[str]:
    return sorted(filter(_is_builtin, os.listdir(BUILTIN_ROOT / "packs")))


def builtin_source(name: str) -> Path:
    if not _is_builtin(name):
        raise UnknownPack(f"no built-in pack is named {name!r}; try {', '.join(builtin_names())}")
    return BUILTIN_ROOT / "packs" / name


def _is_builtin(name: str) -> bool:
    is_name = re.fullmatch(NAME_PATTERN, name) is not None
    return is_name and (BUILTIN_ROOT / "packs" / name / "pack.toml").is_file()


def builtin_metadata(name: str) -> Metadata:
    return peek_metadata(builtin_source(name))._replace(version=__version__)


def builtin_files(name: str) -> dict[str, bytes]:
    """A pack or the runtime, assembled and unsigned."""
    if name == RUNTIME_NAME:
        return runtime_files(__version__)
    return assemble(builtin_source(name), __version__)


def runtime_bundle() -> Bundle:
    return builtin_bundle(RUNTIME_NAME)


@cache
def builtin_bundle(name: str) -> Bundle:
    files, manifest = _with_manifest(name)
    if IN_DEVELOPMENT:
        signature = sign(manifest, _development_key(manifest), PACK_NAMESPACE)
    else:
        signature = _listed_signature(name, digest_of(manifest))
    signed = {**files, MANIFEST: manifest, SIGNATURE: signature}
    return Bundle(signed, read_metadata(files), digest_of(manifest), claimed_key(signature))


def _listed_signature(name: str, digest: str) -> bytes:
    release = builtin_registry().releases(name).get(__version__)
    if release and release.signature and release.digest == digest:
        signature = release.signature.encode()
        if claimed_key(signature).fingerprint == release.signer:
            return signature
    major, minor, *_ = __version__.split(".")
    raise StaleBuiltin(
        f"The built-in pack {name} is not as {__version__} was released. If you have edited this "
        f'checkout, set `__version__ = "{major}.{int(minor) + 1}.0.dev0"` in hookpack/__init__.py. '
        "Otherwise reinstall hookpack."
    )


@cache
def builtin_signatures() -> set[tuple[str, bytes]]:
    """Each digest with its signature. scripts/sign_builtins.py has verified these."""
    rows = (row for rows in builtin_registry().packs.values() for row in rows)
    return {(row["digest"], row["signature"].encode()) for row in rows}


def builtin_signer(name: str, version: str, digest: str) -> str | None:
    """The fingerprint that signed exactly this pack, in this release or an earlier one."""
    if IN_DEVELOPMENT and version == __version__ and (name == RUNTIME_NAME or _is_builtin(name)):
        own_digest, signer = _identity_in_development(name)
        return signer if digest == own_digest else None
    release = builtin_registry().releases(name).get(version)
    return release.signer if release and release.digest == digest else None


@cache
def _with_manifest(name: str) -> tuple[dict[str, bytes], bytes]:
    files = builtin_files(name)
    return files, write_manifest(files)


@cache
def _identity_in_development(name: str) -> tuple[str, str]:
    """The digest and the signer, without the work of signing."""
    _, manifest = _with_manifest(name)
    return digest_of(manifest), public_half(_development_key(manifest)).fingerprint


def _development_key(manifest: bytes) -> "Ed25519PrivateKey":
    """It follows from the content, so it is no secret: only the digest is ever trusted."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.from_private_bytes(hashlib.sha256(manifest).digest())


def is_later_release(version: str) -> bool:
    return is_newer(version, __version__)
