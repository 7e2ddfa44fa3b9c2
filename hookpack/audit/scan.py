"""The ways to start an audit."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from hookpack.audit.model import Audit, merged, prefixed
from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.project import scan_project
from hookpack.audit.surfaces.repository import scan_repository
from hookpack.audit.tree import FolderTree, MemoryTree, Watcher
from hookpack.runtime.paths import checkout_top, home, relative

if TYPE_CHECKING:
    from hookpack.bundle.bundle import Bundle


def audit_folder(
    path: Path, fingerprints: Collection[str] = (), watch: Watcher | None = None
) -> Audit:
    """All that the client would load if started there. `fingerprints` are keys to trust."""
    scan = Scan(FolderTree(path, watch))
    scan_project(scan, fingerprints)
    return scan.result()


def audit_repository(path: Path, fingerprints: Collection[str] = ()) -> Audit:
    """Also what would run in a subfolder, as a plugin or in another agent. For a reviewer."""
    scan = Scan(FolderTree(path))
    if scan.tree.root == os.path.realpath(home()):
        from hookpack.audit.surfaces.home import scan_home

        scan.tree.is_home = True
        scan_home(scan, fingerprints)
        return scan.result()
    apart = scan_repository(scan, fingerprints)
    audit = scan.result()
    for folder in apart:
        audit = merged(audit, prefixed(audit_folder(path / folder, fingerprints), f"{folder}/"))
    return audit


def audit_repository_or_pack(path: Path, fingerprints: Collection[str] = ()) -> Audit:
    """A pack's source, which has no launcher yet, is judged as it would be built."""
    audit = audit_repository(path, fingerprints)
    if not any(os.path.isfile(path / name) for name in ("hooks/hooks.json", "rules.json")):
        return _with_rest_of_checkout(os.path.realpath(path), audit)
    if os.path.lexists(path / "run.sh"):
        return audit
    from hookpack.audit.pack_source import with_pack_as_built

    return with_pack_as_built(path, audit)


def _with_rest_of_checkout(folder: str, audit: Audit) -> Audit:
    """A session in a subfolder also loads some of the configuration above it."""
    top = checkout_top(folder)
    if top is None or top == folder or os.path.isdir(f"{folder}/.claude-plugin"):
        return audit
    from hookpack.audit.inherited import offered_from_above, with_inherited

    offered = offered_from_above(folder).items()
    in_checkout = {above: names for above, names in offered if relative(above, top) is not None}
    return with_inherited(folder, audit, in_checkout)


def audit_bundle(bundle: "Bundle", verified: bool = False) -> Audit:
    """The signature of a `verified` pack stands in for reading the code that it launches."""
    from hookpack.audit.surfaces.bundles import scan_bundle

    scan = Scan(MemoryTree(bundle.files))
    scan_bundle(scan, bundle, verified)
    return scan.result()
