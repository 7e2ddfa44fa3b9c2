"""`hookpack install`: resolve, plan, show, ask, apply."""

from pathlib import Path
from typing import NamedTuple

import click

from hookpack.bundle.bundle import Bundle
from hookpack.cli import output
from hookpack.cli.common import fingerprint_option, in_each_project, scope_option
from hookpack.cli.consent import accept_option, mention_trust, refuse_unaccepted, with_findings
from hookpack.cli.prompt import show_plan
from hookpack.errors import HookpackError
from hookpack.install.advice import advice
from hookpack.install.apply import apply_install
from hookpack.install.plan import Plan, plan_install
from hookpack.install.resolve import Candidate, resolve, restore, suggest
from hookpack.install.survey import survey_project
from hookpack.install.writes import require_writable
from hookpack.project.lock import read_lock
from hookpack.project.options import (
    Assignment,
    effective_options,
    option_faults,
    parse_assignment,
)
from hookpack.project.placeholders import quote
from hookpack.project.scopes import Scope, open_scope
from hookpack.project.signers import is_trusted
from hookpack.project.verification import settings_cautions
from hookpack.runtime.survey import Offer


class _Consent(NamedTuple):
    dry_run: bool
    yes: bool
    fingerprints: tuple[str, ...]
    accepted: tuple[str, ...]


@click.command("install", short_help="Show what packs will run, ask, and install them.")
@click.argument("requests", nargs=-1, metavar="[PACK[SPEC] | ZIP]...")
@scope_option("Where to install (default: project).", "project")
@click.option("--set", "pairs", multiple=True, metavar="PACK.KEY=VALUE", help="Set an option.")
@fingerprint_option
@accept_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")
@click.option("--yes", "-y", is_flag=True, help="Skip the question. Accepts no key or finding.")
def command(
    requests: tuple[str, ...],
    scope_name: str,
    pairs: tuple[str, ...],
    fingerprints: tuple[str, ...],
    accepted: tuple[str, ...],
    dry_run: bool,
    yes: bool,
) -> int:
    """Verify packs, show what they will run, ask, and install them.

    With no pack, restore what the lock names or, with no lock, offer the packs that suit the
    project.

    \b
    Examples:
      hookpack install
      hookpack install protect-files format-on-edit --yes
      hookpack install protect-files --set 'protect-files.secret=["*.vault"]'
      hookpack install team-1.0.0.zip --fingerprint SHA256:... --scope user
    """
    settings = [_split(pair) for pair in pairs]
    consent = _Consent(dry_run, yes, fingerprints, accepted)
    named = resolve(list(requests))

    def install_in(project: Path) -> int:
        scope = open_scope(project, scope_name)
        candidates = named or _unnamed(scope)
        assignments = [_assignment(candidates, *setting) for setting in settings]
        _install(plan_install(scope, candidates, assignments), consent)
        return 0

    return in_each_project(install_in)


def _split(pair: str) -> tuple[str, str, str]:
    name, equals, text = pair.partition("=")
    pack, _, key = name.partition(".")
    if not (pack and key and equals):
        raise click.BadParameter(f"{pair!r} is not PACK.KEY=VALUE.", param_hint="--set")
    return pack, key, text


def _assignment(candidates: list[Candidate], pack: str, key: str, text: str) -> Assignment:
    for candidate in candidates:
        if candidate.name == pack:
            return parse_assignment(candidate.bundle.metadata, key, text)
    raise HookpackError(
        f"--set names {pack}, which is not being installed. For a pack that is installed "
        "already, use `hookpack config`."
    )


def _unnamed(scope: Scope) -> list[Candidate]:
    lock = read_lock(scope)
    if lock and lock.packs:
        return restore(scope, lock)
    candidates = suggest(scope.project)
    if not candidates:
        raise HookpackError("No pack suits this project by its files. Name the one you want.")
    output.say(f"These packs suit this project: {', '.join(each.name for each in candidates)}.")
    output.say(f"To choose among them, run `{scope.command('install PACK...')}`.")
    output.line()
    return candidates


def _install(plan: Plan, consent: _Consent) -> None:
    scope = plan.scope
    candidates = [pack.candidate for pack in plan.packs]
    strangers = [each.bundle for each in candidates if not is_trusted(each.bundle)]
    findings = show_plan(plan, consent.fingerprints)
    high = {each.rule for each in findings if each.level == "high"} - set(consent.accepted)
    offers = _survey(plan)
    _warn(plan)
    if consent.dry_run:
        _advise(plan)
        output.say("Dry run: nothing was changed." if plan.changes else "Nothing would change.")
        return

    require_writable(plan.writes)
    for bundle in strangers:
        _confirm_signer(bundle, consent)
    assignments = list(plan.assignments)
    if consent.yes or not output.can_ask():
        refuse_unaccepted(high)
    if (plan.changes or high) and not consent.yes:
        _confirm(plan, high)
        assignments += _ask_offers(plan, offers)
        offers = []
    done = plan
    if plan.changes or strangers:
        done = apply_install(scope, candidates, assignments, strangers)
    _report(done)
    for pack, offer in offers:
        value = output.as_json(_extended(done, pack, offer, []).value)
        output.say(f"{pack} asks: {offer.question} If so, run:")
        output.line(f"  {scope.command(f'config {pack}.{offer.key} {quote(value)}')}")
    _advise(done)
    if done.changes:
        mention_trust(scope)


def _survey(plan: Plan) -> list[tuple[str, Offer]]:
    offers = []
    for pack in plan.packs:
        if pack.action != "install" or not plan.scope.kind.in_project:
            continue
        options = effective_options(pack.candidate.bundle.metadata, plan.option_values())
        if found := survey_project(pack.candidate, plan.scope.project, options):
            _print_lines(found.notes)
            offers += [(pack.candidate.name, offer) for offer in found.offers]
    return offers


def _warn(plan: Plan) -> None:
    if plan.settings.before is not None:
        for caution in settings_cautions(
            plan.settings.before, plan.scope.label(plan.settings.path)
        ):
            output.warn(caution)
    for pack in plan.packs:
        for fault in option_faults(pack.candidate.bundle.metadata, plan.option_values()):
            output.warn(fault)


def _confirm_signer(bundle: Bundle, consent: _Consent) -> None:
    if bundle.signer in consent.fingerprints:
        return
    name = bundle.metadata.name
    if consent.yes or consent.fingerprints or not output.can_ask():
        raise HookpackError(
            f"{name} is signed by an unknown key, {bundle.signer}. Nothing was changed. "
            "If its author confirms that fingerprint, pass it as `--fingerprint`."
        )
    output.say(f"{name} is signed by a key that you have not trusted for it. Ask its author:")
    output.line(f"  {bundle.signer}")
    if not output.ask("Is that the author's key?"):
        raise HookpackError("The key was not accepted. Nothing was changed.")


def _confirm(plan: Plan, high: set[str]) -> None:
    if not output.can_ask():
        raise HookpackError(
            "Nothing was changed: there is no terminal to ask on. To agree to the above, "
            "run it again with `--yes`."
        )
    scope = plan.scope
    place = str(scope.project) if scope.kind.in_project else "all your projects"
    verb = "Repair" if {pack.action for pack in plan.packs} - {"keep"} == {"repair"} else "Install"
    if not output.ask(with_findings(f"{verb} for {place} ({scope.name} scope)", high)):
        raise HookpackError("Declined. Nothing was changed.")


def _ask_offers(plan: Plan, offers: list[tuple[str, Offer]]) -> list[Assignment]:
    accepted: list[Assignment] = []
    for pack, offer in offers:
        if output.ask(offer.question):
            accepted.append(_extended(plan, pack, offer, accepted))
    return accepted


def _extended(plan: Plan, pack: str, offer: Offer, accepted: list[Assignment]) -> Assignment:
    """The list option with the offered values added to those that it has."""
    metadata = next(p.candidate.bundle.metadata for p in plan.packs if p.candidate.name == pack)
    values = effective_options(metadata, plan.option_values())[offer.key]
    values = next((a.value for a in reversed(accepted) if a[:2] == (pack, offer.key)), values)
    return Assignment(pack, offer.key, [*values, *(v for v in offer.values if v not in values)])


def _report(plan: Plan) -> None:
    scope = plan.scope
    verbs = {"install": "Installed", "replace": "Installed", "repair": "Repaired"}
    for pack in plan.packs:
        title = f"{pack.candidate.name} {pack.locked.version}"
        if pack.action == "keep":
            output.say(f"{title} is already installed.")
        else:
            output.say(f"{verbs[pack.action]} {title} at {scope.name} scope.", color="green")
    if plan.options.changes:
        output.say(f"Saved the options in {scope.label(scope.options_file)}.")
    if plan.lock.changes and scope.kind.in_project and not scope.kind.private:
        settings, folder = scope.label(scope.settings_file), scope.label(scope.folder)
        output.say(f"Commit {settings} and {folder}/ to share the hooks.")


def _advise(plan: Plan) -> None:
    scope = plan.scope
    if not (plan.changes and scope.kind.in_project):
        return
    files = [scope.lock_file.name, *(write.path.name for write in plan.support)]
    if plan.options.after is not None:
        files.append(scope.options_file.name)
    for pack in plan.packs:
        files += [f"{pack.candidate.name}/{path}" for path in pack.candidate.bundle.files]
    _print_lines(advice(scope.project, scope.folder, scope.settings_file, files))


def _print_lines(lines: list[str]) -> None:
    """Prose is wrapped; an indented line is there to be copied, so it stays whole."""
    for text in (row for block in lines for row in block.split("\n")):
        if text.startswith(" "):
            output.line(text)
        else:
            output.say(text)
