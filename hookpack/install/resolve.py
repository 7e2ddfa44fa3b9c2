"""From what the user asked for to verified bundles. Nothing here writes or runs anything."""

import glob
import os
import re
from pathlib import Path
from typing import NamedTuple

from hookpack.bundle.bundle import Bundle, open_bundle
from hookpack.bundle.limits import MAX_ARCHIVE_BYTES
from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_bundle, builtin_metadata, builtin_names
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin
from hookpack.project.verification import DamagedCopy, from_newer_release, installed_bundle
from hookpack.runtime.paths import VCS_MARKERS, ancestors, find_upward


class Candidate(NamedTuple):
    """A bundle whose files and signature agree. Its signer may still be unknown."""

    request: str
    bundle: Bundle
    source: dict[str, str]
    why: str = ""  # Why it is offered, when the user did not name it.

    @property
    def name(self) -> str:
        return self.bundle.metadata.name


def resolve(requests: list[str]) -> list[Candidate]:
    """A candidate for each `PACK[SPEC]` or ZIP."""
    chosen: dict[str, Candidate] = {}
    for request in requests:
        candidate = _from_zip(Path(request)) if is_file_request(request) else _from_index(request)
        if chosen.setdefault(candidate.name, candidate).bundle.digest != candidate.bundle.digest:
            raise HookpackError(f"Two different bundles are named {candidate.name}. Choose one.")
    return list(chosen.values())


def is_file_request(request: str) -> bool:
    return request.lower().endswith(".zip")


def restore(scope: Scope, lock: Lock) -> list[Candidate]:
    """A candidate for each pack that the lock names: the installed copy, if that is sound."""
    return [_restored(scope, name, locked) for name, locked in lock.packs.items()]


def suggest(project: Path) -> list[Candidate]:
    """The built-in packs that suit the project, judged by file names alone."""
    candidates = []
    for name in builtin_names():
        for suit in builtin_metadata(name).suits:
            found = _first_match(project, suit.any)
            if (found or not suit.any) and not _first_match(project, suit.none):
                why = f"{suit.why.rstrip('.')} (found {found})" if found else suit.why
                candidates.append(_from_index(name)._replace(why=why))
                break
    return candidates


def refuse_newer(name: str, locked: LockedPack) -> None:
    if from_newer_release(locked):
        raise HookpackError(
            f"The installed {name} {locked.version} comes from a newer release: upgrade hookpack."
        )


def _first_match(project: Path, patterns: list[str]) -> str | None:
    for pattern in patterns:
        below = pattern.removeprefix(".../")
        folders = [project] if below == pattern else _up_to_checkout(project)
        if below == "$P4CONFIG":
            below = glob.escape(os.environ.get("P4CONFIG", ""))
        for folder in folders:
            for name in glob.iglob(below, root_dir=folder):
                return name
    return None


def _up_to_checkout(project: Path) -> list[Path]:
    marker = find_upward(str(project), VCS_MARKERS)
    return [Path(each) for each in ancestors(str(project), marker and os.path.dirname(marker))]


def _restored(scope: Scope, name: str, locked: LockedPack) -> Candidate:
    refuse_newer(name, locked)
    ships_with_us = locked.source == BUILTIN_SOURCE and name in builtin_names()
    try:
        bundle = installed_bundle(scope, name, locked)
    except DamagedCopy as error:
        if not ships_with_us:
            raise DamagedCopy(
                f"{error} It came from {locked.request}: pass that file to "
                f"`{scope.command('install')}`, or restore the folder from version control."
            ) from error
    else:
        if not ships_with_us or is_builtin(bundle):
            return Candidate(locked.request, bundle, locked.source)
    candidate = _from_index(name)
    if candidate.bundle.metadata.version == locked.version:
        return candidate._replace(request=locked.request)
    return candidate


def _from_zip(path: Path) -> Candidate:
    from hookpack.bundle.archive import read_zip

    try:
        with path.open("rb") as file:
            bundle = open_bundle(read_zip(file.read(MAX_ARCHIVE_BYTES + 1)))
    except HookpackError as error:
        raise HookpackError(f"{path}: {error}") from error
    # Only the file's name is recorded: the lock is shared, and holds no machine's paths.
    return Candidate(path.name, bundle, BUILTIN_SOURCE if is_builtin(bundle) else {})


def _from_index(request: str) -> Candidate:
    match = re.fullmatch(rf"({NAME_PATTERN})\s*([<>=!~].*)?", request)
    if not match or match[1] not in builtin_names():
        raise HookpackError(_no_such_pack(match[1] if match else request))
    name, specifier = match.groups()
    bundle = builtin_bundle(name)
    if specifier and not _satisfies(bundle.metadata.version, specifier):
        raise HookpackError(
            f"No version of {name} matches {specifier}: "
            f"this hookpack carries {bundle.metadata.version}."
        )
    return Candidate(request, bundle, BUILTIN_SOURCE)


def _satisfies(version: str, specifier: str) -> bool:
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        return SpecifierSet(specifier).contains(version, prereleases=True)
    except InvalidSpecifier as error:
        raise HookpackError(
            f"{specifier!r} is not a version specifier, such as ==1.2.0 or >=1.2,<2."
        ) from error


def _no_such_pack(name: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(name.lower(), builtin_names(), n=1):
        return f"There is no pack named {name!r}. Did you mean {close[0]}?"
    return (
        f"There is no pack named {name!r}. Name a bundle's .zip file or a built-in pack: "
        f"{', '.join(builtin_names())}."
    )
