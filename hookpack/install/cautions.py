"""What would keep a plan's packs from working, once they are installed."""

from hookpack.bundle.left_out import parts_needed
from hookpack.install.plan import Plan
from hookpack.project.agent_switches import agent_switch_faults
from hookpack.project.client import client_version, too_old
from hookpack.project.obstacles import switch_faults
from hookpack.project.options import option_faults
from hookpack.settings.document import settings_warnings


def cautions(plan: Plan) -> list[str]:
    scope, settings = plan.scope, plan.settings
    warnings = settings_warnings(settings.after or b"", scope.label(settings.path))
    faults = switch_faults(scope) + agent_switch_faults(scope.project, plan.agent_names)
    version = client_version(scope.project)
    for pack in plan.packs:
        metadata = pack.candidate.bundle.metadata
        faults += option_faults(metadata, plan.option_layers())
        if version:
            faults += too_old(metadata.name, metadata.oldest_client, version)
        if not pack.locked.shared and (needed := parts_needed(pack.candidate.bundle.files)):
            warnings.append(
                f"The hooks of {metadata.name} refer to {', '.join(needed[:5])}, and hookpack "
                "installs hooks only. To get it whole, use `claude plugin install`."
            )
    return warnings + [fault.message for fault in faults]
