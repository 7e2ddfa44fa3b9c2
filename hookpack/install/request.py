"""From what `hookpack install` was asked, and what its user then chose, to a plan."""

from collections.abc import Collection, Sequence

from hookpack.errors import HookpackError
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.merging import settled_lock
from hookpack.install.plan import Plan, plan_install
from hookpack.install.resolve import resolve, restore
from hookpack.install.survey import why_idle
from hookpack.project.agents import agents_in_sight, limits
from hookpack.project.options import Assignment, effective_options, parse_assignment, with_items
from hookpack.project.scopes import Scope
from hookpack.runtime._survey import Offer

Setting = tuple[str, str, str]  # A pack, a key and the value as it was typed.


def plan_request(
    catalog: Catalog,
    scope: Scope,
    requests: list[str],
    settings: Sequence[Setting],
    agents: Collection[str] = (),
) -> Plan:
    lock = settled_lock(scope)
    if requests:
        candidates = resolve(catalog, requests, lock)
    elif lock and lock.packs:
        candidates = restore(catalog, scope, lock)
    else:
        from hookpack.install.suggest import suggest

        candidates = suggest(scope.project)
    assignments = [_assignment(candidates, *setting) for setting in settings]
    return plan_install(scope, candidates, assignments, agents)


def without_idle(plan: Plan, notes: list[str]) -> Plan:
    """Offer no pack that could do nothing here, unless the user has set one of its options."""
    if not plan.scope.kind.in_project:
        return plan
    configured = {assignment.pack for assignment in plan.assignments}
    offered = [each for each in plan.candidates if each.why and each.name not in configured]
    idle = [
        each.name
        for each in offered
        if why_idle(each.bundle.metadata, plan.scope.project, plan.option_layers())
    ]
    if not idle:
        return plan
    notes.append(f"Left out, with nothing to do here: {', '.join(idle)}.")
    if "test-gate" in idle:  # It was offered for signs of tests, so only the command is missing.
        notes.append("No test command was found. To set one:")
        notes.append("hookpack install test-gate --set test-gate.command=COMMAND")
    return narrowed(plan, [each.name for each in plan.candidates if each.name not in idle])


def narrowed(plan: Plan, names: Collection[str]) -> Plan:
    candidates = [each for each in plan.candidates if each.name in names]
    assignments = [each for each in plan.assignments if each.pack in names]
    return plan_install(plan.scope, candidates, assignments, plan.agent_names)


def with_offer(plan: Plan, name: str, offer: Offer) -> Plan:
    metadata = next(each.bundle.metadata for each in plan.candidates if each.name == name)
    present = effective_options(metadata, plan.option_layers())[offer.key]
    assignments = [
        *plan.assignments,
        Assignment(name, offer.key, with_items(present, offer.values)),
    ]
    return plan_install(plan.scope, plan.candidates, assignments, plan.agent_names)


def with_agent(plan: Plan, name: str) -> Plan:
    return plan_install(plan.scope, plan.candidates, plan.assignments, [*plan.agent_names, name])


def agents_to_offer(plan: Plan) -> list[str]:
    in_sight = agents_in_sight(plan.scope.project) if plan.scope.name == "project" else []
    return [name for name in in_sight if name not in plan.agent_names]


def agent_limits(plan: Plan) -> list[str]:
    """Said when packs or agents are added, and not at each repair or upgrade."""
    is_news = any(pack.action == "install" for pack in plan.packs) or any(
        write.changes for write in plan.agent_files
    )
    if not (is_news and plan.scope.kind.in_project):
        return []
    packs = [each.bundle.metadata for each in plan.candidates]
    return limits(plan.scope.project, plan.agent_names, packs)


def _assignment(candidates: list[Candidate], pack: str, key: str, text: str) -> Assignment:
    for candidate in candidates:
        if candidate.name == pack:
            return parse_assignment(candidate.bundle.metadata, key, text)
    raise HookpackError(
        f"--set names {pack}, which is not being installed. For a pack that is installed "
        "already, use `hookpack config`."
    )
