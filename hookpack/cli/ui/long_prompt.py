"""The long form of the prompt: each pack's description, its code changes and its audit."""

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.metadata import CAPABILITIES, Metadata, read_metadata
from hookpack.cli.ui import output
from hookpack.cli.ui.bundles import describe, show_bundle
from hookpack.cli.ui.changes import show_change
from hookpack.cli.ui.terms import heading, show_terms
from hookpack.diagnostics import Diagnostic
from hookpack.install.changes import PackPlan
from hookpack.install.plan import Plan
from hookpack.install.release_notes import release_notes
from hookpack.project.comparison import FileChange, changes_between, compare
from hookpack.project.signers import is_builtin
from hookpack.runtime._survey import Survey

_audited: dict[str, list[Diagnostic]] = {}  # By digest: a rollout may show one pack many times.


def show_packs(
    plan: Plan,
    packs: list[PackPlan],
    surveys: dict[str, Survey],
    fingerprints: tuple[str, ...],
    *,
    in_full: bool,
) -> list[Diagnostic]:
    """Returns the audit's findings. Built-in packs and the settings come only `in_full`."""
    built_in = [pack for pack in packs if is_builtin(pack.candidate.bundle)]
    findings = []
    for pack in packs:
        if in_full or pack not in built_in:
            _show_pack(plan, pack, surveys.get(pack.candidate.name), fingerprints)
        if pack not in built_in:
            _show_code([pack])
            findings += _show_audit(pack.candidate.bundle)
    if in_full:
        _show_code(built_in)
        for write in (plan.options, plan.settings, *plan.agent_files):
            if write.changes:
                show_change(FileChange(plan.scope.label(write.path), write.before, write.after))
    return findings


def _show_pack(
    plan: Plan, pack: PackPlan, survey: Survey | None, fingerprints: tuple[str, ...]
) -> None:
    output.say(heading(pack), color="bold")
    show_bundle(pack.candidate.bundle, fingerprints, pack.locked.receipt)
    if pack.candidate.why:
        output.field("Why", pack.candidate.why)
    if survey and (here := survey.summary or survey.idle):
        output.field("Here", here)
    show_terms(plan, pack)
    if pack.previous and pack.previous.signer != pack.locked.signer:
        output.field("Was", f"signed by another key, {pack.previous.signer}")
    if pack.old_files is not None:
        output.field("Notes", *release_notes(pack.old_files, pack.candidate.bundle.files))
        _show_gains(read_metadata(pack.old_files), pack.candidate.bundle.metadata)
        _show_paths(changes_between(pack.old_files, pack.candidate.bundle.files))
    output.paragraphs(survey.notes if survey else [])
    output.line()


def _show_gains(old: Metadata, new: Metadata) -> None:
    def powers(metadata: Metadata) -> list[str]:
        return [
            *(f"capability {name}: {CAPABILITIES[name]}" for name in metadata.capabilities),
            *(f"hook {describe(entry)}" for entry in metadata.entries),
        ]

    output.field("Gains", *(each for each in powers(new) if each not in powers(old)))
    output.field("Drops", *(each for each in powers(old) if each not in powers(new)))


def _show_paths(changes: list[FileChange]) -> None:
    kinds = {
        "Adds": [each.path for each in changes if each.before is None],
        "Changes": [each.path for each in changes if None not in (each.before, each.after)],
        "Removes": [each.path for each in changes if each.after is None],
    }
    for label, paths in kinds.items():
        if paths:
            output.field(label, ", ".join(paths))


def _show_code(packs: list[PackPlan]) -> None:
    replaced = {pack.candidate.name: pack for pack in packs if pack.action == "replace"}
    old = {name: pack.old_files or {} for name, pack in replaced.items()}
    new = {name: pack.candidate.bundle.files for name, pack in replaced.items()}
    for change in compare(old, new):
        show_change(change)


def _show_audit(bundle: Bundle) -> list[Diagnostic]:
    from hookpack.audit.scan import audit_bundle
    from hookpack.cli.ui.findings import show_findings

    if bundle.digest not in _audited:
        _audited[bundle.digest] = audit_bundle(bundle).findings
    if findings := _audited[bundle.digest]:
        show_findings(findings)
        output.line()
    return findings
