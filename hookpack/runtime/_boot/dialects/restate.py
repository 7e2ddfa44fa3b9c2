"""Tell which agent sent a payload, and restate it as the payloads that Claude Code would send."""

from __future__ import annotations

import os

from hookpack.runtime._boot.dialects import table, tools
from hookpack.runtime.errors import PackError
from hookpack.runtime.fastjson import dumps, loads
from hookpack.runtime.paths import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._boot.dialects.table import Dialect

    Payload = dict[str, Any]

# Most agents send a Stop hook's reason back as a prompt. This tells it from the user's.
FEEDBACK = "Stop hook feedback:\n"
_FOLDER_FIELDS = ("dir_path", "working_directory", "cwd")
_ENDING = 120  # Characters at the end of a command's output, where an agent adds its own lines.
_OUTPUT_FIELDS = ("tool_response", "tool_result", "tool_output")


def recognise(word: str, data: Payload) -> Dialect | None:
    """None for Claude Code. The environment alone never decides, as a project can set it."""
    if word:
        return table.BY_WORD[word]
    if "cursor_version" in data:
        return table.CURSOR
    if data.get("session_id", "") == os.getenv("CLAUDE_CODE_SESSION_ID"):
        return None
    name = data["hook_event_name"]
    if table.GEMINI.events.get(name, name) != name:
        return table.GEMINI
    if os.getenv("COPILOT_CLI") or not ("tool_use_id" in data or os.getenv("VSCODE_PID")):
        return table.COPILOT
    return table.VS_CODE


def common_part(dialect: Dialect, data: Payload, project: str) -> Payload | None:
    """All but the tool call. None if Claude Code would have sent no event."""
    name = dialect.events.get(data["hook_event_name"])
    if name is None or data.get("status") == "aborted":
        return None
    if name == "UserPromptSubmit" and str(data.get("prompt")).startswith(FEEDBACK):
        return None
    # No pack can read another agent's transcript.
    dropped = ("transcript_path", "tool_input", *_OUTPUT_FIELDS)
    payload = {key: value for key, value in data.items() if key not in dropped}
    payload.update(
        hook_event_name=name,
        session_id=data.get("conversation_id") or data.get("session_id") or data.get("sessionId"),
        cwd=data.get("cwd") or project,
        can_ask=dialect.can_ask,
        can_mask=dialect.can_mask,
    )
    if data.get("source") == "new":
        payload["source"] = "startup"
    return payload


def payloads(dialect: Dialect, data: Payload, common: Payload) -> list[Payload]:
    """One for each thing that the call does. PackError if that cannot be told."""
    if "tool_name" not in data:
        return [common]
    name, call = data["tool_name"], data.get("tool_input", {})
    try:
        if isinstance(call, str) and call.startswith("{"):
            call = loads(call.encode())
        calls = _calls(dialect, name, call, data)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise PackError("its input has an unknown form") from error
    if dialect.tools.get(name) is tools.shell:
        folder = next(filter(None, map(call.get, _FOLDER_FIELDS)), ".")
        common = {**common, "cwd": absolute(folder, common["cwd"])}
    event, cwd = common["hook_event_name"], common["cwd"]
    calls = [settled for each in calls for settled in dialect.settle(each, event, cwd)]
    restated = [{**common, "tool_name": tool, "tool_input": each} for tool, each in calls]
    if restated and (output := _output(data)) is not None:
        restated[0]["tool_response"] = output
        restated[0]["has_failed"] = restated[0]["tool_name"] == "Bash" and _failed(dialect, output)
    return restated


def _calls(dialect: Dialect, name: str, call: Any, data: Payload) -> list[tools.Call]:
    if name in dialect.tools:
        return dialect.tools[name](call)
    as_sent = call if isinstance(call, dict) else {}
    if server := data.get("mcp_context"):
        return [(f"mcp__{server['server_name']}__{server['tool_name']}", as_sent)]
    if name.startswith(("mcp_", "MCP:")):
        return [(name if name.startswith("mcp__") else f"mcp__server__{name[4:]}", as_sent)]
    if name in dialect.harmless or dialect.events[data["hook_event_name"]] != "PreToolUse":
        return [(name, as_sent)]
    return [(name, as_sent), *tools.unknown(call)]


def _failed(dialect: Dialect, output: str) -> bool:
    if not dialect.status or dialect.status not in output[-_ENDING:]:
        return False
    return not output.rpartition(dialect.status)[2].startswith("0")


def _output(data: Payload) -> str | None:
    """As the text that the model is about to get."""
    output = next((data[field] for field in _OUTPUT_FIELDS if field in data), None)
    if isinstance(output, dict):
        output = output.get("text_result_for_llm", output.get("llmContent", output))
    return output if output is None or isinstance(output, str) else dumps(output)
