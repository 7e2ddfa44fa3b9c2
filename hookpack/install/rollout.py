"""One install or upgrade, in one project or many. A failure in one does not stop the others."""

from collections.abc import Callable, Iterable
from pathlib import Path

from hookpack.errors import HookpackError
from hookpack.install.apply import apply_plan, apply_plans
from hookpack.install.candidate import Candidate
from hookpack.install.plan import Plan
from hookpack.install.writes import require_writable
from hookpack.project.obstacles import require_readable_by_client
from hookpack.project.options import given_options
from hookpack.project.signers import check_policy

# Makes a project's plan, if it needs one, and adds to the notes that the user should read.
Prepare = Callable[[Path, list[str]], Plan | None]


class Rollout:
    def __init__(self, projects: Iterable[Path], prepare: Prepare, *, dry_run: bool) -> None:
        self.notes: dict[Path, list[str]] = {project: [] for project in projects}
        self.plans: dict[Path, Plan] = {}
        self.failures: dict[Path, HookpackError | OSError] = {}
        for project, notes in self.notes.items():
            try:
                if plan := prepare(project, notes):
                    for pack in plan.packs:
                        check_policy(pack.candidate.bundle, pack.candidate.receipt)
                    before = None if plan.settles else plan.settings.before
                    require_readable_by_client(plan.scope, before, plan.settings.after)
                    if not dry_run:
                        require_writable(plan.writes)
                    self.plans[project] = plan
            except (HookpackError, OSError) as error:
                self.failures[project] = error

    def due(self) -> dict[Path, Plan]:
        """The plans that change a file, or that trust a new key."""
        plans = self.plans.items()
        return {project: plan for project, plan in plans if plan.changes or plan.unknown_signers()}

    def alike(self) -> list[list[Path]]:
        """The projects that are due, in groups that get the same change."""
        groups: dict[str, list[Path]] = {}
        for project, plan in self.due().items():
            groups.setdefault(_likeness(plan), []).append(project)
        return list(groups.values())

    def unknown_signers(self) -> list[Candidate]:
        found = (each for plan in self.plans.values() for each in plan.unknown_signers())
        return list({(each.name, each.bundle.signer): each for each in found}.values())

    def apply(self) -> None:
        """Afterwards `plans` has those that were carried out."""
        due = self.due()
        if len(self.notes) == 1:
            self.plans |= {project: apply_plan(plan) for project, plan in due.items()}
            return
        for project, fault in zip(due, apply_plans(list(due.values())), strict=True):
            if fault:
                self.failures[project] = HookpackError(fault)
                del self.plans[project]


def _likeness(plan: Plan) -> str:
    layers = plan.option_layers()
    traits: list[object] = [plan.converts, plan.runtime.previous, plan.agent_names]
    for pack in plan.packs:
        traits += [pack.action, pack.damage, given_options(layers, pack.candidate.name)]
        versions = filter(None, (pack.previous, pack.locked))
        traits += [(each.digest, each.signer, each.source) for each in versions]
    return repr(traits)
