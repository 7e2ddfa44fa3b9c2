"""From what the user asked for to verified bundles. Nothing here writes or runs anything."""

import contextlib
import glob
import os
from pathlib import Path

from hookpack.bundle.archive import read_zip
from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_metadata, builtin_names, is_later_release
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.lookup import Request, from_builtin, look_up, no_such_pack, parse_request
from hookpack.project.copies import DamagedCopy, installed_bundle
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin, is_trusted, withdrawal
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import VCS_MARKERS, ancestors, checkout_top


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


def is_file_request(request: str) -> bool:
    return request.lower().endswith(".zip")


def restore(catalog: Catalog, scope: Scope, lock: Lock) -> list[Candidate]:
    """A candidate for each pack that the lock names: the installed copy, if that is sound."""
    return [
        (_from_its_index if locked.is_indexed else _restored)(catalog, scope, name, locked)
        for name, locked in lock.packs.items()
    ]


def suggest(catalog: Catalog, project: Path) -> list[Candidate]:
    """The built-in packs that suit the project, judged by its files."""
    candidates = []
    for name in builtin_names():
        for suit in builtin_metadata(name).suits:
            found = _first_match(project, suit.any)
            if (found or not suit.any) and not _first_match(project, suit.none):
                is_evidence = found and "*" not in suit.any
                why = f"{suit.why.rstrip('.')} (found {found})" if is_evidence else suit.why
                offered = from_builtin(catalog, Request(None, name))
                candidates.append(
                    offered._replace(why=why, evidence=str(found) if is_evidence else "")
                )
                break
    return candidates


def refuse_newer(name: str, version: str) -> None:
    """For what came with a release of hookpack."""
    if is_later_release(version):
        raise HookpackError(
            f"The installed {name} {version} comes from a newer release: upgrade hookpack."
        )


def _first_match(project: Path, patterns: list[str]) -> str | None:
    for entry in patterns:
        pattern, _, text = entry.partition("#")
        below = pattern.removeprefix(".../")
        folders = [project] if below == pattern else _up_to_checkout(project)
        if below == "$P4CONFIG":
            below = glob.escape(os.environ.get("P4CONFIG", ""))
        for folder in folders:
            for name in glob.iglob(below, root_dir=folder):
                if not text or text.encode() in read_start(str(folder / name), 1 << 20):
                    return name
    return None


def _up_to_checkout(project: Path) -> list[Path]:
    top = checkout_top(str(project), VCS_MARKERS)
    return [Path(each) for each in ancestors(str(project), top)]


def _resolved(catalog: Catalog, text: str, installed: dict[str, LockedPack]) -> Candidate:
    if is_file_request(text):
        return catalog.once(("zip", text), lambda: _from_zip(Path(text)))
    request = parse_request(text)
    if request is None:
        raise no_such_pack(text)
    locked = installed.get(request.name)
    candidate = look_up(catalog, request, locked)
    root = candidate.source.get("fingerprint")
    if locked and root and root == locked.source.get("fingerprint") and not request.specifier:
        from hookpack.index.versions import is_newer

        if is_newer(locked.version, version := candidate.bundle.metadata.version):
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


def _restored(catalog: Catalog, scope: Scope, name: str, locked: LockedPack) -> Candidate:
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
    candidate = from_builtin(catalog, Request(None, name))
    if candidate.bundle.metadata.version == locked.version:
        return candidate._replace(request=locked.request)
    return candidate


def _from_zip(path: Path) -> Candidate:
    try:
        with path.open("rb") as file:
            bundle = open_bundle(read_zip(file.read(MAX_ARCHIVE_BYTES + 1)))
    except FileNotFoundError as error:
        raise HookpackError(
            f"{path}: {error.strerror}. Check the path; `hookpack build` makes a bundle."
        ) from error
    except HookpackError as error:
        raise HookpackError(f"{path}: {error}") from error
    if revoked := withdrawal(bundle, None):
        raise revoked
    # Only the file's name is recorded: the lock is shared, and holds no machine's paths.
    return Candidate(path.name, bundle, BUILTIN_SOURCE if is_builtin(bundle) else {})
