"""Carrying out an install: files, then the lock, then the settings that call them."""

import contextlib

from hookpack.install import folders
from hookpack.install.plan import Plan, plan_install, plan_options
from hookpack.install.resolve import Candidate
from hookpack.install.writes import exclusively, perform, require_writable, resumable
from hookpack.project.options import Assignment
from hookpack.project.scopes import Scope


def apply_install(scope: Scope, candidates: list[Candidate], assignments: list[Assignment]) -> Plan:
    """Install exactly these bundles.

    The plan is made again under the lock: while the user read the prompt, the client or another
    install may have written the settings.
    """
    with resumable(scope.folder), exclusively():
        plan = plan_install(scope, candidates, assignments)
        if plan.changes:
            require_writable(plan.writes)
            _place_files(plan)
            for write in (plan.options, plan.lock, plan.settings, plan.final_lock):
                perform(write)
        return plan


def apply_options(scope: Scope, assignments: list[Assignment]) -> None:
    with resumable(scope.options_file), exclusively():
        write = plan_options(scope, assignments)
        require_writable([write])
        if write.changes:
            folders.sweep(scope)
            perform(write)


def _place_files(plan: Plan) -> None:
    scope = plan.scope
    copied = [pack.candidate for pack in plan.packs if pack.copies_files]
    folders.sweep(scope)
    try:
        scope.folder.mkdir(parents=True, exist_ok=True)
        for write in plan.support:
            perform(write, durable=False)
        for candidate in copied:
            folders.stage(scope, candidate.name, candidate.bundle.files)
    except OSError:
        # Most likely the disk is full: give back the space.
        with contextlib.suppress(OSError):
            folders.sweep(scope)
            if plan.lock.before is None:
                folders.dismantle(scope, plan.made_base)
        raise
    for candidate in copied:
        folders.swap_in(scope, candidate.name)
