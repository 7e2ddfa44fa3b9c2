"""All that the client would load if started in a folder."""

import posixpath
from collections.abc import Collection
from pathlib import Path

from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.instructions import markdown_files, scan_instructions
from hookpack.audit.surfaces.nested import nested_folders
from hookpack.audit.surfaces.nodes import Node, list_folder, read_json
from hookpack.audit.surfaces.rules import scan_project_rules
from hookpack.audit.surfaces.settings import scan_settings
from hookpack.audit.surfaces.skills import scan_components, scan_skills
from hookpack.project.scopes import KINDS, Scope

_INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def scan_project(scan: Scan, fingerprints: Collection[str]) -> None:
    context = Context(scan, {"CLAUDE_PROJECT_DIR": scan.tree.root})
    has_base = bool(list_folder(scan, ".claude"))
    plugins = [""] if scan.tree.is_file(".claude-plugin/plugin.json") else []
    if has_base:
        context = _scan_settings_files(context, fingerprints)
        plugins += scan_components(context, ".claude")
        scan_project_rules(context)
    if scan.tree.is_file(".mcp.json"):
        from hookpack.audit.surfaces.servers import scan_server_file

        scan_server_file(context, ".mcp.json")
    for folder in ("", *nested_folders(scan)):
        for name in _INSTRUCTIONS:
            scan_instructions(context, posixpath.join(folder, name))
        if folder or has_base:
            base = posixpath.join(folder, ".claude")
            plugins += scan_skills(context, f"{base}/skills")
            for kind in ("rules", "output-styles"):
                for rel in markdown_files(scan, f"{base}/{kind}"):
                    scan_instructions(context, rel)
    for folder in plugins:
        from hookpack.audit.surfaces.plugins import scan_plugin

        scan_plugin(context, folder)


def _scan_settings_files(context: Context, fingerprints: Collection[str]) -> Context:
    """Returns the context with the environment that the settings give to everything."""
    scan, project = context.scan, Path(context.scan.tree.root)
    documents: dict[Scope, Node] = {}
    for name, kind in KINDS.items():
        if kind.in_project and (settings := read_json(scan, f".claude/{kind.settings_name}")):
            documents[Scope(name, kind, project, project / ".claude")] = settings
    context = context.with_settings_env(documents.values())
    for scope, settings in documents.items():
        vouched = None
        if scan.tree.is_dir(scope.label(scope.folder)):
            from hookpack.audit.surfaces.packs import scan_packs

            vouched = scan_packs(context, scope, settings, fingerprints)
        scan_settings(context, settings, vouched, project)
    if scan.agent_handlers:
        from hookpack.audit.surfaces.agents import scan_served_agents

        scan_served_agents(context)
    keys = {node.key for settings in documents.values() for node in settings.members}
    if keys & {"enabledPlugins", "extraKnownMarketplaces"}:
        from hookpack.audit.surfaces.plugins import scan_plugin_settings

        scan_plugin_settings(context, list(documents.values()))
    return context
