"""Showing a plan: all that the user is asked to agree to."""

import io
from contextlib import redirect_stdout
from textwrap import shorten

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.metadata import CAPABILITIES, read_metadata
from hookpack.cli.ui import output
from hookpack.cli.ui.terms import heading, show_terms
from hookpack.diagnostics import Diagnostic
from hookpack.install.changes import PackPlan
from hookpack.install.plan import Plan
from hookpack.project.entries import present_entries
from hookpack.project.signers import is_builtin, is_trusted
from hookpack.runtime._survey import Survey
from hookpack.settings.entries import is_listed


def show_plan(
    plan: Plan,
    surveys: dict[str, Survey],
    fingerprints: tuple[str, ...],
    *,
    in_full: bool,
    room: int,
) -> list[Diagnostic]:
    """Returns the audit's findings. Only built-in packs are shown in brief, in `room` lines."""
    packs = [pack for pack in plan.packs if _is_news(pack, fingerprints)]
    built_in = [pack for pack in packs if is_builtin(pack.candidate.bundle)]
    findings = []
    if in_full or built_in != packs:
        from hookpack.cli.ui import long_prompt  # With the audit, it is slow to load.

        findings = long_prompt.show_packs(plan, packs, surveys, fingerprints, in_full=in_full)
    if built_in and not in_full:
        _show_briefly(plan, built_in, surveys, _to_cut(plan, built_in, surveys, room))
    _show_totals(plan)
    return findings


def _to_cut(plan: Plan, packs: list[PackPlan], surveys: dict[str, Survey], room: int) -> set[str]:
    """The packs that get only one line. Those that say something about this project come last."""
    cut: set[str] = set()
    candidates = (pack.candidate for pack in packs if len(packs) > 1)
    for candidate in sorted(candidates, key=lambda each: bool(each.evidence)):
        with redirect_stdout(io.StringIO()) as draft:
            _show_briefly(plan, packs, surveys, cut)
            _show_totals(plan)
        if draft.getvalue().count("\n") <= room:
            break
        cut.add(candidate.name)
    return cut


def _is_news(pack: PackPlan, fingerprints: tuple[str, ...]) -> bool:
    if pack.action != "keep":
        return True
    return not is_trusted(pack.candidate.bundle, fingerprints, pack.locked.receipt)


def _show_briefly(
    plan: Plan, packs: list[PackPlan], surveys: dict[str, Survey], cut: set[str]
) -> None:
    if packs[0].candidate.why:
        output.say("These built-in packs suit this project:")
    elif len(packs) > 1:
        output.say("These packs are built in, and signed by hookpack:")
    for number, pack in enumerate(packs, 1):
        name, metadata = pack.candidate.name, pack.candidate.bundle.metadata
        purpose = _purpose(pack, surveys.get(name))
        if pack.candidate.why or len(packs) > 1:
            lead, title = (f"{number}. ", name) if pack.candidate.why else ("- ", heading(pack))
            text = f"{title}: {purpose}"
            width = output.WIDTH - len(lead)
            output.say(shorten(text, width, placeholder=" ...") if name in cut else text, lead=lead)
        else:
            output.say(heading(pack), color="bold")
            output.say(purpose, lead="  ")
        show_terms(plan, pack)
        if pack.old_files is not None:
            had = read_metadata(pack.old_files).capabilities
            output.field("Gains", *(CAPABILITIES[c] for c in metadata.capabilities if c not in had))
    _show_powers([pack.candidate.bundle for pack in packs])


def _purpose(pack: PackPlan, survey: Survey | None) -> str:
    """What it will do in this project if the pack can tell, and else what it does anywhere."""
    if survey and survey.summary:
        return survey.summary
    description = pack.candidate.bundle.metadata.description
    if survey and survey.idle:
        return f"{description}. {survey.idle}"
    evidence = pack.candidate.evidence
    return f"{description} (found {evidence})." if evidence else f"{description}."


def _show_powers(bundles: list[Bundle]) -> None:
    declared = {name for bundle in bundles for name in bundle.metadata.capabilities}
    if len(bundles) > 1 and "runs-project-code" in declared:
        declared.discard("runs-programs")  # The first implies it, and the screen is short.
    abilities = [text for name, text in CAPABILITIES.items() if name in declared]
    if len(bundles) > 1:
        output.say(f"Their code {'; '.join(abilities) or 'declares no capabilities'}.")
        return
    events = dict.fromkeys(entry.event for entry in bundles[0].metadata.entries)
    output.field("Signer", f"{bundles[0].signer} (built in)")
    output.field("It", *abilities)
    output.field("Runs on", ", ".join(events))


def _show_totals(plan: Plan) -> None:
    scope, settings = plan.scope, plan.settings
    sentences = []
    if added := plan.added_files:
        sentences.append(f"Adds {output.count(added, 'file')} in {scope.label(scope.base)}/.")
    runtime = plan.runtime
    if runtime.previous not in (None, runtime.locked):
        sentences.append(f"Replaces hookpack's runtime with {runtime.locked.version}.")
    elif runtime.previous and runtime.copies_files:
        sentences.append("Repairs hookpack's runtime.")
    if plan.converts:
        sentences.append("The packs' folders are replaced by ZIP files.")
    if plan.settles:
        sentences.append("Settles a merge conflict.")
    elif settings.changes:
        label = scope.label(settings.path)
        before, after = (present_entries(data, label) for data in (settings.before, settings.after))
        gained = sum(not is_listed(entry, before) for entry in after)
        lost = sum(not is_listed(entry, after) for entry in before)
        change = f"gains {output.count(gained, 'hook entry', 'hook entries')}"
        if lost:
            change += f" and loses {lost}"
        sentences.append(f"{label} {change}.")
    if others := [scope.label(write.path) for write in plan.agent_files if write.changes]:
        sentences.append(f"Writes the packs' entries to {' and '.join(others)}.")
    if sentences:
        output.say(" ".join(sentences))
