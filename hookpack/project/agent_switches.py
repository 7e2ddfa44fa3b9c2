"""The settings with which Codex and Gemini CLI run no hook at all."""

import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.small_files import read_if_present
from hookpack.settings.document import parse_commented_settings


class _Switch(NamedTuple):
    files: list[Path]  # The first that sets a key has the last word.
    table: str
    keys: tuple[str, ...]


def agent_switch_faults(project: Path, agents: Collection[str]) -> list[Diagnostic]:
    codex_home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    gemini_home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
    switches = {
        "codex": _Switch(
            [project / ".codex/config.toml", codex_home / "config.toml"],
            "features",
            ("hooks", "codex_hooks"),
        ),
        "gemini": _Switch(
            [project / ".gemini/settings.json", gemini_home / ".gemini/settings.json"],
            "hooksConfig",
            ("enabled",),
        ),
    }
    faults = (_fault(agent, switch) for agent, switch in switches.items() if agent in agents)
    return list(filter(None, faults))


def _fault(agent: str, switch: _Switch) -> Diagnostic | None:
    for file in switch.files:
        table = _document(file).get(switch.table)
        for key in switch.keys:
            value = table.get(key) if isinstance(table, dict) else None
            if value is True:
                return None
            if value is False:
                problem = f"No pack runs in {agent}: {file} switches all hooks off."
                return Diagnostic("agent-disabled", problem, f"Remove {switch.table}.{key}.")
    return None


def _document(file: Path) -> dict[str, Any]:
    try:
        data = read_if_present(file) or b""
        if file.suffix == ".toml":
            return tomllib.loads(data.decode("utf-8-sig"))
        return parse_commented_settings(data, str(file))
    except (HookpackError, OSError, ValueError, RecursionError):
        return {}  # The agent itself refuses to start, and says why.
