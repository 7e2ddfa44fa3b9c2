"""What every form of the prompt says of a pack, however brief."""

from hookpack.bundle.metadata import LAUNCHER_COMMAND
from hookpack.cli.ui import output
from hookpack.install.changes import PackPlan
from hookpack.install.plan import Plan
from hookpack.project.options import given_options


def heading(pack: PackPlan) -> str:
    name, version = pack.candidate.name, pack.locked.version
    if pack.previous and pack.action == "replace":
        return f"Replace {name} {pack.previous.version} with {version}"
    return f"{pack.action.capitalize()} {name} {version}"


def show_terms(plan: Plan, pack: PackPlan) -> None:
    """Options may have come with the repository, and hold code."""
    metadata = pack.candidate.bundle.metadata
    rows = []
    for key, value in given_options(plan.option_layers(), metadata.name).items():
        runs = key in metadata.options and metadata.options[key].runs
        rows.append(f"{key} = {output.as_json(value)}{' (this is run)' if runs else ''}")
    output.field("Options", *rows)
    if pack.damage:
        output.field("Damage", pack.damage)
    if pack.previous:
        was, now = pack.previous.source, pack.locked.source
        if any(was.get(key) != now.get(key) for key in ("name", "fingerprint")):
            output.field("Was", f"from the index {was['name']}" if "name" in was else "from a file")
    if not plan.scope.kind.in_project and "runs-project-code" in metadata.capabilities:
        if plan.scope.is_managed and "blocks-tools" in metadata.capabilities:
            output.field("Acts", "in EVERY folder, trusted or not: it is a managed guard")
        elif all(entry.handler.get("command") == LAUNCHER_COMMAND for entry in metadata.entries):
            output.field("Acts", "only in folders where you have run `hookpack trust`")
        else:
            output.field("Acts", "in EVERY folder, trusted or not: it starts its own commands")
