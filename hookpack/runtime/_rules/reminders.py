"""Remember which reminders the agent has had, for as long as it can remember them."""

from __future__ import annotations

from hookpack.runtime import state
from hookpack.runtime.files import delete_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime._rules.reading import Rule
    from hookpack.runtime.event import Event


def is_due(event: Event, rule: Rule) -> bool:
    """Once for each agent, or once a turn if it is about a turn's changes."""
    topic = [rule["name"], rule["remind"], event.data.get("agent_id")]
    is_repeated = rule.get("repeat") or "run" in rule or rule["on"] == "start"
    if rule["on"] != "stop":
        return bool(is_repeated) or state.first_time(event.session_id, _shelf(event), repr(topic))
    if is_repeated or "changed" in rule or "unless_changed" in rule:
        from hookpack.runtime._turns import turn

        topic.append(turn.current(event).began)
    return event.first_time(repr(topic))


def forget_reminders(event: Event) -> None:
    """After a compaction, which takes them out of the agent's context."""
    delete_folder(state.state_path("sessions", state.file_name(event.session_id), _shelf(event)))


def _shelf(event: Event) -> str:
    return f"{event.pack.name}.reminded"
