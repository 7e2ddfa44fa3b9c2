"""From what the user asked for to verified bundles. Nothing here writes or runs anything."""

import contextlib
from pathlib import Path

from hookpack.bundle.archive import open_zip_file
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_names, is_later_release
from hookpack.index.request import Request, is_file_request, parse_request
from hookpack.index.versions import is_newer
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.lookup import from_builtin, look_up, no_such_pack
from hookpack.project.copies import DamagedCopy, installed_bundle
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin, is_trusted, withdrawal


class Downgrade(HookpackError):
    """The best version on offer is older than the installed one, and nobody asked for that."""


def resolve(catalog: Catalog, requests: list[str], lock: Lock | None = None) -> list[Candidate]:
    """A candidate for each `[INDEX/]PACK[SPEC]` or ZIP."""
    chosen: dict[str, Candidate] = {}
    for request in requests:
        candidate = _resolved(catalog, request, lock.packs if lock else {})
        if chosen.setdefault(candidate.name, candidate).bundle.digest != candidate.bundle.digest:
            raise HookpackError(f"Two different bundles are named {candidate.name}. Choose one.")
    return list(chosen.values())


def restore(catalog: Catalog, scope: Scope, lock: Lock) -> list[Candidate]:
    """A candidate for each pack that the lock names: the installed copy, if that is sound."""
    return [
        _from_its_index(catalog, scope, name, locked)
        if locked.is_indexed
        else _restored(scope, name, locked)
        for name, locked in lock.packs.items()
    ]


def refuse_newer(name: str, version: str) -> None:
    """For what came with a release of hookpack."""
    if is_later_release(version):
        raise HookpackError(
            f"The installed {name} {version} comes from a newer release: upgrade hookpack."
        )


def _resolved(catalog: Catalog, text: str, installed: dict[str, LockedPack]) -> Candidate:
    if is_file_request(text):
        return catalog.once(("zip", text), lambda: _from_zip(Path(text)))
    request = parse_request(text)
    if request is None:
        raise no_such_pack(text)
    locked = installed.get(request.name)
    candidate = look_up(catalog, request, locked)
    root = candidate.source.get("fingerprint")
    version = candidate.bundle.metadata.version
    is_same_index = locked and root and root == locked.source.get("fingerprint")
    if locked and is_same_index and not request.specifier and is_newer(locked.version, version):
        raise Downgrade(
            f"{request.name} {locked.version} is installed, and the best on offer is older. "
            f"To downgrade, ask for '{request.name}=={version}'."
        )
    return candidate


def _from_its_index(catalog: Catalog, scope: Scope, name: str, locked: LockedPack) -> Candidate:
    if catalog.source_of(locked.source) is None and "url" not in locked.source:
        # A fingerprint can vouch for a sound copy, though there is nowhere to fetch one from.
        with contextlib.suppress(DamagedCopy):
            bundle = installed_bundle(scope, name, locked)
            if is_trusted(bundle, catalog.fingerprints, locked.receipt):
                return Candidate(locked.request, bundle, locked.source, receipt=locked.receipt)
    found = look_up(catalog, Request(None, name, f"=={locked.version}"), locked)
    if (found.bundle.digest, found.bundle.signer) != (locked.digest, locked.signer):
        raise HookpackError(
            f"The lock's {name} {locked.version} is not the one that its index signed. Restore "
            f"the lock from version control, or run `{scope.command(f'install {name}')}`."
        )
    return found._replace(request=locked.request)


def _restored(scope: Scope, name: str, locked: LockedPack) -> Candidate:
    if locked.source == BUILTIN_SOURCE:
        refuse_newer(name, locked.version)
    ships_with_us = locked.source == BUILTIN_SOURCE and name in builtin_names()
    try:
        bundle = installed_bundle(scope, name, locked)
    except DamagedCopy as error:
        if not ships_with_us:
            raise DamagedCopy(
                f"{error} It came from {locked.request}: pass that file to "
                f"`{scope.command('install')}`, or restore it from version control."
            ) from error
    else:
        if revoked := withdrawal(bundle, None):
            raise revoked
        if is_builtin(bundle):
            return Candidate(locked.request, bundle, locked.source)
        if not ships_with_us:
            return Candidate(locked.request, bundle, {})
    candidate = from_builtin(Request(None, name))
    if candidate.bundle.metadata.version == locked.version:
        return candidate._replace(request=locked.request)
    return candidate


def _from_zip(path: Path) -> Candidate:
    bundle = open_zip_file(path)
    if revoked := withdrawal(bundle, None):
        raise revoked
    # Only the file's name is recorded: the lock is shared, and holds no machine's paths.
    return Candidate(path.name, bundle, BUILTIN_SOURCE if is_builtin(bundle) else {})
