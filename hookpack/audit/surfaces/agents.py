"""What Codex, Gemini CLI, Cursor and Copilot would run. Claude Code loads none of it."""

import posixpath

from hookpack.audit.model import Trigger
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.environment import variables_of
from hookpack.audit.surfaces.hooks import handlers_of, scan_handler
from hookpack.audit.surfaces.nodes import (
    Node,
    as_node,
    list_folder,
    read_json,
    read_text,
    review_value,
)
from hookpack.audit.surfaces.servers import scan_servers
from hookpack.diagnostics import Place
from hookpack.project.handlers import is_hookpacks
from hookpack.runtime._facts.events import EVENTS
from hookpack.settings.entries import Entry, entries_of

# A name that ends in a slash stands for each JSON file in that folder.
_FILES = {
    "Codex": ".codex/hooks.json .codex/config.toml",
    "Gemini CLI": ".gemini/settings.json",
    "Cursor": ".cursor/hooks.json .cursor/mcp.json",
    "Copilot": """.github/hooks/ .github/copilot/settings.json .github/copilot/settings.local.json
        .github/mcp.json .vscode/mcp.json .copilot/hooks/ .copilot/mcp-config.json""",
}
_PROJECT_VARIABLES = ("GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "COPILOT_PROJECT_DIR")
_SERVER_TABLES = ("mcpServers", "mcp_servers", "servers")
_COMMANDS = ("notify", "tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand")
_EVENT_NAMES = {name.lower(): name for name in EVENTS} | {
    "beforetool": "PreToolUse",
    "beforeshellexecution": "PreToolUse",
    "beforeagent": "UserPromptSubmit",
    "beforesubmitprompt": "UserPromptSubmit",
    "userpromptsubmitted": "UserPromptSubmit",
}


def scan_agents(context: Context) -> None:
    context = _with_project(context)
    for agent, names in _FILES.items():
        for name in names.split():
            rel = posixpath.join(context.cwd, name)
            if not context.scan.tree.is_dir(posixpath.dirname(rel)):
                continue
            inside = list_folder(context.scan, rel) if rel.endswith("/") else [""]
            for file in (rel + each for each in inside):
                if file.endswith((".json", ".toml")) and (document := _read(context, file)):
                    _scan_document(context, agent, document)


def scan_served_agents(context: Context) -> None:
    """A file that starts the project's packs is part of what its user consents to."""
    for rel, ours in context.scan.agent_handlers.items():
        document = read_json(context.scan, rel)
        if not (document and isinstance(document.value, dict)):
            continue
        entries = entries_of(document.value)
        if any(map(is_hookpacks, entries)):
            others = [entry for entry in entries if entry.handler not in ours]
            review_value(context.scan, f"{rel}#hooks", others)
            agent = next(agent for agent, names in _FILES.items() if rel in names.split())
            _scan_hooks(_with_project(context), agent, document)


def _with_project(context: Context) -> Context:
    project = context.env["CLAUDE_PROJECT_DIR"]
    return context.with_env(dict.fromkeys((*_PROJECT_VARIABLES, "workspaceFolder"), project))


def _read(context: Context, rel: str) -> Node | None:
    if rel.endswith(".json"):
        return read_json(context.scan, rel)
    if (text := read_text(context.scan, rel)) is None:
        return None
    import tomllib

    try:
        return as_node("", tomllib.loads(text), Place(rel, 1))
    except (tomllib.TOMLDecodeError, RecursionError):
        context.scan.report("invalid-config", Place(rel, 1), (), "it is not TOML")
        return None


def _scan_hooks(context: Context, agent: str, document: Node) -> None:
    for event in document.within("hooks"):
        name = _EVENT_NAMES.get(event.key.lower(), event.key)
        for matcher, handler in handlers_of(event, None, ("command", "bash", "powershell", "url")):
            if handler.value in context.scan.agent_handlers.get(document.place.file, ()):
                continue  # It starts the packs, which are audited as packs.
            here = context.via(f"{agent} {event.key} hook", handler.place)
            trigger = Trigger(name, is_narrow=matcher not in (None, "", "*", ".*"))
            _scan_hook(here.started_by(trigger), name, handler)


def _scan_document(context: Context, agent: str, document: Node) -> None:
    _scan_hooks(context, agent, document)
    for key in _SERVER_TABLES:
        for table in document.each(key):
            scan_servers(context, table)
    for key in _COMMANDS:
        for command in document.each(*key.split(".")):
            here = context.via(f"{agent} {key}", command.place)
            if command.members:
                here.program("helper", [word.word for word in command.members])
            elif isinstance(command.value, str):
                here.shell("helper", command.value)


def _scan_hook(context: Context, event: str, handler: Node) -> None:
    for env in handler.each("env"):
        context = context.with_env(variables_of(env))
    context = context._replace(cwd=posixpath.join(context.cwd, handler.text("cwd")))
    scan_handler(context, Entry(event, None, handler.value))
    for shell in ("bash", "powershell"):
        if command := handler.text(shell):
            scan_handler(context, Entry(event, None, {"command": command, "shell": shell}))
