"""Whether a scope's files, signatures, lock and settings agree. Nothing here runs a pack."""

from collections.abc import Collection

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.metadata import Metadata
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.index.builtin import is_later_release
from hookpack.project.agent_switches import agent_switch_faults
from hookpack.project.agents import agent_problems
from hookpack.project.copies import (
    DamagedCopy,
    installed_bundle,
    installed_runtime,
    required_bundle,
    unlocked_archives,
)
from hookpack.project.entries import pack_named
from hookpack.project.entry_check import check_entries
from hookpack.project.format1.entries import possible_entries
from hookpack.project.launcher_check import has_launcher, is_our_runtime, is_read_alike
from hookpack.project.lock import BUILTIN_SOURCE, Lock, LockedPack, lock_bytes, read_lock
from hookpack.project.managed import is_unpacked, pin_problems, unpacked_folder
from hookpack.project.options import near_misses, option_faults, read_options
from hookpack.project.scopes import Scope
from hookpack.project.signers import check_policy, how_to_add, is_builtin, is_trusted, withdrawal
from hookpack.project.small_files import read_if_present
from hookpack.project.status import PackStatus, ScopeStatus
from hookpack.runtime._options import Layer
from hookpack.settings.document import parse_settings, settings_warnings
from hookpack.settings.entries import Entry, entries_of

_NO_LOCK = Lock({}, {}, made_base=False)


def trusted_bundle(scope: Scope, name: str, locked: LockedPack) -> Bundle:
    """The installed copy, if it is safe to run."""
    bundle = required_bundle(scope, name, locked)
    if problems := _start_problems(scope, read_lock(scope) or _NO_LOCK):
        raise HookpackError(problems[0].message)
    if revoked := withdrawal(bundle, locked.receipt):
        raise revoked
    if not (scope.is_managed or is_trusted(bundle, receipt=locked.receipt)):
        raise HookpackError(_unknown_signer(scope, name, locked))
    return bundle


def check_scope(scope: Scope, fingerprints: Collection[str] = ()) -> ScopeStatus:
    status = ScopeStatus(scope, [], [], [])
    try:
        lock = read_lock(scope) or _NO_LOCK
    except HookpackError as error:
        status.problems.append(Diagnostic("lock", str(error)))
        return status
    packs = lock.packs
    present: list[Entry] | None = None
    try:
        present = _present_entries(scope, status.warnings if packs else [])
    except HookpackError as error:
        if packs:
            status.problems.append(Diagnostic("settings", str(error)))
    options: list[Layer] = []
    try:
        options = read_options(scope)
    except HookpackError as error:
        status.problems.append(Diagnostic("options", str(error)))

    status.warnings.extend(text for layer in options for text in near_misses(layer, packs))
    start = _start_problems(scope, lock)
    metadata: dict[str, Metadata] = {}
    for name, locked in packs.items():
        problems = list(start)
        try:
            bundle = installed_bundle(scope, name, locked)
            metadata[name] = bundle.metadata
            problems += _bundle_problems(scope, bundle, locked, fingerprints)
            faults = option_faults(bundle.metadata, options)
            problems += [fault for fault in faults if fault.is_error]
            status.warnings.extend(fault.message for fault in faults if not fault.is_error)
        except HookpackError as error:
            fix = scope.repair_advice if isinstance(error, DamagedCopy) else ""
            problems.append(Diagnostic("files", str(error), fix))
        status.packs.append(PackStatus(name, locked, problems))
    if present is not None:
        check_entries(status, metadata, present)
        status.problems.extend(pin_problems(scope) if scope.is_managed and packs else [])
    status.problems.extend(agent_problems(scope, lock, metadata))
    status.problems.extend(agent_switch_faults(scope.project, [each.name for each in lock.agents]))
    named = {name for name in map(pack_named, present or []) if name}
    for name in sorted((named | unlocked_archives(scope, lock)) - packs.keys()):
        problem = f"{name} has files or settings entries but is not in the lock."
        fix = f"Run `{scope.command(f'install {name}')}` or `{scope.command(f'uninstall {name}')}`."
        status.problems.append(Diagnostic("lock", problem, fix))
    return status


def revocation_problem(scope: Scope, locked: LockedPack, revoked: HookpackError) -> Diagnostic:
    advice = f"Run `{scope.command('upgrade')}`, or uninstall it."
    if locked.loose:
        advice += " Until then it still runs, as hookpack 0.1.0 installed it."
    elif kinds := sorted({entry.handler["type"] for entry in locked.entries} - {"command"}):
        advice += f" Until then the client still runs its {' and '.join(kinds)} hooks."
    return Diagnostic("revoked", f"{str(revoked).rstrip('.')}.", advice)


def _present_entries(scope: Scope, warnings: list[str]) -> list[Entry]:
    data = read_if_present(scope.settings_file)
    if data is None:
        return []
    name = scope.label(scope.settings_file)
    warnings += settings_warnings(data, name)
    return entries_of(parse_settings(data, name))


def _bundle_problems(
    scope: Scope, bundle: Bundle, locked: LockedPack, fingerprints: Collection[str]
) -> list[Diagnostic]:
    problems = []
    if revoked := withdrawal(bundle, locked.receipt):
        problems.append(revocation_problem(scope, locked, revoked))
    try:
        check_policy(bundle, locked.receipt)
    except HookpackError as error:
        problems.append(Diagnostic("policy", str(error)))
    # Only the administrator can have put a pack in the managed folder.
    is_vouched = scope.is_managed and not fingerprints
    if not (is_vouched or is_trusted(bundle, fingerprints, locked.receipt)):
        problems.append(Diagnostic("signer", _unknown_signer(scope, bundle.metadata.name, locked)))
    if not _is_true_record(scope, bundle, locked):
        message = "The lock does not say what this pack is and does."
        problems.append(Diagnostic("lock", message, scope.repair_advice))
    if scope.is_managed and not (locked.shared or is_unpacked(scope, bundle)):
        message = f"{unpacked_folder(scope, bundle)} is not as it was signed."
        problems.append(Diagnostic("files", message, scope.repair_advice))
    return problems


def _is_true_record(scope: Scope, bundle: Bundle, locked: LockedPack) -> bool:
    """The lock is not signed, and it is what a reviewer reads."""
    metadata = bundle.metadata
    if locked.loose:
        return locked.entries in possible_entries(metadata, scope)
    if locked.shared and not (is_builtin(bundle) or is_later_release(locked.version)):
        return False
    signed = LockedPack.of(bundle, locked.request, locked.source)
    return locked._replace(borrowed=[], retired=[], receipt=None, retired_folder=False) == signed


def _start_problems(scope: Scope, lock: Lock) -> list[Diagnostic]:
    """What is wrong with the parts that every pack of the scope starts through."""
    if all(pack.loose for pack in lock.packs.values()):
        return []
    try:
        runtime = installed_runtime(scope, lock)
    except DamagedCopy as error:
        return [Diagnostic("files", str(error), scope.repair_advice)]
    if not is_our_runtime(runtime):
        if is_later_release(version := runtime.metadata.version):
            problem = f"The runtime {version} comes from a newer release: upgrade hookpack."
            return [Diagnostic("signer", problem)]
        problem = f"{scope.label(scope.runtime_file)} is not the runtime of this hookpack."
    elif not has_launcher(scope, runtime):
        problem = f"{scope.label(scope.launcher_file)} is missing or changed."
    elif not is_read_alike(lock_bytes(scope) or b"", lock):
        problem = f"{scope.label(scope.lock_file)} is not laid out as the launcher reads it."
    else:
        return []
    return [Diagnostic("files", problem, scope.repair_advice)]


def _unknown_signer(scope: Scope, name: str, locked: LockedPack) -> str:
    if locked.source == BUILTIN_SOURCE and is_later_release(locked.version):
        return f"{name} {locked.version} comes from a newer release: upgrade hookpack."
    if locked.is_indexed:
        return (
            f"{how_to_add(name, locked.source)} If you have added it, the lock's receipt is not "
            f"valid: run `{scope.command('install')}`."
        )
    return (
        f"{name} is signed by an unknown key, {locked.signer}. If its author confirms that, "
        f"pass it as `--fingerprint`, or run `{scope.command('install')}` to accept it."
    )
