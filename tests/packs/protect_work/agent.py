"""The hook, called in this process as the client would call it."""

import sys

from hookpack.runtime._pack import Pack
from hookpack.runtime.event import Event
from tests.support.environment import ROOT

sys.path.append(str(ROOT / "packs/protect-work"))
from protect_work import copies
from protect_work.hooks import before_tool
from protect_work.signs import may_matter

__all__ = ["call", "copies", "may_matter", "refusal"]


def call(project, tool, tool_input, options=None, **fields):
    values = {"protected": [], "destructive": [], "allow": [], **(options or {})}
    declared = {name: ("list", value) for name, value in values.items()}
    data = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project), **fields}
    pack = Pack("protect-work", declared, str(project))
    return before_tool(Event({**data, "tool_name": tool, "tool_input": tool_input}, pack))


def refusal(project, command, tool="Bash", **how):
    """Why the command is stopped; empty if it passes. It is not run."""
    reply = call(project, tool, {"command": command}, **how)
    assert not reply or reply.block, reply.ask
    return reply.block if reply else ""
