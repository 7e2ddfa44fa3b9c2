"""Choosing what an upgrade brings: the best that the recorded request allows, and never less."""

from typing import TYPE_CHECKING, NamedTuple

from hookpack import __version__
from hookpack.bundle.metadata import RUNTIME_NAME
from hookpack.errors import HookpackError
from hookpack.index.builtin import builtin_signer
from hookpack.index.errors import Revoked, UnknownVersion
from hookpack.index.request import Request, recorded_specifier
from hookpack.index.versions import best_version, is_newer
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.lookup import builtin_version, index_for, look_up
from hookpack.install.plan import Plan, plan_install
from hookpack.install.resolve import refuse_newer
from hookpack.project.installed import installed_packs
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack, LockedRuntime, read_lock
from hookpack.project.scopes import Scope, all_scopes

if TYPE_CHECKING:
    from hookpack.index.fetch import OpenIndex


class Step(NamedTuple):
    candidate: Candidate | None
    note: str = ""
    withdrawal: str = ""  # Why the installed version is revoked.


class Upgrade(NamedTuple):
    plan: Plan | None  # None if all is up to date.
    notes: list[str]
    withdrawals: list[str]
    stranded: list[str]  # The packs that stay at a revoked version.


def plan_upgrade(catalog: Catalog, scope: Scope, requests: list[Request]) -> Upgrade:
    """With no request, for every pack of the scope."""
    lock = read_lock(scope)
    packs = lock.packs if lock else {}
    for request in requests:
        if request.name not in packs:
            raise HookpackError(f"{request.name} is not installed {_where(scope)}")
    if not (lock and packs):
        return Upgrade(None, [f"No packs are installed {_where(scope)}"], [], [])
    requests = requests or [Request(None, name) for name in packs]
    steps = {each.name: next_step(catalog, scope, each, packs[each.name]) for each in requests}
    candidates = {step.candidate.name: step.candidate for step in steps.values() if step.candidate}
    is_due = candidates or runtime_is_behind(lock)
    return Upgrade(
        plan_install(scope, list(candidates.values()), []) if is_due else None,
        [step.note for step in steps.values() if not step.candidate],
        [step.withdrawal for step in steps.values() if step.withdrawal],
        [name for name, step in steps.items() if step.withdrawal and not step.candidate],
    )


def _where(scope: Scope) -> str:
    others = {each.scope.name for each in installed_packs(all_scopes(scope.project))} - {scope.name}
    flags = " or ".join(f"`--scope {name}`" for name in sorted(others))
    advice = f" Other packs need {flags}." if others else ""
    return f"at {scope.name} scope.{advice}"


def next_step(catalog: Catalog, scope: Scope, asked: Request, locked: LockedPack) -> Step:
    name, title = asked.name, f"{asked.name} {locked.version}"
    if not (locked.is_indexed or locked.source == BUILTIN_SOURCE):
        install = scope.command("install ZIP")
        return Step(None, f"{title} came from a file. For a newer one, run `{install}`.")
    if locked.source == BUILTIN_SOURCE:
        refuse_newer(name, locked.version)
    request = asked._replace(specifier=asked.specifier or recorded_specifier(locked.request))
    index = index_for(catalog, request, locked)
    if (index.origin if index else {}).get("fingerprint") != locked.source.get("fingerprint"):
        raise HookpackError(
            f"{name} came from another index, {locked.source.get('name')}, and stays with it. "
            f"To move it, run `{scope.command(f'install {asked.source}/{name}')}`."
        )
    revoked = index and index.verified.pin.withdrawal(
        name, locked.version, locked.digest, locked.keys
    )
    try:
        best = index.choose(name, request.specifier).version if index else builtin_version(request)
    except (Revoked, UnknownVersion):
        if asked.specifier:
            raise
        best = locked.version
    # Only a specifier on this command line that rules out the present version asks for less.
    ruled_out = asked.specifier and not best_version([locked.version], asked.specifier)
    edited = not index and best == locked.version and _is_other_build(name, locked)
    if is_newer(best, locked.version) or ruled_out or edited:
        return Step(look_up(catalog, request, locked), withdrawal=str(revoked or ""))
    note = _why_kept(scope, request, locked, _newest(index, name), bool(revoked))
    return Step(None, note, str(revoked or ""))


def _why_kept(
    scope: Scope, request: Request, locked: LockedPack, newest: str | None, is_revoked: bool
) -> str:
    name, title = request.name, f"{request.name} {locked.version}"
    if newest and is_newer(newest, locked.version):
        install = scope.command(f"install '{name}>={newest}'")
        return f"{title} is kept by {request.recorded}. For {newest}, run `{install}`."
    if not is_revoked:
        return f"{title} is up to date."
    if newest:
        install = scope.command(f"install '{name}=={newest}'")
        return f"{title} is kept. For {newest}, run `{install}`."
    return f"No other version of {name} is left. Run `{scope.command(f'uninstall {name}')}`."


def runtime_is_behind(lock: Lock) -> bool:
    """Also true of what 0.1.0 installed, until it is wholly converted."""
    if lock.has_folders or not lock.runtime or lock.runtime.version != __version__:
        return True
    return _is_other_build(RUNTIME_NAME, lock.runtime)


def _is_other_build(name: str, locked: LockedPack | LockedRuntime) -> bool:
    """A development version changes its packs and keeps its number."""
    return locked.version == __version__ and not builtin_signer(name, __version__, locked.digest)


def _newest(index: "OpenIndex | None", name: str) -> str | None:
    try:
        return index.choose(name).version if index else builtin_version(Request(None, name))
    except (Revoked, UnknownVersion):
        return None
