"""Whose signature this user accepts. A key that only a repository names is never among them."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

from hookpack.bundle.bundle import Bundle
from hookpack.index.builtin import builtin_signer
from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import state_dir


def is_builtin(bundle: Bundle) -> bool:
    metadata = bundle.metadata
    return builtin_signer(metadata.name, metadata.version, bundle.digest) == bundle.signer


def is_trusted(bundle: Bundle, fingerprints: Collection[str] = ()) -> bool:
    return bundle.signer in fingerprints or is_builtin(bundle) or _pin_file(bundle).exists()


def pin_signer(bundle: Bundle) -> None:
    """Accept this key from now on, for packs of this name only."""
    record = {"format": 1, "pack": bundle.metadata.name, "signer": bundle.signer}
    write_atomically(str(_pin_file(bundle)), json.dumps(record).encode() + b"\n")


def _pin_file(bundle: Bundle) -> Path:
    key = hashlib.sha256(bundle.signer.encode()).hexdigest()
    return Path(state_dir("signers"), f"{bundle.metadata.name}.{key}.json")
