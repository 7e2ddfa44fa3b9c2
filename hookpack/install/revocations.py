"""Asking each installed pack's index whether it still stands behind that version."""

from typing import TYPE_CHECKING

from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.index.errors import Revoked
from hookpack.install.catalog import Catalog
from hookpack.project.lock import BUILTIN_SOURCE
from hookpack.project.signers import pin_names
from hookpack.project.status import PackStatus, ScopeStatus
from hookpack.project.verification import revocation_problem

if TYPE_CHECKING:
    from hookpack.index.fetch import OpenIndex


def add_revocations(catalog: Catalog, statuses: list[ScopeStatus], *, strict: bool = False) -> None:
    """With `strict`, an index that cannot be asked is a problem; without, only a warning."""
    for status in statuses:
        for pack in status.packs:
            if pack.locked.source == BUILTIN_SOURCE:
                continue
            try:
                if not pack.locked.is_indexed:
                    _check_with_every_index(catalog, pack)
                elif index := _own_index(catalog, pack, strict):
                    _check_with(catalog, index, pack)
            except Revoked as error:
                if not any(problem.rule == "revoked" for problem in pack.problems):
                    pack.problems.append(revocation_problem(status.scope, pack.locked, error))
            except HookpackError as error:
                pack.problems.append(Diagnostic("index", str(error)))


def _check_with_every_index(catalog: Catalog, pack: PackStatus) -> None:
    locked = pack.locked
    if locked.receipt:  # Deleting a few lines of the lock must not hide a revocation.
        raise HookpackError(
            f"The lock has a receipt for {pack.name}, but names no index. "
            "Install it again from its index."
        )
    for index in filter(None, map(catalog.open_if_reachable, catalog.sources())):
        pin = index.verified.pin
        revoked = pin.withdrawal(pack.name, locked.version, locked.digest, locked.keys)
        if revoked and pin_names(pin, locked.digest, locked.signer):
            raise revoked


def _own_index(catalog: Catalog, pack: PackStatus, strict: bool) -> "OpenIndex | None":
    if strict:
        return catalog.of_lock(pack.name, pack.locked.source)
    source = catalog.source_of(pack.locked.source)
    return catalog.open_if_reachable(source) if source else None


def _check_with(catalog: Catalog, index: "OpenIndex", pack: PackStatus) -> None:
    name, version = pack.name, pack.locked.version
    key = (id(index), name, version)
    release = catalog.once(key, lambda: index.verified.release(name, version))
    if (release.digest, release.signer) != (pack.locked.digest, pack.locked.signer):
        raise HookpackError(
            f"This {name} {version} is not the one in its index. Install it again from there."
        )
    if not set(catalog.fingerprints).isdisjoint(index.verified.pin.roots):
        # A lock from before a rotation has no proof for the new root, but the index has.
        pack.problems[:] = [each for each in pack.problems if each.rule != "signer"]
