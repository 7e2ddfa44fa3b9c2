"""What an install or upgrade did, and what is left to the user."""

import textwrap
from pathlib import Path

from hookpack.cli.ui import output
from hookpack.cli.ui.consent import mention_trust
from hookpack.install.advice import advice_on_install
from hookpack.install.plan import Plan
from hookpack.install.rollout import Rollout
from hookpack.runtime._survey import Survey
from hookpack.runtime.text import shell_word

_DONE = {
    "install": "installed",
    "replace": "installed",
    "convert": "converted",
    "merge": "merged",
    "repair": "repaired",
}
_MAX_NAMED = 10
_MAX_REPEATED = 2  # More packs are only counted: the prompt has just named them.
_MAX_NOTE = 150


def show_one(plan: Plan, surveys: dict[str, Survey], dry_run: bool) -> None:
    if dry_run:
        output.paragraphs(advice_on_install(plan))
        output.say("Dry run: nothing was changed." if plan.changes else "Nothing would change.")
        return
    news = [*_pack_news(plan), *_file_news(plan)]
    joined = " ".join(news)
    for sentence in [joined] if len(joined) <= output.WIDTH else news:
        output.say(sentence, color="green" if plan.changes else None)
    for name, survey in surveys.items():
        for offer in survey.offers:
            values = " ".join(f"--add {shell_word(value)}" for value in offer.values)
            subject = textwrap.shorten(" ".join(survey.notes), _MAX_NOTE, placeholder=" ...")
            output.say(subject)
            output.say(f"{offer.question} If so, run:")
            output.line(f"  {plan.scope.command(f'config {name}.{offer.key} {values}')}")
    output.paragraphs(advice_on_install(plan))
    if plan.changes:
        mention_trust(plan.scope)


def show_each(rollout: Rollout, dry_run: bool) -> None:
    for project, notes in rollout.notes.items():
        if project in rollout.failures:
            output.line(f"{project}: FAILED", color="red")
            output.failure(rollout.failures[project], f"{project}: ")
        elif plan := rollout.plans.get(project):
            output.line(" ".join([f"{project}: {_result(plan, dry_run)}", *notes]))
            if plan.changes and not dry_run:
                mention_trust(plan.scope, str(project))
        else:
            output.line(f"{project}: {' '.join(notes)}")
    _advise(rollout.plans)
    if dry_run:
        output.say("Dry run: nothing was changed.")
    if failed := [str(project) for project in rollout.notes if project in rollout.failures]:
        names = ", ".join(failed)
        output.failure(f"{len(failed)} of {len(rollout.notes)} projects failed: {names}")


def some_of(projects: list[Path]) -> str:
    named = ", ".join(map(str, projects[:_MAX_NAMED]))
    rest = len(projects) - _MAX_NAMED
    return f"{named} and {rest} more" if rest > 0 else named


def _pack_news(plan: Plan) -> list[str]:
    sentences = []
    done: dict[tuple[str, str], list[str]] = {}
    for pack in plan.packs:
        name, version = pack.candidate.name, pack.locked.version
        if pack.action == "keep":
            sentences.append(f"{name} {version} is already installed.")
        else:
            done.setdefault((_DONE[pack.action], version), []).append(name)
    for (verb, version), names in done.items():
        if len(names) > _MAX_REPEATED:
            sentences.append(f"{verb.capitalize()} {len(names)} packs.")
        else:
            packs = f"{', '.join(names)} {version}"
            sentences.append(f"{verb.capitalize()} {packs} at {plan.scope.name} scope.")
    if plan.runtime.previous not in (None, plan.runtime.locked):
        sentences.append(f"Installed hookpack's runtime {plan.runtime.locked.version}.")
    return sentences


def _file_news(plan: Plan) -> list[str]:
    scope = plan.scope
    folder = scope.label(scope.folder)
    sentences = []
    if plan.converts:
        sentences.append(f"Converted {folder}/ from a folder for each pack to ZIPs.")
    if plan.settles:
        sentences.append(
            "Settled the merge conflict. Mark its files as resolved, as with `git add`."
        )
    if plan.options.changes:
        sentences.append(f"Saved the options in {scope.label(scope.options_file)}.")
    if plan.lock.changes and scope.kind.in_project and not scope.kind.private:
        files = ", ".join(scope.label(each.path) for each in (plan.settings, *plan.agent_files))
        sentences.append(f"Commit {files} and {folder}/.")
    return sentences


def _advise(plans: dict[Path, Plan]) -> None:
    groups: dict[tuple[str, ...], list[Path]] = {}
    for project, plan in plans.items():
        if lines := tuple(advice_on_install(plan)):
            groups.setdefault(lines, []).append(project)
    for lines, projects in groups.items():
        output.line()
        output.say(f"In {', '.join(map(str, projects))}:", color="bold")
        output.paragraphs(lines)


def _result(plan: Plan, dry_run: bool) -> str:
    parts = []
    for pack in plan.packs:
        title = f"{pack.candidate.name} {pack.locked.version}"
        if pack.previous and pack.action == "replace":
            title += f" (was {pack.previous.version})"
        if pack.action == "keep":
            parts.append(f"{title} is already installed")
        elif dry_run:
            parts.append(f"would {pack.action} {title}")
        else:
            parts.append(f"{_DONE[pack.action]} {title}")
    if not parts:
        verb = "would install" if dry_run else "installed"
        parts.append(f"{verb} hookpack's runtime {plan.runtime.locked.version}")
    return ", ".join(parts) + "."
