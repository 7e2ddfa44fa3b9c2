"""Which of a plugin's hooks cannot be started from a settings file."""

import json
from typing import Any

from hookpack.bundle.metadata import Metadata
from hookpack.errors import HookpackError
from hookpack.project.placeholders import has_placeholder


class UnsupportedHandler(HookpackError):
    """The handler works only when the client loads the plugin itself."""


def check_installable(metadata: Metadata) -> None:
    reasons = [
        f"its {entry.event} hook {reason}"
        for entry in metadata.entries
        if (reason := _obstacle(entry.handler))
    ] + [
        f"it requires {variable} from its userConfig, which the client asks for only in a plugin"
        for variable, required in metadata.user_config.items()
        if required
    ]
    if reasons:
        raise UnsupportedHandler(
            f"{metadata.name} cannot be installed: {reasons[0]}. "
            "Load it as a plugin instead, with `claude --plugin-dir`."
        )


def _obstacle(handler: dict[str, Any]) -> str | None:
    text = json.dumps(handler)
    if "${user_config." in text:
        return "uses ${user_config.*}, which a settings file cannot"
    if handler["type"] != "command" and has_placeholder(text):
        return "uses ${CLAUDE_PLUGIN_*} outside a command, which a settings file cannot"
    if handler["type"] == "mcp_tool" and handler["server"].startswith("plugin:"):
        return f"calls {handler['server']}, a plugin's MCP server, which hookpack does not start"
    if handler.get("shell", "bash") != "bash":
        return f"needs {handler['shell']}, and hookpack starts hooks with sh"
    if _holds_null(handler):
        return "holds a null, which the lock cannot record"
    return None


def _holds_null(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_holds_null, value)) if isinstance(value, list) else value is None
