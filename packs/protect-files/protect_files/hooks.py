"""Check tool calls, their output and prompts. What is not protected gets no answer at all."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._facts.tools import EDIT_TOOLS
from hookpack.runtime._masking import MARKER_START

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply
    from protect_files.policy import Finding, Policy

_WRITTEN = ("content", "new_string", "new_source")


def before_tool(event: Event) -> Reply | None:
    policy = _policy(event)
    if finding := _check_tool(event, policy):
        from protect_files.policy import GUARD
        from protect_files.refusal import refuse_call

        # A yes to this call must not open the guard's own files along with the other.
        policy.only_guard = True
        if (other := _check_tool(event, policy)) and other.tier == GUARD:
            finding = other
        return refuse_call(finding, policy, event.pack)
    return _check_folder_memory(event, policy) if event.tool_name == "Read" else None


def _check_folder_memory(event: Event, policy: Policy) -> Reply | None:
    from protect_files.defaults import MEMORY_NAMES

    folder = os.path.dirname(event.path(event.tool_input.get("file_path") or ""))
    if not paths.relative(folder, policy.project):
        return None
    folders = paths.ancestors(folder, policy.project)[:-1]
    files = [os.path.join(up, name) for up in folders for name in MEMORY_NAMES]
    if not (files := [file for file in files if os.access(file, os.F_OK)]):
        return None
    from protect_files.memory import check_late_imports

    return check_late_imports(files, policy)


def after_tool(event: Event) -> Reply | None:
    from protect_files import output

    return output.after_tool(event)


def after_failure(event: Event) -> Reply | None:
    from protect_files import output

    return output.after_failure(event)


def at_start(event: Event) -> None:
    from protect_files.raw_output import set_trap

    set_trap(event)


def before_prompt(event: Event) -> Reply | None:
    from protect_files import output
    from protect_files.memory import check_imports

    prompt: str = event.data.get("prompt") or ""
    policy = _policy(event)
    refusal = check_imports(event, policy) or _check_prompt(prompt, event, policy)
    return refusal or output.before_prompt(event, prompt)


def _check_prompt(prompt: str, event: Event, policy: Policy) -> Reply | None:
    if "@" not in prompt and not prompt.startswith("/"):
        return None
    from protect_files.mentions import check_mentions

    source, finding = "the prompt", check_mentions(prompt, event, policy)
    if not finding and prompt.startswith("/"):
        source = prompt.split(None, 1)[0]
        finding = _check_command(source[1:], prompt[len(source) :].strip(), event, policy)
    if finding:
        from protect_files.refusal import refuse_prompt

        return refuse_prompt(finding, policy, event.pack, source)
    return None


def _policy(event: Event) -> Policy:
    from protect_files.policy import Policy  # Masking seldom needs it.

    return Policy.of(event)


def _check_tool(event: Event, policy: Policy) -> Finding | None:
    tool, call = event.tool_name, event.tool_input
    if tool == "Read" or tool in EDIT_TOOLS:
        path = event.path(call.get("file_path") or call.get("notebook_path") or "")
        if tool == "Read":
            return policy.on_read(path)
        return policy.on_write(path) or policy.on_edit(path) or _check_written(call, path)
    if tool in ("Bash", "Monitor"):
        from protect_files.shell_guard import check_shell

        return check_shell(call.get("command") or "", policy)
    if tool == "PowerShell":
        from hookpack.runtime._shell.powershell import uses_of_powershell

        command = call.get("command") or ""
        return _check_uses(uses_of_powershell(command), policy, command)
    if tool.startswith("mcp__") or tool == "ReadMcpResourceTool":
        from protect_files.mcp_tools import uses_of_mcp

        return _check_uses(uses_of_mcp(tool, call), policy, str(call))
    if tool == "Grep":
        from protect_files.grep_tool import check_grep

        return check_grep(event, policy)
    if tool == "Skill":
        name = call.get("skill", "").lstrip("/")
        return _check_command(name, call.get("args", ""), event, policy)
    return None


def _check_written(call: dict[str, Any], path: str) -> Finding | None:
    edits = [call, *call.get("edits", ())]
    text = "\n".join([edit.get(key) or "" for edit in edits for key in _WRITTEN])
    if MARKER_START not in text:
        return None
    from protect_files.markers import marker_written

    return marker_written(text, path)


def _check_uses(uses: list[tuple[str, str]], policy: Policy, text: str) -> Finding | None:
    if not uses:
        return None
    from protect_files.uses import check_uses

    return check_uses(uses, policy, text)


def _check_command(name: str, arguments: str, event: Event, policy: Policy) -> Finding | None:
    from protect_files.mentions import check_mentions
    from protect_files.slash_commands import expansions

    return check_mentions("\n".join(expansions(name, arguments, event)), event, policy)


HOOKS = {
    "PreToolUse": before_tool,
    "PreSkillShellCommand": before_tool,
    "PostToolUse": after_tool,
    "PostToolUseFailure": after_failure,
    "SessionStart": at_start,
    "UserPromptSubmit": before_prompt,
}
