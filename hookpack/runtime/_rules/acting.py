"""Do what the matching rules say, and make one reply of it."""

from __future__ import annotations

import time

from hookpack.runtime._rules.matching import find_hit
from hookpack.runtime._rules.moments import MOMENTS
from hookpack.runtime._rules.reminders import is_due
from hookpack.runtime._rules.situations import EventSituation
from hookpack.runtime.fastjson import loads
from hookpack.runtime.reply import MAX_CONTEXT, Reply
from hookpack.runtime.text import printable, shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._rules.matching import Hit
    from hookpack.runtime._rules.reading import Rule
    from hookpack.runtime.event import Event

MAX_BLOCKS = 3
# A failed run refuses or sends the agent back. At other moments, the user is told.
_GATES = ("before", "after", "stop")
_OUTPUT_IS_CONTEXT = ("start", "prompt")


def act(event: Event, candidates: list[str], notices: list[str]) -> Reply | None:
    answer = _Answer(event)
    for notice in notices:
        answer.tell("warned", notice)
    is_notice = str(event.data.get("prompt")).startswith("<task-notification>")
    if candidates and not is_notice:
        answer.apply([loads(rule.encode()) for rule in candidates])
    return answer.reply()


class _Answer:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.began = time.monotonic()
        self.blocks: list[str] = []
        self.questions: list[str] = []
        self.contexts: list[str] = []
        self.messages: list[str] = []

    def apply(self, rules: list[Rule]) -> None:
        """A plain refusal comes first, so that nothing is run for a call that will not be made."""
        situation = EventSituation(self.event)
        hits = [(rule, hit) for rule in rules if (hit := self._find(rule, situation))]
        if hits and self.event.name == "Stop" and self._is_waiting():
            return
        hits.sort(
            key=lambda pair: ("run" in pair[0] or "deny" not in pair[0], "run" not in pair[0])
        )
        for rule, hit in hits:
            if self.blocks and rule["on"] in ("before", "prompt"):
                break
            if "run" in rule:
                self._run(rule, hit)
            else:
                self._say(rule)
        if self.event.name == "Stop":
            self._keep_to_budget()

    def tell(self, action: str, text: str) -> None:
        self.event.log(action, text.partition("\n")[0])
        self.messages.append(printable(f"{self.event.pack.name}: {text}"))

    def reply(self) -> Reply | None:
        if not (self.blocks or self.questions or self.contexts or self.messages):
            return None
        return Reply(
            block="\n\n".join(self.blocks),
            ask="" if self.blocks else "\n\n".join(self.questions),
            context=shorten("\n\n".join(self.contexts), MAX_CONTEXT),
            message="\n".join(self.messages),
        )

    def _find(self, rule: Rule, situation: EventSituation) -> Hit | None:
        try:
            return find_hit(rule, situation)
        except TimeoutError:
            problem = (
                f'the pattern of the rule "{rule["name"]}" took too long, so it was not applied.'
            )
            if self.event.first_time(problem):
                self.tell("warned", f"{problem} Make it simpler.")
            else:
                self.event.log("warned", problem)
            return None

    def _say(self, rule: Rule, details: str = "") -> None:
        text = rule.get("deny") or rule.get("ask") or rule.get("remind") or ""
        said = "\n".join(filter(None, (text, details)))
        said = f'Rule "{rule["name"]}": {said}'
        if "ask" in rule:
            self.questions.append(said)
        elif "remind" not in rule:
            self.blocks.append(said)
        elif is_due(self.event, rule):
            if rule["on"] == "stop":
                self.blocks.append(said)
            else:
                self.event.log("reminded", said.partition("\n")[0])
                self.contexts.append(said)

    def _run(self, rule: Rule, hit: Hit) -> None:
        from hookpack.runtime._rules.running import Run

        run = Run(self.event, rule, hit)
        if folder := run.untrusted_folder():
            if self.event.first_time(f"untrusted {folder}"):
                self.tell(
                    "stood-aside",
                    f"your rules run no command in {folder}, which is not trusted. Their other "
                    "actions hold. To turn them on, run `hookpack trust` there.",
                )
            return
        if run.is_needless():
            return
        if not rule.keys() & {"ask", "remind"} and (name := run.changed_first()):
            self.blocks.append(
                f'Rule "{rule["name"]}" checks the project before this command, which first '
                f"changes {name}. Make the change in one call, and run the rest in another."
            )
            return
        failure, output = run.start(MOMENTS[rule["on"]].seconds - (time.monotonic() - self.began))
        if not failure:
            self.event.log("ran", f'Rule "{rule["name"]}" passed.')
            if output and rule["on"] in _OUTPUT_IS_CONTEXT and "if_changed" not in rule:
                self.contexts.append(output)
        elif rule["on"] in _GATES or "deny" in rule or "remind" in rule:
            self._say(rule, f"{failure}\n{output}".strip())
        else:
            self.tell("failed", f'Rule "{rule["name"]}": {failure}\n{output[-1000:]}'.strip())

    def _is_waiting(self) -> bool:
        from hookpack.runtime._turns import turn

        if tasks := turn.current(self.event).waiting_for():
            self.event.log("stood-aside", f"It waits for {len(tasks)} background tasks to end.")
        return bool(tasks)

    def _keep_to_budget(self) -> None:
        if not self.blocks:
            return
        from hookpack.runtime._turns import turn

        current = turn.current(self.event)
        if current.blocks < MAX_BLOCKS:
            current.spend_block()
            return
        unmet = " ".join(block.partition("\n")[0] for block in self.blocks)
        self.tell("gave-up", f"the agent was sent back {MAX_BLOCKS} times, and may stop. {unmet}")
        self.blocks = []
