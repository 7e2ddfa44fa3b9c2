"""When a rule can act, and what it can do then."""

from __future__ import annotations

from hookpack.runtime._facts.tools import EDIT_TOOLS, SHELL_TOOLS

WRITING_TOOLS = (*EDIT_TOOLS, *SHELL_TOOLS)
# With MCP tools. The frequent calls that only read are left out, so that they start no hook.
SEEN_AFTER = (*WRITING_TOOLS, "Agent", "Task", "Skill", "ExitPlanMode", "WebFetch", "WebSearch")


class Moment:
    """`seconds` is the time that all runs of one event have together."""

    def __init__(self, event: str, conditions: str, actions: str, seconds: int) -> None:
        self.event = event
        self.conditions = conditions.split()
        self.actions = actions.split()
        self.seconds = seconds


_OF_A_CALL = "command unless edit adds tool input"
MOMENTS = {
    "before": Moment("PreToolUse", _OF_A_CALL, "deny ask remind run", 900),
    "after": Moment("PostToolUse", _OF_A_CALL, "remind run", 900),
    "prompt": Moment("UserPromptSubmit", "prompt", "deny remind run", 60),
    "stop": Moment("Stop", "changed unless_changed adds", "deny remind run", 900),
    "start": Moment("SessionStart", "source", "remind run", 900),
    "compact": Moment("PreCompact", "source", "run", 60),
    "waiting": Moment("Notification", "source", "run", 60),
    "end": Moment("SessionEnd", "source", "run", 50),
}
# For a hook's own work, on top of its runs.
SPARE_SECONDS = 10
