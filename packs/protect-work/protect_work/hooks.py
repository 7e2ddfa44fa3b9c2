"""Judge shell commands, and note the agent's edits. Most calls end at the first look."""

from __future__ import annotations

from protect_work.signs import may_format, may_matter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply


def before_tool(event: Event) -> Reply | None:
    if event.tool_name in ("Write", "Edit", "MultiEdit"):
        from protect_work.edits import before_edit

        return before_edit(event)
    command = event.tool_input.get("command") or ""
    if may_format(command):
        from protect_work.formatting import before_formatter

        before_formatter(event)
    if may_matter(command, event.cwd, event.pack.options["destructive"]):
        from protect_work.answer import answer

        return answer(event)
    return None


HOOKS = {"PreToolUse": before_tool}
