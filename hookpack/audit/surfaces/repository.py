"""All that a repository would make an agent run, wherever in it the agent starts."""

import os
import posixpath
from collections.abc import Collection

from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nested import nested_folders
from hookpack.audit.surfaces.nodes import read_json
from hookpack.audit.surfaces.project import scan_project
from hookpack.audit.surfaces.settings import scan_settings
from hookpack.audit.surfaces.skills import scan_components

_AGENT_FOLDERS = (".codex", ".gemini", ".cursor", ".github", ".vscode", ".copilot")


def scan_repository(scan: Scan, fingerprints: Collection[str]) -> list[str]:
    """Returns the subfolders with installed packs, which each need an audit of their own."""
    scan_project(scan, fingerprints)
    apart = []
    for folder in ("", *nested_folders(scan)):
        context = starting_in(scan, folder)
        if folder and scan.tree.is_dir(f"{folder}/.claude/hookpack"):
            apart.append(folder)
        elif folder:
            scan_subfolder(context)
        if scan.tree.is_dir(posixpath.join(folder, ".claude-plugin")):
            from hookpack.audit.surfaces.plugins import scan_offered_plugins

            scan_offered_plugins(context, folder)
        if any(scan.tree.is_dir(posixpath.join(folder, name)) for name in _AGENT_FOLDERS):
            from hookpack.audit.surfaces.agents import scan_agents

            scan_agents(context)
    return apart


def starting_in(scan: Scan, folder: str) -> Context:
    project = os.path.normpath(os.path.join(scan.tree.root, folder))
    return Context(scan, {"CLAUDE_PROJECT_DIR": project}, cwd=folder)


def scan_subfolder(context: Context) -> None:
    """What the client loads only when it starts there."""
    scan, base = context.scan, f"{context.cwd}/.claude"
    names = ("settings.json", "settings.local.json")
    documents = [each for name in names if (each := read_json(scan, f"{base}/{name}"))]
    context = context.with_settings_env(documents)
    for settings in documents:
        scan_settings(context, settings)
    plugins = scan_components(context, base)
    if documents or plugins:
        from hookpack.audit.surfaces.plugins import scan_plugin, scan_plugin_settings

        scan_plugin_settings(context, documents)
        for folder in plugins:
            scan_plugin(context, folder)
    # A plugin's own file is read with the plugin, where its root is known.
    is_plugin = scan.tree.is_dir(f"{context.cwd}/.claude-plugin")
    if not (is_plugin or ("plugin", context.cwd) in scan.visited):
        from hookpack.audit.surfaces.servers import scan_server_file

        scan_server_file(context, f"{context.cwd}/.mcp.json")
