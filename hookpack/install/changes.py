"""What an install means for each pack, and for the runtime that they share."""

from typing import NamedTuple

from hookpack import __version__
from hookpack.bundle.bundle import Bundle
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_bundle, builtin_names, runtime_bundle
from hookpack.index.request import recorded_specifier
from hookpack.index.versions import best_version
from hookpack.install.candidate import Candidate
from hookpack.install.resolve import refuse_newer
from hookpack.project.copies import DamagedCopy, installed_bundle, installed_runtime
from hookpack.project.entries import owned_entries
from hookpack.project.installable import check_installable
from hookpack.project.launcher_check import is_our_runtime
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack, LockedRuntime
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_trusted
from hookpack.settings.entries import Entry, is_listed


class PackPlan(NamedTuple):
    candidate: Candidate
    previous: LockedPack | None
    locked: LockedPack
    old_files: dict[str, bytes] | None  # The installed copy, if it is sound.
    damage: str  # Why it is not.
    in_order: bool = True  # Whether its entries, and the launcher that they call, are as needed.
    in_merge: bool = False  # If they are not, a merge is the cause.

    @property
    def copies_files(self) -> bool:
        was_folder = self.previous is not None and self.previous.loose
        return was_folder or self.old_files != self.candidate.bundle.files

    @property
    def action(self) -> str:
        """install, replace, convert, merge, repair or keep."""
        if self.previous is None:
            return "install"
        if (self.previous.digest, self.previous.signer) != (self.locked.digest, self.locked.signer):
            return "replace"
        if self.previous.loose and not self.damage:
            return "convert"
        if self.copies_files or not self.in_order or self.previous != self.locked:
            return "merge" if self.in_merge and not self.damage else "repair"
        return "keep"


class RuntimePlan(NamedTuple):
    bundle: Bundle
    previous: LockedRuntime | None
    old_files: dict[str, bytes] | None  # The installed copy, if it is sound.

    @property
    def locked(self) -> LockedRuntime:
        return LockedRuntime.of(self.bundle)

    @property
    def copies_files(self) -> bool:
        return self.old_files != self.bundle.files


def plan_runtime(scope: Scope, lock: Lock, candidates: list[Candidate]) -> RuntimePlan:
    """This hookpack's own, unless the command only restores what an earlier release locked."""
    try:
        old = installed_runtime(scope, lock)
    except DamagedCopy:
        old = None
    if old and _only_restores(lock, candidates) and is_our_runtime(old):
        return RuntimePlan(old, lock.runtime, old.files)
    if lock.runtime:
        refuse_newer("runtime", lock.runtime.version)
    return RuntimePlan(runtime_bundle(), lock.runtime, old.files if old else None)


def with_companions(
    scope: Scope, lock: Lock, candidates: list[Candidate], runtime: RuntimePlan
) -> list[Candidate]:
    """Add what must change too: built-in packs go with their runtime, and folders become ZIPs."""
    chosen = {candidate.name: candidate for candidate in candidates}
    renewed = runtime.previous != runtime.locked
    for name in {**chosen, **lock.packs}:
        asked, locked = chosen.get(name), lock.packs.get(name)
        if asked:
            source, outdated = asked.source, asked.bundle.metadata.version != runtime.locked.version
        else:
            source = lock.packs[name].source
            outdated = renewed or lock.packs[name].version != runtime.locked.version
        if source == BUILTIN_SOURCE and outdated and name in builtin_names():
            request = asked.request if asked else lock.packs[name].request
            chosen[name] = _brought_along(scope, lock, name, request)
        elif locked and not asked and (locked.loose or locked.retired_folder):
            chosen[name] = _as_installed(scope, name, locked)
    return list(chosen.values())


def plan_pack(scope: Scope, candidate: Candidate, lock: Lock, present: list[Entry]) -> PackPlan:
    name, bundle = candidate.name, candidate.bundle
    check_installable(bundle.metadata)
    previous = lock.packs.get(name)
    old_files, damage = None, ""
    request, source, receipt = candidate.request, candidate.source, candidate.receipt
    if previous:
        if source == previous.source == BUILTIN_SOURCE:
            refuse_newer(name, previous.version)
        if previous.digest == bundle.digest and request == name:
            request = previous.request
        if previous.is_indexed and previous.source["fingerprint"] == source.get("fingerprint"):
            # Teammates reach one index by different URLs, and meet it before and after a rotation.
            source = source | {key: url for key, url in previous.source.items() if key == "url"}
            if previous.digest == bundle.digest and is_trusted(bundle, receipt=previous.receipt):
                receipt = previous.receipt or receipt
        try:
            old_files = installed_bundle(scope, name, previous).files
        except DamagedCopy as error:
            damage = str(error)
    ours = [e for other, pack in lock.packs.items() for e in owned_entries(other, pack, present)]
    locked = LockedPack.of(bundle, request, source)
    borrowed = [
        entry
        for entry in locked.entries
        if is_listed(entry, present) and not is_listed(entry, ours)
    ]
    locked = locked._replace(borrowed=borrowed, receipt=receipt)
    return PackPlan(candidate, previous, locked, old_files, damage)


def _only_restores(lock: Lock, candidates: list[Candidate]) -> bool:
    """With no candidates, the runtime itself is what was asked for."""
    if lock.runtime is None or lock.has_folders or not candidates:
        return False
    versions = {pack.version for pack in lock.packs.values() if pack.shared}
    locked = {(name, pack.digest) for name, pack in lock.packs.items()}
    same = all((each.name, each.bundle.digest) in locked for each in candidates)
    return same and versions <= {lock.runtime.version}


def _brought_along(scope: Scope, lock: Lock, name: str, recorded: str) -> Candidate:
    specifier = recorded_specifier(recorded)
    if specifier and not best_version([__version__], specifier):
        names = " ".join(each for each, pack in lock.packs.items() if pack.source == BUILTIN_SOURCE)
        raise HookpackError(
            f"The lock holds {name} to {specifier}, and this change needs the built-in packs at "
            f"{__version__}. To lift that, run `{scope.command(f'install {names}')}`."
        )
    return Candidate(name + specifier, builtin_bundle(name), BUILTIN_SOURCE)


def _as_installed(scope: Scope, name: str, locked: LockedPack) -> Candidate:
    try:
        bundle = installed_bundle(scope, name, locked)
    except DamagedCopy as error:
        raise DamagedCopy(
            f"{error} It must be whole before it is converted to a ZIP. "
            f"Run `{scope.command('install')}` to repair it, or uninstall it."
        ) from error
    return Candidate(locked.request, bundle, locked.source, receipt=locked.receipt)
