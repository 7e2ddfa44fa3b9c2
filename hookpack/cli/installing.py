"""What `hookpack install` does, once its arguments are known."""

from collections.abc import Collection, Sequence
from pathlib import Path

from hookpack.cli.dialogue import carry_out
from hookpack.cli.ui.consent import Consent
from hookpack.cli.ui.progress import open_catalog
from hookpack.install.plan import Plan
from hookpack.install.request import Setting, plan_request, without_idle
from hookpack.project.scopes import open_scope


def parse_setting(pair: str) -> Setting | None:
    """From `PACK.KEY=VALUE`."""
    name, equals, text = pair.partition("=")
    pack, _, key = name.partition(".")
    return (pack, key, text) if pack and key and equals else None


def install(
    requests: list[str],
    consent: Consent,
    scope_name: str = "project",
    settings: Sequence[Setting] = (),
    agents: Collection[str] = (),
    target: str = "",
) -> int:
    catalog = open_catalog(consent.fingerprints)

    def prepare(project: Path, notes: list[str]) -> Plan:
        scope = open_scope(project, scope_name)._replace(target=target)
        return without_idle(plan_request(catalog, scope, requests, settings, agents), notes)

    with catalog.refreshing():
        return carry_out(prepare, consent, adopts=True, offer_agents=not (requests or agents))
