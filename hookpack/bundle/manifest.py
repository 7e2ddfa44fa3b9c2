"""SHA256SUMS: the list of a bundle's files, as `sha256sum` writes and checks it."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache

from hookpack.bundle.errors import (
    BadManifest,
    ChangedFile,
    ExtraFile,
    LineEndingDamage,
    MissingFile,
)
from hookpack.bundle.names import check_names

MANIFEST = "SHA256SUMS"
SIGNATURE = "SHA256SUMS.sig"

_LINE = re.compile(rb"([0-9a-f]{64}) [ *]([ -~]+)")
_NAMES_SHOWN = 3


@lru_cache(maxsize=1024)  # Bundles share most of their files.
def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(manifest: bytes) -> str:
    """The pack's identity. Never use the signature for that: it changes with the signer."""
    return "sha256:" + sha256(manifest)


def write_manifest(files: Mapping[str, bytes]) -> bytes:
    names = sorted(files.keys() - {MANIFEST, SIGNATURE})
    check_names([*names, MANIFEST, SIGNATURE])
    return "".join(f"{sha256(files[name])}  {name}\n" for name in names).encode()


def parse_manifest(manifest: bytes) -> dict[str, str]:
    """Map each listed name to its hash."""
    if not manifest.endswith(b"\n"):
        raise BadManifest(f"{MANIFEST} is empty or cut short; build the pack again")
    rows = []
    for number, line in enumerate(manifest[:-1].split(b"\n"), 1):
        match = _LINE.fullmatch(line)
        if not match:
            raise BadManifest(
                f"{MANIFEST}, line {number}: expected a SHA-256, two spaces and a name"
            )
        # `find . | xargs sha256sum` starts every name so.
        rows.append((match[2].decode().removeprefix("./"), match[1].decode()))
    check_names([*(name for name, _ in rows), MANIFEST, SIGNATURE])
    return dict(rows)


def check_files(files: Mapping[str, bytes], hashes: Mapping[str, str]) -> None:
    """Refuse unless the files are exactly the listed ones."""
    if missing := sorted(hashes.keys() - files.keys()):
        raise MissingFile(f"signed but missing: {_some(missing)}")
    if extra := sorted(files.keys() - hashes.keys() - {MANIFEST, SIGNATURE}):
        raise ExtraFile(f"present but not signed: {_some(extra)}")
    differing = [name for name in sorted(hashes) if sha256(files[name]) != hashes[name]]
    changed = [name for name in differing if not _only_endings_differ(files[name], hashes[name])]
    if changed:
        raise ChangedFile(f"changed since it was signed: {_some(changed)}")
    if differing:
        raise line_ending_damage(differing)


def line_ending_damage(names: list[str]) -> LineEndingDamage:
    return LineEndingDamage(
        f"line endings were converted in {_some(names)}; "
        "stop version control or the editor from converting them (in git, the attribute -text)"
    )


def with_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n")


def _only_endings_differ(data: bytes, signed_hash: str) -> bool:
    unix = with_lf(data)
    return signed_hash in (sha256(unix), sha256(unix.replace(b"\n", b"\r\n")))


def _some(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")
