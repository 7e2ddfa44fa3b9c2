"""lock.toml: what a scope has installed, and what it takes to undo that."""

import re
import tomllib
from typing import Any, NamedTuple, TypeVar

from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX
from hookpack.project.scopes import Scope
from hookpack.project.stored import read_stored
from hookpack.settings.entries import Entry

FORMAT = 1
BUILTIN_SOURCE = {"name": BUILTIN_INDEX}
_HEADING = "# Written by hookpack. Change it with `hookpack install` and `hookpack uninstall`.\n"
_T = TypeVar("_T")


class LockError(HookpackError):
    """The lock cannot be read."""


class LockedPack(NamedTuple):
    request: str
    version: str
    digest: str
    signer: str
    source: dict[str, str]  # The index it came from; empty for a ZIP.
    entries: list[Entry]
    borrowed: list[Entry]  # Those entries that the user had already, which uninstall leaves.
    retired: list[Entry]  # An earlier version's entries, until they have left the settings.
    receipt: dict[str, Any] | None = None  # Signed proof that the index vouched for it.

    @property
    def is_indexed(self) -> bool:
        """Whether it came from a team's index."""
        return "fingerprint" in self.source

    @property
    def keys(self) -> tuple[str, str]:
        """Those that signed and published it."""
        return self.signer, str((self.receipt or {}).get("publisher"))


class Lock(NamedTuple):
    packs: dict[str, LockedPack]
    created: dict[str, Any]  # What we added to the settings file besides entries.
    made_base: bool  # Whether we made the client's folder.


def read_lock(scope: Scope) -> Lock | None:
    name = scope.label(scope.lock_file)
    if scope.kind.in_project and scope.lock_file.is_symlink():
        raise LockError(f"{name} is a symbolic link. Replace it with a real file.")
    data = read_stored(scope.lock_file)
    return None if data is None else parse_lock(data, name)


def parse_lock(data: bytes, name: str) -> Lock:
    if conflict := re.search(rb"^<<<<<<< |^>>>> ORIGINAL ", data, re.MULTILINE):
        line = data.count(b"\n", 0, conflict.start()) + 1
        raise LockError(
            f"{name} has a merge conflict at line {line}. Keep either side, then run "
            "`hookpack install PACK...` with the packs of both sides."
        )
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
        if _field(document, "format", int) > FORMAT:
            raise LockError(f"{name} was written by a newer release: upgrade hookpack.")
        packs = _field(document, "packs", dict, {})
        created = _field(document, "created", dict, {})
        return Lock(
            {key: _pack(key, _field(packs, key, dict)) for key in packs},
            _field(created, "settings", dict, {}),
            _field(created, "folder", bool, False),
        )
    except (ValueError, RecursionError) as error:
        raise LockError(
            f"{name} is damaged: {error}. Restore it from version control, or delete it and "
            "install the packs again."
        ) from error


def dump_lock(lock: Lock) -> bytes:
    import tomli_w

    document = {
        "format": FORMAT,
        "created": {"folder": lock.made_base, "settings": lock.created},
        "packs": {name: _pack_table(lock.packs[name]) for name in sorted(lock.packs)},
    }
    return (_HEADING + tomli_w.dumps(document, indent=2)).encode()


def _field(table: object, key: str, kind: type[_T], default: _T | None = None) -> _T:
    value = table.get(key, default) if isinstance(table, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"{key!r} is missing or of the wrong type")
    return value


def _pack(name: str, table: dict[str, Any]) -> LockedPack:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(f"{name!r} is not a pack name")
    source = _field(table, "index", dict, {})
    return LockedPack(
        request=_field(table, "request", str),
        version=_field(table, "version", str),
        digest=_field(table, "digest", str),
        signer=_field(table, "signer", str),
        source={key: _field(source, key, str) for key in source},
        entries=_entries(table, "entries"),
        borrowed=_entries(table, "borrowed"),
        retired=_entries(table, "retired"),
        receipt=_field(table, "receipt", dict, {}) or None,
    )


def _entries(table: dict[str, Any], key: str) -> list[Entry]:
    return [
        Entry(
            _field(row, "event", str),
            _field(row, "matcher", str) if "matcher" in row else None,
            _field(row, "handler", dict),
        )
        for row in _field(table, key, list, [])
    ]


def _pack_table(pack: LockedPack) -> dict[str, Any]:
    table = {
        "request": pack.request,
        "version": pack.version,
        "digest": pack.digest,
        "signer": pack.signer,
        "index": pack.source,
        "entries": _rows(pack.entries),
        "borrowed": _rows(pack.borrowed),
        "retired": _rows(pack.retired),
        "receipt": pack.receipt or {},
    }
    return {key: value for key, value in table.items() if value not in ([], {})}


def _rows(entries: list[Entry]) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in entry._asdict().items() if value is not None}
        for entry in entries
    ]
