"""Find the client's settings and skills, and reduce each file to its facts."""

from __future__ import annotations

import os

from config_guard.facts import Facts, digest
from config_guard.settings import read_settings, starts_this_pack, stops_this_pack, table
from hookpack.runtime import paths
from hookpack.runtime._worktrees import main_checkout
from hookpack.runtime.fastjson import loads
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 2**20
MAX_FILES = 2000
_MAX_DEPTH = 5
_SHORTEST_SECRET = 6
_SKILL_FILES = ("SKILL.md", "hooks/hooks.json", ".mcp.json", ".claude-plugin/plugin.json")


def settings_files(project: str) -> list[str]:
    found = [os.path.join(paths.client_dir(), paths.SETTINGS)]
    roots = [project]
    # In a subfolder or a worktree, the client also loads the main checkout's local settings.
    if marker := paths.find_upward(project, (".git",)):
        roots.append(os.path.dirname(marker))
        if main := main_checkout(os.path.realpath(roots[-1])):
            roots.append(main)
    for root in dict.fromkeys(roots):
        found += [os.path.join(root, ".claude", name) for name in paths.SETTINGS_NAMES]
    return found


def skill_files(project: str) -> list[str]:
    found: list[str] = []
    above = paths.ancestors(project, paths.work_root(project, project))
    for root in dict.fromkeys([*(os.path.join(f, ".claude") for f in above), paths.client_dir()]):
        for skill in _children(os.path.join(root, "skills")):
            found += [os.path.join(skill, *name.split("/")) for name in _SKILL_FILES]
        level = [os.path.join(root, "commands"), os.path.join(root, "agents")]
        for _ in range(_MAX_DEPTH):
            level = [child for folder in level for child in _children(folder)][:MAX_FILES]
            found += [path for path in level if path.endswith(".md")]
    return [path for path in found if os.access(path, os.F_OK)][:MAX_FILES]


def secrets_in(files: list[str]) -> list[str]:
    """Every `env` value, longest first, to strike from sentences."""
    found = {
        str(value)
        for path in files
        for value in table(table(_parse(read_start(path, MAX_BYTES))).get("env")).values()
    }
    return sorted((text for text in found if len(text) >= _SHORTEST_SECRET), key=len, reverse=True)


def read_file(path: str, salt: int, secrets: list[str]) -> dict[str, Any]:
    """Empty for a file that is missing or empty."""
    data = read_start(path, MAX_BYTES + 1)
    if not data.strip():
        return {}
    facts = Facts(salt, secrets)
    stored: dict[str, Any] = {"digest": digest(salt, data)}
    if len(data) > MAX_BYTES:
        facts.power("is over 1 MiB, too large to check", os.stat(path).st_mtime)
    elif path.endswith(".md"):
        from config_guard.skills import read_skill

        read_skill(data.decode("utf-8", "replace").removeprefix("\ufeff"), facts)
    elif isinstance(settings := _parse(data), dict):
        try:
            stored.update(starts=starts_this_pack(settings), stops=stops_this_pack(settings))
            read_settings(settings, facts, local=path.endswith(".local.json"))
        except RecursionError:
            facts.power("is nested too deeply to check", stored["digest"])
    else:
        return {**stored, "invalid": True}
    return {**stored, "powers": facts.powers, "guards": facts.guards}


def _parse(data: bytes) -> object:
    try:
        return loads(data) if data else None
    except (ValueError, RecursionError):
        return None


def _children(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except OSError:
        return []
