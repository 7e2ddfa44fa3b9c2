"""Consent to some content at some location, kept where no repository can bring its own."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hookpack.errors import HookpackError
from hookpack.runtime._consent import (
    checkout_identity,
    checkout_path,
    is_recorded,
    record_path,
    refusal_path,
)
from hookpack.runtime._cpython import blake2
from hookpack.runtime.files import write_atomically
from hookpack.runtime.state import state_dir

if TYPE_CHECKING:
    from hookpack.audit.model import Audit

FORMAT = 2  # 1 lacks `frame` and `packs`.


class Record(NamedTuple):
    salt: str
    digest: str
    hashes: dict[str, str]  # Of each reviewed text, whole.
    texts: dict[str, str]  # As `kept_text` has them: good for a diff and for nothing else.
    frame: str  # The digest of all but the versions of the packs.
    packs: dict[str, list[str]]  # The version and the digest of each.

    def covers_all_but_versions(self, audit: "Audit") -> bool:
        return self.frame == _digest(self.salt, _frame(audit))

    def covers(self, reviewed: dict[str, str]) -> bool:
        return self.digest == _digest(self.salt, reviewed)

    def changed(self, reviewed: dict[str, str]) -> list[str]:
        now = _hashes(self.salt, reviewed)
        return sorted(name for name in now | self.hashes if now.get(name) != self.hashes.get(name))


def has_record(folder: Path) -> bool:
    return is_recorded(str(folder))


def read_record(folder: Path) -> Record | None:
    """None if there is none, or it is damaged: the user is then asked afresh."""
    path = Path(record_path(str(folder)))
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise HookpackError(
                f"{path} was written by a newer hookpack. Upgrade, or run "
                "`hookpack trust --forget`."
            )
        if stored["format"] == 1:
            stored |= {"frame": "", "packs": {}}
        record = Record(*(stored[field] for field in Record._fields))
        words = [record.salt, record.digest, *record.hashes.values(), *record.texts.values()]
        words += [word for version, digest in record.packs.values() for word in (version, digest)]
        sound = stored["folder"] == str(folder) and all(isinstance(each, str) for each in words)
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return None
    return record if sound and has_record(folder) else None


def write_record(folder: Path, audit: "Audit") -> None:
    from hookpack.consent.kept_text import to_keep

    salt, reviewed = os.urandom(16).hex(), audit.reviewed
    texts = to_keep(folder, audit, salt)
    packs = {pack.name: [pack.version, pack.digest] for pack in audit.packs.values()}
    frame = _digest(salt, _frame(audit))
    record = Record(salt, _digest(salt, reviewed), _hashes(salt, reviewed), texts, frame, packs)
    _store(record_path(str(folder)), folder, **record._asdict())
    inode, oldest = checkout_identity(str(folder))
    write_atomically(checkout_path(str(folder)), f"{inode} {oldest}\n".encode(), 0o600)


def _frame(audit: "Audit") -> dict[str, str]:
    """The reviewed text, with each verified pack reduced to its name."""
    rest = {name: text for name, text in audit.reviewed.items() if name not in audit.packs}
    names = {pack.name: "" for pack in audit.packs.values() if pack.name}
    commands = sorted(each[:3] for each in audit.runnables if each.kind != "pack")
    return rest | audit.own_hooks | names | {"": json.dumps(commands)}


def note_refusal(folder: Path) -> None:
    """Stop user-scope packs from acting here. The record stays, for the next diff."""
    _store(refusal_path(str(folder)), folder)


def clear_refusal(folder: Path) -> None:
    if os.path.exists(path := refusal_path(str(folder))):
        Path(path).unlink(missing_ok=True)


def forget(folder: Path) -> bool:
    known = os.path.exists(record_path(str(folder)))
    for path_of in (record_path, checkout_path):
        Path(path_of(str(folder))).unlink(missing_ok=True)
    clear_refusal(folder)
    return known


def _store(path: str, folder: Path, **fields: object) -> None:
    state_dir("trust")
    document = {"format": FORMAT, "folder": str(folder), **fields}
    write_atomically(path, json.dumps(document).encode() + b"\n", 0o600)


def _digest(salt: str, reviewed: dict[str, str]) -> str:
    return _hash(salt, json.dumps(_hashes(salt, reviewed), sort_keys=True))


def _hashes(salt: str, reviewed: dict[str, str]) -> dict[str, str]:
    return {name: _hash(salt, text) for name, text in reviewed.items()}


def _hash(salt: str, text: str) -> str:
    return blake2((salt + text).encode("utf-8", "surrogatepass"), size=32)
