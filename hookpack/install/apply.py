"""Carrying out an install: files, then the lock, then the settings that call them."""

import contextlib
import os

from hookpack.consent.upgrades import approve
from hookpack.install import folders
from hookpack.install.agents import write_agents
from hookpack.install.housekeeping import outlive_checkouts
from hookpack.install.keep_consent import keeping_consent
from hookpack.install.managed import prepare_folder, readable_by_all
from hookpack.install.plan import Plan, plan_install
from hookpack.install.writes import exclusively, perform, require_writable, resumable
from hookpack.project.format1 import folders as format1
from hookpack.project.lock import read_lock
from hookpack.project.options import given_options
from hookpack.project.signers import pin_signer
from hookpack.project.small_files import read_if_present


def apply_plan(plan: Plan) -> Plan:
    """Returns the plan as it was carried out."""
    with resumable(plan.scope.folder), exclusively():
        return _carry_out(_brought_up_to_date(plan))


def apply_plans(plans: list[Plan]) -> list[str]:
    """Carry out each plan, whatever becomes of the others. Returns why each failed, or ""."""
    from hookpack.install.parallel import attempt_each  # One project needs no threading.

    def apply(plan: Plan) -> None:
        with resumable(plan.scope.folder):
            _carry_out(_brought_up_to_date(plan))

    # Projects can share files, through links or at user scope. Those must take turns.
    places = [
        os.path.realpath(path)
        for scope in (plan.scope for plan in plans)
        for path in (scope.folder, scope.settings_file, scope.options_file)
    ]
    with exclusively():
        return attempt_each(apply, plans, together=len(set(places)) == len(places))


def _brought_up_to_date(plan: Plan) -> Plan:
    """While the user read the prompt, the client or another install may have written the files."""
    is_first = all(pack.action == "install" for pack in plan.packs)
    read = (plan.options, plan.lock, plan.settings, *plan.agent_files)
    if is_first and all(read_if_present(write.path) == write.before for write in read):
        return plan
    return plan_install(plan.scope, plan.candidates, plan.assignments, plan.agent_names)


def _carry_out(plan: Plan) -> Plan:
    new_signers = [each.bundle for each in plan.unknown_signers() if not each.receipt]
    require_writable(plan.writes)
    texts = [write for write in plan.writes if write not in plan.archives]
    keeping = keeping_consent(plan.scope, texts, [each.name for each in plan.candidates])
    with contextlib.nullcontext() if _wakes_commands(plan) else keeping:
        if plan.changes:
            with readable_by_all(plan.scope):
                _write_all(plan)
        # Here, as a known key changes what the audit makes of a pack.
        for bundle in new_signers:
            pin_signer(bundle)
    placed = [pack.candidate.bundle for pack in plan.packs if pack.action != "keep"]
    approve(bundle.digest for bundle in [*placed, plan.runtime.bundle] if placed)
    return plan


def _wakes_commands(plan: Plan) -> bool:
    """Whether a new pack would run a command that someone left in the options beforehand."""
    layers = plan.option_layers()
    given = {assignment[:2] for assignment in plan.assignments}
    new = [pack.candidate.bundle.metadata for pack in plan.packs if pack.action == "install"]
    return any(
        given_options(layers, pack.name).get(key)
        for pack in new
        for key, option in pack.options.items()
        if option.runs and (pack.name, key) not in given
    )


def _write_all(plan: Plan) -> None:
    scope = plan.scope
    _place_files(plan)
    if scope.is_managed:
        prepare_folder(scope, read_lock(scope))
        scope.settings_file.parent.mkdir(exist_ok=True)
    perform(plan.settings)
    write_agents(plan.agents)
    for name in plan.old_folders:
        format1.remove_folder(scope, name)
    if plan.converts:
        folders.remove(format1.untouched_markers(scope))
    perform(plan.final_lock)


def _place_files(plan: Plan) -> None:
    """A ZIP and the lock that names it cannot change at once, so only renames part them.

    The ZIPs go first: until the lock changes, hooks run what they have prepared from the old ones.
    """
    scope = plan.scope
    lock = [plan.lock._replace(path=plan.lock.path.resolve())] if plan.lock.changes else []
    folders.sweep(scope)
    try:
        scope.folder.mkdir(parents=True, exist_ok=True)
        outlive_checkouts(scope)
        folders.stage(plan.files)
        folders.stage(lock, durable=True)
        perform(plan.schema, durable=False)
        perform(plan.options)
    except OSError:
        # Most likely the disk is full: give back the space.
        with contextlib.suppress(OSError):
            folders.sweep(scope)
            if plan.lock.before is None and plan.settings.changes:
                folders.dismantle(scope, plan.made_base)
        raise
    folders.swap_in([*plan.files, *lock])
