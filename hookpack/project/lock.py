"""lock.toml: what a scope has installed, and what it takes to undo that.

The launcher reads it too, by lines: the headers, and under them `digest` and `shared`.
"""

import re
import tomllib
from typing import Any, NamedTuple

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.fields import Fields
from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.errors import HookpackError
from hookpack.index.builtin import BUILTIN_INDEX
from hookpack.project.format1 import LOOSE_FORMAT
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present
from hookpack.settings.entries import Entry

FORMAT = 2
BUILTIN_SOURCE = {"name": BUILTIN_INDEX}
_HEADING = "# Written by hookpack. Change it with `hookpack install` and `hookpack uninstall`.\n"


class LockError(HookpackError):
    """The lock cannot be read."""


class _BadField(HookpackError):
    """A value in it is missing, or of the wrong type."""


class LockedPack(NamedTuple):
    request: str
    version: str
    digest: str
    signer: str
    source: dict[str, str]  # The index it came from; empty for a ZIP.
    capabilities: list[str]
    events: list[str]
    entries: list[Entry]  # Those that do not call the launcher, so that only this names them ours.
    borrowed: list[Entry]  # Those entries that the user had already, which uninstall leaves.
    retired: list[Entry]  # An earlier version's entries, until they have left the settings.
    receipt: dict[str, Any] | None = None  # Signed proof that the index vouched for it.
    loose: bool = False  # It is a folder, as format 1 had it, and not a ZIP.
    retired_folder: bool = False  # It was one, which is not deleted yet.

    @classmethod
    def of(cls, bundle: Bundle, request: str, source: dict[str, str]) -> "LockedPack":
        metadata = bundle.metadata
        return cls(
            request=request,
            version=metadata.version,
            digest=bundle.digest,
            signer=bundle.signer,
            source=source,
            capabilities=metadata.capabilities,
            events=_events(metadata.entries),
            entries=[entry for entry in metadata.entries if entry.handler["type"] != "command"],
            borrowed=[],
            retired=[],
        )

    @property
    def shared(self) -> bool:
        """Whether it runs in one process with the other built-in packs."""
        return self.source == BUILTIN_SOURCE and not self.loose

    @property
    def is_indexed(self) -> bool:
        """Whether it came from a team's index."""
        return "fingerprint" in self.source

    @property
    def keys(self) -> tuple[str, str]:
        """Those that signed and published it."""
        return self.signer, str((self.receipt or {}).get("publisher"))


class LockedRuntime(NamedTuple):
    version: str
    digest: str
    signer: str

    @classmethod
    def of(cls, bundle: Bundle) -> "LockedRuntime":
        return cls(bundle.metadata.version, bundle.digest, bundle.signer)


class LockedAgent(NamedTuple):
    """Another agent, whose settings file also starts the packs."""

    name: str
    created: dict[str, Any]  # What we added to that file besides entries.
    made_folder: bool


class Lock(NamedTuple):
    packs: dict[str, LockedPack]
    created: dict[str, Any]  # What we added to the settings file besides entries.
    made_base: bool  # Whether we made the client's folder.
    runtime: LockedRuntime | None = None
    agents: tuple[LockedAgent, ...] = ()

    @property
    def has_folders(self) -> bool:
        return any(pack.loose or pack.retired_folder for pack in self.packs.values())


def read_lock(scope: Scope) -> Lock | None:
    data = lock_bytes(scope)
    return None if data is None else parse_lock(data, scope.label(scope.lock_file))


def lock_bytes(scope: Scope) -> bytes | None:
    if scope.kind.in_project and scope.lock_file.is_symlink():
        name = scope.label(scope.lock_file)
        raise LockError(f"{name} is a symbolic link. Replace it with a real file.")
    return read_if_present(scope.lock_file)


def parse_lock(data: bytes, name: str) -> Lock:
    if conflict := re.search(rb"^<<<<<<< |^>>>> ORIGINAL ", data, re.MULTILINE):
        line = data.count(b"\n", 0, conflict.start()) + 1
        raise LockError(
            f"{name} has a merge conflict at line {line}. Run `hookpack install` to settle it."
        )
    try:
        document = Fields(tomllib.loads(data.decode("utf-8-sig")), "the lock", _BadField)
        number = document.required("format", int)
        if number > FORMAT:
            raise LockError(f"{name} was written by a newer release: upgrade hookpack.")
        packs, created, runtime, agents = map(
            document.child, ("packs", "created", "runtime", "agents")
        )
        return Lock(
            {key: _pack(key, packs.child(key), number == LOOSE_FORMAT) for key in packs.table},
            created.child("settings").table,
            created.flag("folder"),
            _runtime(runtime) if runtime.table else None,
            tuple(_agent(key, agents.child(key)) for key in sorted(agents.table)),
        )
    except (_BadField, ValueError, RecursionError) as error:
        raise LockError(
            f"{name} is damaged: {error}. After a merge, run `hookpack install`. Otherwise restore "
            "it from version control, or delete it and install the packs again."
        ) from error


def dump_lock(lock: Lock) -> bytes:
    import tomli_w

    document = {
        "format": LOOSE_FORMAT if any(pack.loose for pack in lock.packs.values()) else FORMAT,
        "created": _filled({"folder": lock.made_base, "settings": lock.created}),
        "agents": {
            each.name: _filled({"folder": each.made_folder, **each.created}) for each in lock.agents
        },
        "runtime": lock.runtime and lock.runtime._asdict(),
        "packs": {name: _pack_table(name, lock.packs[name]) for name in sorted(lock.packs)},
    }
    return (_HEADING + tomli_w.dumps(_filled(document), indent=2)).encode()


def _runtime(table: Fields) -> LockedRuntime:
    return LockedRuntime(*(table.required(key, str) for key in LockedRuntime._fields))


def _agent(name: str, table: Fields) -> LockedAgent:
    created = {key: value for key, value in table.table.items() if key != "folder"}
    return LockedAgent(name, created, table.flag("folder"))


def _pack(name: str, table: Fields, loose: bool) -> LockedPack:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(f"{name!r} is not a pack name")
    index, entries = table.child("index"), _entries(table, "entries")
    source = {key: index.required(key, str) for key in index.table}
    return LockedPack(
        request=table.optional("request", str) or name,
        version=table.required("version", str),
        digest=table.required("digest", str),
        signer=table.required("signer", str),
        source=BUILTIN_SOURCE if table.flag("shared") else source,
        capabilities=table.strings("capabilities") if loose else _names(table, "capabilities"),
        events=_events(entries) if loose else _names(table, "events"),
        entries=entries,
        borrowed=_entries(table, "borrowed"),
        retired=_entries(table, "retired"),
        receipt=table.optional("receipt", dict) or None,
        loose=loose,
        retired_folder=table.flag("retired_folder"),
    )


def _events(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.event for entry in entries))


def _names(table: Fields, key: str) -> list[str]:
    """One string, since no layout of a long array passes every project's TOML formatter."""
    return (table.optional(key, str) or "").split()


def _entries(table: Fields, key: str) -> list[Entry]:
    return [
        Entry(
            row.required("event", str), row.optional("matcher", str), row.required("handler", dict)
        )
        for row in table.children(key)
    ]


def _pack_table(name: str, pack: LockedPack) -> dict[str, Any]:
    table = {
        "request": pack.request if pack.loose or pack.request != name else None,
        "version": pack.version,
        "digest": pack.digest,
        "signer": pack.signer,
        "shared": pack.shared,
        "retired_folder": pack.retired_folder,
        "capabilities": pack.capabilities if pack.loose else " ".join(pack.capabilities),
        "events": None if pack.loose else " ".join(pack.events),
        "index": None if pack.shared else pack.source,
        "entries": _rows(pack.entries),
        "borrowed": _rows(pack.borrowed),
        "retired": _rows(pack.retired),
        "receipt": pack.receipt,
    }
    return _filled(table)


def _filled(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value}


def _rows(entries: list[Entry]) -> list[dict[str, Any]]:
    return [
        {key: value for key, value in entry._asdict().items() if value is not None}
        for entry in entries
    ]
