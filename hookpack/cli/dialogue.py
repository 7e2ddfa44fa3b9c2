"""The dialogue of `install` and `upgrade`: show, ask once, apply, report."""

from collections.abc import Callable
from pathlib import Path

from hookpack.cli.projects import existing_folder, named_projects
from hookpack.cli.ui import outcome, output
from hookpack.cli.ui.adoption import offer_adoption
from hookpack.cli.ui.consent import Consent, confirm, confirm_signer
from hookpack.cli.ui.prompt import show_plan
from hookpack.errors import HookpackError
from hookpack.install.cautions import cautions
from hookpack.install.plan import Plan
from hookpack.install.request import agent_limits, agents_to_offer, narrowed, with_agent, with_offer
from hookpack.install.rollout import Prepare, Rollout
from hookpack.install.survey import survey_plan
from hookpack.project.agents import AGENTS
from hookpack.runtime._survey import Survey

_SCREEN = 20  # Of 24 lines, what the hint, the question and the answer leave.


def carry_out(
    prepare: Prepare, consent: Consent, *, adopts: bool = False, offer_agents: bool = False
) -> int:
    """Returns the exit status. With `adopts`, it goes on to the hooks that double a pack."""
    rollout = Rollout(
        named_projects(),
        lambda project, notes: prepare(existing_folder(project), notes),
        dry_run=consent.dry_run,
    )
    status = _Dialogue(rollout, consent, offer_agents).run()
    for plan in rollout.plans.values() if adopts else ():
        offer_adoption(plan, consent, is_one_of_many=len(rollout.notes) > 1)
    return status


class _Dialogue:
    def __init__(self, rollout: Rollout, consent: Consent, offer_agents: bool) -> None:
        self.rollout = rollout
        self.consent = consent
        self.several = len(rollout.notes) > 1
        self.project = next(iter(rollout.notes))
        # Only one project's particulars fit on a screen, and only there can the user pick packs.
        plan = None if self.several else rollout.plans.get(self.project)
        self.surveys: dict[str, Survey] = survey_plan(plan) if plan else {}
        self.offered = [p.candidate.name for p in plan.packs if p.candidate.why] if plan else []
        self.agents = agents_to_offer(plan) if plan and offer_agents else []

    def run(self) -> int:
        rollout = self.rollout
        if not self.several:
            if rollout.failures:
                raise rollout.failures[self.project]
            output.paragraphs(rollout.notes[self.project])
        # With no terminal, nobody can ask for the rest before running it again with `--yes`.
        is_report = self.consent.dry_run or not (self.consent.yes or output.can_ask())
        warnings = self._gathered(cautions)
        room = _SCREEN - output.height([*rollout.notes[self.project], *warnings])
        high = self._show(in_full=is_report, room=room)
        for warning in warnings + (self._gathered(agent_limits) if is_report else []):
            output.warn(warning)
        if not self.consent.dry_run:
            self._agree(high)
            limits = [] if is_report else self._gathered(agent_limits)
            rollout.apply()
            for limit in limits:
                output.warn(limit)
        if self.several:
            outcome.show_each(rollout, self.consent.dry_run)
        elif plan := rollout.plans.get(self.project):
            outcome.show_one(plan, self.surveys, self.consent.dry_run)
            if self.agents:
                output.say(f"{_seen(*self.agents)} To run the packs there:")
                output.line(f"  hookpack install --agent {' --agent '.join(self.agents)}")
        return 1 if rollout.failures else 0

    def _show(self, *, in_full: bool, room: int = 0) -> set[str]:
        """Each distinct change is shown once. Returns the high rules that are not accepted."""
        high: set[str] = set()
        for projects in self.rollout.alike():
            if self.several:
                output.say(f"In {outcome.some_of(projects)}:", color="bold")
            plan = self.rollout.plans[projects[0]]
            findings = show_plan(
                plan, self.surveys, self.consent.fingerprints, in_full=in_full, room=room
            )
            high |= {each.rule for each in findings if each.is_error}
        return high - set(self.consent.accepted)

    def _gathered(self, warnings_of: Callable[[Plan], list[str]]) -> list[str]:
        places: dict[str, list[Path]] = {}
        for project, plan in self.rollout.plans.items():
            for warning in warnings_of(plan):
                places.setdefault(warning, []).append(project)
        if not self.several:
            return list(places)
        return [f"In {outcome.some_of(places[warning])}: {warning}" for warning in places]

    def _agree(self, high: set[str]) -> None:
        try:
            for candidate in self.rollout.unknown_signers():
                confirm_signer(candidate, self.consent)
            if confirm(self._question(), high, self.consent, self._ask):
                self._ask_offers()
                self._ask_agents()
        except HookpackError:
            for project, failure in self.rollout.failures.items():
                output.failure(failure, f"{project}: ")
            raise

    def _question(self) -> str:
        """Empty if nothing would change."""
        changing = [plan for plan in self.rollout.plans.values() if plan.changes]
        if not changing:
            return ""
        if self.several:
            return f"Make these changes in {len(changing)} of the projects"
        scope = changing[0].scope
        place = str(scope.project) if scope.kind.in_project else "all your projects"
        if scope.is_managed:
            place = "every user and project"
        actions = {pack.action for pack in changing[0].packs} - {"keep"}
        verb = "Repair" if actions == {"repair"} else "Install"
        if changing[0].settles or actions == {"merge"}:
            verb = "Settle the merge"
        return f"{verb} for {place} ({scope.name} scope)"

    def _ask(self, question: str) -> bool:
        """Beside yes and no it takes `d`, and the numbers or names of some offered packs."""
        by_number = {str(number): name for number, name in enumerate(self.offered, 1)}
        hint = "Answer d to see the full diff."
        if len(self.offered) > 1:
            hint = "Answer y for all, numbers (such as 1 2) for some, or d to see the full diff."
        while True:
            output.say(hint)
            answer = output.answer_to(question)
            names = {by_number.get(word, word) for word in answer.replace(",", " ").split()}
            if answer in ("y", "yes", "n", "no", ""):
                return answer.startswith("y")
            if answer in ("d", "diff"):
                output.line()
                self._show(in_full=True)
            elif names and names <= set(self.offered):
                plans = self.rollout.plans
                plans[self.project] = narrowed(plans[self.project], names)
                self.surveys = {name: each for name, each in self.surveys.items() if name in names}
                return True
            else:
                output.say(f"{answer!r} is not one of the answers.")

    def _ask_offers(self) -> None:
        plans = self.rollout.plans
        for name, survey in self.surveys.items():
            if survey.offers:
                output.paragraphs(survey.notes)
            for offer in survey.offers:
                if output.ask(offer.question):
                    plans[self.project] = with_offer(plans[self.project], name, offer)
        self.surveys = {}  # No offer is left to mention.

    def _ask_agents(self) -> None:
        plans = self.rollout.plans
        for name in self.agents:
            if output.ask(f"{_seen(name)} Run the packs there too?"):
                plans[self.project] = with_agent(plans[self.project], name)
        self.agents = []


def _seen(*agents: str) -> str:
    titles = " and ".join(AGENTS[agent].dialect.title for agent in agents)
    return f"This project seems to use {titles}."
