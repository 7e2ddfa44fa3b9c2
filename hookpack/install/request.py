"""From what `hookpack install` was asked, and what its user then chose, to a plan."""

from collections.abc import Collection, Sequence

from hookpack.errors import HookpackError
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.merging import settled_lock
from hookpack.install.plan import Plan, plan_install
from hookpack.install.resolve import resolve, restore
from hookpack.install.suggest import suggest
from hookpack.project.agents import agents_in_sight, limits
from hookpack.project.options import Assignment, effective_options, parse_assignment, with_items
from hookpack.project.scopes import Scope
from hookpack.runtime._survey import Offer


def plan_request(
    catalog: Catalog,
    scope: Scope,
    requests: list[str],
    settings: Sequence[tuple[str, str, str]],
    agents: Collection[str] = (),
) -> Plan:
    """Each setting is a pack, a key and the value as it was typed."""
    lock = settled_lock(scope)
    if requests:
        candidates = resolve(catalog, requests, lock)
    elif lock and lock.packs:
        candidates = restore(catalog, scope, lock)
    else:
        candidates = suggest(scope.project)
        if not candidates:
            raise HookpackError("No pack suits this project by its files. Name the one you want.")
    assignments = [_assignment(candidates, *setting) for setting in settings]
    return plan_install(scope, candidates, assignments, agents)


def narrowed(plan: Plan, names: Collection[str]) -> Plan:
    candidates = [pack.candidate for pack in plan.packs if pack.candidate.name in names]
    assignments = [each for each in plan.assignments if each.pack in names]
    return plan_install(plan.scope, candidates, assignments, plan.agent_names)


def with_offer(plan: Plan, name: str, offer: Offer) -> Plan:
    candidates = {pack.candidate.name: pack.candidate for pack in plan.packs}
    present = effective_options(candidates[name].bundle.metadata, plan.option_layers())[offer.key]
    accepted = Assignment(name, offer.key, with_items(present, offer.values))
    assignments = [*plan.assignments, accepted]
    return plan_install(plan.scope, list(candidates.values()), assignments, plan.agent_names)


def with_agent(plan: Plan, name: str) -> Plan:
    candidates = [pack.candidate for pack in plan.packs]
    return plan_install(plan.scope, candidates, plan.assignments, [*plan.agent_names, name])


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
    packs = [pack.candidate.bundle.metadata for pack in plan.packs]
    return limits(plan.scope.project, plan.agent_names, packs)


def _assignment(candidates: list[Candidate], pack: str, key: str, text: str) -> Assignment:
    for candidate in candidates:
        if candidate.name == pack:
            return parse_assignment(candidate.bundle.metadata, key, text)
    raise HookpackError(
        f"--set names {pack}, which is not being installed. For a pack that is installed "
        "already, use `hookpack config`."
    )
