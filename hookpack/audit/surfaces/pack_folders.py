"""Packs that 0.1.0 installed, each as a folder that its entries call."""

from collections.abc import Collection

from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nodes import list_folder
from hookpack.audit.surfaces.pack_code import (
    list_revoked,
    list_verified,
    require_trusted,
    scan_unverified,
)
from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.metadata import LAUNCHER_COMMAND, Metadata
from hookpack.bundle.names import BYTECODE_FOLDER
from hookpack.diagnostics import Place
from hookpack.errors import HookpackError
from hookpack.index.errors import RevokedKey, RevokedVersion
from hookpack.project.format1.entries import folder_run_by, possible_entries
from hookpack.project.format1.folders import read_pack_folder
from hookpack.project.scopes import Scope
from hookpack.settings.entries import Entry, is_listed


def scan_folders(
    context: Context, scope: Scope, present: list[Entry], fingerprints: Collection[str]
) -> tuple[list[Metadata], list[Entry]]:
    """Returns the packs, and the entries that the verified ones account for."""
    scan = context.scan
    packs, vouched = [], []
    for name in sorted({name for name in map(folder_run_by, present) if name}):
        rel = scope.label(scope.folder / name)
        here = context.via(f"pack {name}", Place(rel, 1))
        files: dict[str, bytes] = {}
        try:
            if scan.tree.relative(rel) != rel or not scan.tree.is_dir(rel):
                raise HookpackError("its folder is missing or behind a link")
            files = read_pack_folder(scope.folder / name)
            bundle = open_bundle(files)
            require_trusted(scope, bundle, name, fingerprints)
        except (RevokedKey, RevokedVersion) as error:
            list_revoked(here, rel, bundle, error)
            vouched += _entries(bundle, scope)
            continue
        except HookpackError as error:
            here.report("unverified-pack", str(error))
            packs += scan_unverified(here, rel, files)
            continue
        entries = _entries(bundle, scope)
        if any(folder_run_by(entry) == name and not is_listed(entry, entries) for entry in present):
            here.report("unverified-pack", "an entry is not the one that the pack declares")
        list_verified(here, rel, bundle)
        _check_bytecode(here, rel, bundle)
        packs.append(bundle.metadata)
        vouched += entries
    return packs, vouched


def _entries(bundle: Bundle, scope: Scope) -> list[Entry]:
    return [entry for each in possible_entries(bundle.metadata, scope) for entry in each]


def _check_bytecode(context: Context, rel: str, bundle: Bundle) -> None:
    """The launcher never loads bytecode from a pack, but plain Python does."""
    if all(entry.handler.get("command") == LAUNCHER_COMMAND for entry in bundle.metadata.entries):
        return
    scan = context.scan
    for above in sorted({f"{rel}/{path}".rpartition("/")[0] for path in bundle.files}):
        for name in list_folder(scan, f"{above}/{BYTECODE_FOLDER}"):
            path = f"{above}/{BYTECODE_FOLDER}/{name}"
            # What Python writes by itself is tied to the source's time, which no clone keeps.
            level = "medium" if scan.tree.peek(path)[4:8] == bytes(4) else None
            scan.report("unsigned-bytecode", Place(path, 1), context.chain, name, level)
            scan.review(path, scan.tree.digest(path))
