"""Other coding agents: the files that start a project's packs there, and what cannot work."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.bundle.metadata import LAUNCHER_COMMAND, Metadata
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.handlers import is_ours, pack_of, scope_entries
from hookpack.project.lock import Lock, LockedPack
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present
from hookpack.runtime._boot.dialects import table
from hookpack.runtime._facts.events import EVENTS
from hookpack.settings.document import parse_commented_settings, parse_other_settings
from hookpack.settings.edit import Parse
from hookpack.settings.entries import Entry, entries_of, is_listed


class Agent(NamedTuple):
    dialect: table.Dialect
    signs: tuple[str, ...]  # What a project that uses it tends to have.
    advice: str = ""
    parse: Parse = parse_other_settings
    ticks_per_second: int = 1  # The unit of its timeouts.
    # Its tools by the names that a pack's matcher has for them, unless it knows those itself.
    matched_as: Mapping[str, str] | None = None


AGENTS = {
    "codex": Agent(
        table.CODEX,
        (".codex", "AGENTS.md"),
        "Codex skips new and changed hooks, silently, until each user approves them in /hooks. "
        "No hook sees what a command prints while it is still running, so that is not masked.",
    ),
    "gemini": Agent(
        table.GEMINI,
        (".gemini", "GEMINI.md"),
        "Gemini CLI loads the hooks only when it is started in the project's top folder.",
        parse=parse_commented_settings,
        ticks_per_second=1000,
        matched_as={
            "run_shell_command": "Bash",
            "read_file": "Read",
            "write_file": "Write",
            "replace": "Edit",
            "grep_search": "Grep",
            "read_many_files": "Grep",
        },
    ),
}
# These load Claude Code's settings unasked.
_READERS = (
    Agent(table.COPILOT, (".github/copilot-instructions.md", ".github/copilot", ".github/hooks")),
    Agent(table.CURSOR, (".cursor", ".cursorrules"), "hookpack has not been run in Cursor."),
)


def agent_scopes(scope: Scope, lock: Lock) -> list[Scope]:
    """The scope once for each agent in the lock, with that agent's file as its settings."""
    names = [each.name for each in lock.agents if each.name in AGENTS]
    return [scope._replace(agent=name) for name in names if scope.name == "project"]


def agent_entries(
    scope: Scope, packs: Mapping[str, LockedPack], metadata: Mapping[str, Metadata]
) -> list[Entry]:
    """What belongs in the file of `scope.agent`."""
    known = [metadata[name] for name in packs if name in metadata]
    return entries_for(scope, known, [name for name, locked in packs.items() if locked.shared])


def entries_for(scope: Scope, packs: Collection[Metadata], shared: Collection[str]) -> list[Entry]:
    agent = AGENTS[scope.agent]
    own_names = {ours: own for own, ours in agent.dialect.events.items()}
    usable = [pack for pack in packs if _can_run(pack)]
    return [
        Entry(own_names[entry.event], _matcher(entry, agent), _handler(entry, agent))
        for entry in scope_entries(scope, usable, shared)
        if entry.event in own_names
    ]


def our_entries(scope: Scope, data: bytes | None) -> list[Entry]:
    document = AGENTS[scope.agent].parse(data or b"", scope.label(scope.settings_file))
    return [entry for entry in entries_of(document) if is_ours(entry, scope)]


def agent_problems(scope: Scope, lock: Lock, metadata: Mapping[str, Metadata]) -> list[Diagnostic]:
    if metadata.keys() != lock.packs.keys():
        return []  # A damaged pack is reported, and nothing says which entries it needs.
    problems = []
    for each in agent_scopes(scope, lock):
        try:
            present = our_entries(each, read_if_present(each.settings_file))
            needed = agent_entries(each, lock.packs, metadata)
        except HookpackError as error:
            problems.append(Diagnostic("settings", str(error)))
            continue
        wrong = [entry for entry in present if not is_listed(entry, needed)]
        wrong += [entry for entry in needed if not is_listed(entry, present)]
        if events := ", ".join(sorted({entry.event for entry in wrong})):
            fault = f"{each.label(each.settings_file)} has a missing or changed entry for {events}."
            problems.append(Diagnostic("settings", fault, scope.repair_advice))
    return problems


def agents_in_sight(project: Path) -> list[str]:
    return [name for name, agent in AGENTS.items() if _shows_signs(project, agent)]


def limits(project: Path, names: Collection[str], packs: Collection[Metadata]) -> list[str]:
    """What will not work in these agents, nor in others that the project seems to use."""
    agents = [AGENTS[name] for name in names]
    agents += [agent for agent in _READERS if _shows_signs(project, agent)]
    notes = [_limits_of(agent, packs) for agent in agents]
    if titles := [agent.dialect.title for agent in agents]:
        notes.append(
            "On Windows no pack runs in these agents, whose hooks start without sh, so their "
            f"calls go unchecked: {', '.join(titles)}."
        )
    return list(filter(None, notes))


def _limits_of(agent: Agent, packs: Collection[Metadata]) -> str:
    dialect = agent.dialect
    running = [pack for pack in packs if _can_run(pack)]
    lacks = []
    if idle := [pack.name for pack in packs if not _can_run(pack)]:
        lacks.append(f"{', '.join(idle)} cannot work")
    if not dialect.can_ask and any("blocks-tools" in pack.capabilities for pack in running):
        lacks.append("a hook cannot ask you, so a refusal cannot be allowed once")
    if not dialect.can_mask and any(pack.name == "protect-files" for pack in running):
        lacks.append("a secret in a tool's output cannot be masked")
    sentence = f"In {dialect.title}, {', and '.join(lacks)}." if lacks else ""
    return f"{sentence} {agent.advice}".strip()


def _shows_signs(project: Path, agent: Agent) -> bool:
    return any(os.path.exists(project / sign) for sign in agent.signs)


def _can_run(pack: Metadata) -> bool:
    """Only the launcher restates events, and only Claude Code reads an `if`."""
    handlers = [entry.handler for entry in pack.entries]
    is_plain = all(h.get("command") == LAUNCHER_COMMAND and "if" not in h for h in handlers)
    return is_plain and pack.name not in table.CLAUDE_ONLY


def _matcher(entry: Entry, agent: Agent) -> str | None:
    if EVENTS[entry.event].matcher_field != "tool_name" or entry.matcher in (None, "", "*"):
        return entry.matcher
    if not pack_of(entry):
        return None  # The launcher matches, so that a guard sees the tools that no table has.
    if agent.matched_as is None:
        return entry.matcher
    pattern = str(entry.matcher)
    matches = re.fullmatch if re.fullmatch(r"[\w|]+", pattern) else re.search
    names = [own for own, ours in agent.matched_as.items() if matches(pattern, ours)]
    # Gemini CLI joins the parts of an MCP tool's name with one underscore.
    return "|".join([*(f"^{name}$" for name in names), pattern.replace("__", "_")])


def _handler(entry: Entry, agent: Agent) -> dict[str, Any]:
    seconds = entry.handler.get("timeout") or EVENTS[entry.event].default_timeout or 600
    timeout = max(1, int(seconds)) * agent.ticks_per_second
    return {"type": "command", "command": entry.handler["command"], "timeout": timeout}
