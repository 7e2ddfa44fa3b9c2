"""A user's own configuration, which applies in every project."""

import json
import os
from collections.abc import Collection
from pathlib import Path

from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.agents import scan_agents
from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.instructions import markdown_files, scan_instructions
from hookpack.audit.surfaces.nodes import as_node, read_json
from hookpack.audit.surfaces.packs import scan_packs
from hookpack.audit.surfaces.plugins import scan_plugin, scan_plugin_settings
from hookpack.audit.surfaces.servers import scan_server_file, scan_servers
from hookpack.audit.surfaces.settings import scan_settings
from hookpack.audit.surfaces.skills import scan_components
from hookpack.diagnostics import Place
from hookpack.project.scopes import KINDS, Scope, user_base
from hookpack.runtime.files import read_start

_MAX_STATE_BYTES = 256 << 20


def scan_home(scan: Scan, fingerprints: Collection[str]) -> None:
    home = Path(scan.tree.root)
    base = scan.tree.relative(str(user_base())) or ".claude"
    context = Context(scan, {"CLAUDE_PROJECT_DIR": os.path.abspath("/project")})
    if settings := read_json(scan, f"{base}/settings.json"):
        context = context.with_settings_env([settings])
        scope = Scope("user", KINDS["user"], home, home / base)
        # Its files are named from the root of the tree, as a project's are.
        vouched = scan_packs(context, _InHome(*scope), settings, fingerprints)
        scan_settings(context, settings, vouched)
        scan_plugin_settings(context, [settings])
    for folder in [*scan_components(context, base), *_installed_plugins(scan, base)]:
        scan_plugin(context, folder)
    for rel in (f"{base}/CLAUDE.md", *markdown_files(scan, f"{base}/rules")):
        scan_instructions(context, rel)
    scan_server_file(context, ".mcp.json")
    for rel in (".claude.json", f"{base}/.claude.json"):
        _scan_state(context, rel)
    scan_agents(context)


class _InHome(Scope):
    def label(self, path: Path) -> str:
        return path.relative_to(self.project).as_posix()


def _installed_plugins(scan: Scan, base: str) -> list[str]:
    listing = read_json(scan, f"{base}/plugins/installed_plugins.json")
    copies = [
        copy for plugin in (listing.within("plugins") if listing else ()) for copy in plugin.items
    ]
    return [rel for copy in copies if (rel := scan.tree.relative(copy.text("installPath")))]


def _scan_state(context: Context, rel: str) -> None:
    """The client keeps servers among its history, in a file too large for the usual reader."""
    data = read_start(os.path.join(context.scan.tree.root, rel), _MAX_STATE_BYTES)
    try:
        state = json.loads(data or b"{}")
        holders = [state, *state.get("projects", {}).values()]
        tables = [as_node("", each.get("mcpServers"), Place(rel, 1)) for each in holders]
    except (ValueError, AttributeError, RecursionError):
        context.scan.report("invalid-config", Place(rel, 1), (), "it is not the client's JSON")
        return
    for table in tables:
        scan_servers(context, table)
