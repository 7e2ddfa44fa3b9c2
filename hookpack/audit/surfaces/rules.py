"""A rules.json. Each `run` is followed as a hook's command is, and consent covers the file."""

import posixpath

from hookpack.audit.model import Trigger
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.hooks import check_model_text
from hookpack.audit.surfaces.nodes import Node, read_json, review_value
from hookpack.runtime._rules.index import FILE_NAME
from hookpack.runtime._rules.moments import MOMENTS


def scan_project_rules(context: Context) -> None:
    """Even without the pack, whose install keeps consent. A clone can bring the personal file."""
    for folder in (".claude/hookpack", ".claude/hookpack.local"):
        _scan_rules(context, f"{folder}/{FILE_NAME}")


def scan_pack_rules(context: Context, folder: str) -> None:
    """Those of a pack that is only rules."""
    from hookpack.audit.surfaces.plugins import in_plugin

    _scan_rules(in_plugin(context, folder), posixpath.join(folder, FILE_NAME))


def _scan_rules(context: Context, rel: str) -> None:
    """A faulty rule is followed too, since one small edit would bring it to life."""
    scan = context.scan
    if not scan.first_visit("rules", rel):
        return
    document = read_json(scan, rel)
    if document is None:
        return
    rules = [*document.within("rules")]
    if rules:  # A file with none, such as `init` writes, does nothing that needs a yes.
        review_value(scan, rel, document.value)
    for rule in rules:
        _scan_rule(context, rule)


def _scan_rule(context: Context, rule: Node) -> None:
    from hookpack.runtime._rules.running import shell_text

    label = f"rule {rule.text('name')}".strip()
    # A run's reply is never read as a hook's is, so no event that could approve a call is named.
    moment = MOMENTS.get(rule.text("on"))
    event = moment.event if moment and "deny" not in moment.actions else "PostToolUse"
    for member in rule.members:
        if not isinstance(member.value, str):
            continue
        here = context.via(label, member.place)
        if member.key == "run":
            here.lists("rule", member.value)
            here.started_by(Trigger(event)).follow(shell_text(member.value))
        elif member.key in ("deny", "ask", "remind"):
            check_model_text(here, member.value)
