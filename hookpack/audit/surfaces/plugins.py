"""Plugins and marketplaces: those in the folder are audited, the others named."""

import os
import posixpath

from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.hooks import scan_hooks
from hookpack.audit.surfaces.instructions import markdown_files
from hookpack.audit.surfaces.nodes import Node, list_folder, read_json, review_value
from hookpack.audit.surfaces.servers import scan_server_file, scan_servers
from hookpack.audit.surfaces.settings import scan_settings
from hookpack.audit.surfaces.skills import scan_components, scan_markdown, scan_skills
from hookpack.diagnostics import Place

MARKETPLACE_FILE = ".claude-plugin/marketplace.json"
_OFFICIAL = "claude-plugins-official"


def scan_plugin_settings(context: Context, documents: list[Node]) -> None:
    declared = set()
    for settings in documents:
        for key in ("extraKnownMarketplaces", "enabledPlugins"):
            for node in settings.each(key):
                review_value(context.scan, f"{node.place.file}#{key}", node.value)
        for market in settings.within("extraKnownMarketplaces"):
            declared.add(market.key)
            _scan_source(context.via(f"marketplace {market.key}", market.place), market)
    for plugin in (node for each in documents for node in each.within("enabledPlugins")):
        if plugin.value is False:
            continue
        here = context.via("enabledPlugins", plugin.place)
        here.lists("plugin", plugin.key)
        market_name = plugin.key.rpartition("@")[2]
        if market_name not in declared:
            here.report("remote-plugin", plugin.key, "low" if market_name == _OFFICIAL else None)
            _scan_marketplace(here, MARKETPLACE_FILE, "")


def scan_offered_plugins(context: Context, folder: str) -> None:
    """A plugin or a marketplace that the repository offers, and need not enable."""
    _scan_marketplace(context, posixpath.join(folder, MARKETPLACE_FILE), folder)
    if context.scan.tree.is_file(posixpath.join(folder, ".claude-plugin/plugin.json")):
        scan_plugin(context, folder)


def _scan_source(context: Context, market: Node) -> None:
    for source in market.each("source"):
        if source.text("source") == "settings":
            _scan_listing(context, source, "")
            continue
        is_local = source.text("source") in ("directory", "file") or not source.members
        rel = context.inside(source.text("path") or source.word) if is_local else None
        if rel is None:
            _remote(context, source)
        elif rel.endswith(".json"):
            root = posixpath.dirname(rel).removesuffix(".claude-plugin").rstrip("/")
            _scan_marketplace(context, rel, root)
        else:
            _scan_marketplace(context, posixpath.join(rel, MARKETPLACE_FILE), rel)


def _remote(context: Context, source: Node) -> None:
    origin = next(filter(None, map(source.text, ("repo", "url", "package", "path"))), source.word)
    context.lists("plugin", origin)
    pinned = source.text("sha") or source.text("repo").startswith("anthropics/")
    context.report("remote-plugin", origin, "low" if pinned else None)
    for key in ("command", "headersHelper"):
        if command := source.text(key):
            context.shell("helper", command)


def _scan_marketplace(context: Context, rel: str, root: str) -> None:
    if context.scan.first_visit("marketplace", rel) and (listing := read_json(context.scan, rel)):
        _scan_listing(context, listing, root)


def _scan_listing(context: Context, listing: Node, root: str) -> None:
    bases = {root, *(posixpath.join(root, n.word) for n in listing.each("metadata", "pluginRoot"))}
    for entry in listing.within("plugins"):
        name = entry.text("name")
        here = context.via(f"plugin {name}", entry.place)
        for source in entry.each("source"):
            review_value(context.scan, f"{entry.place.file}#{name}.source", source.value)
            paths = [
                posixpath.join(context.scan.tree.root, base, source.word) for base in sorted(bases)
            ]
            folders = [rel for rel in map(context.inside, paths) if rel is not None]
            if source.members or not folders:
                _remote(here, source)
                folders = [root]
            else:
                for folder in folders:
                    scan_plugin(here, folder)
            # A listing may itself declare the plugin's hooks and servers.
            _scan_manifest(in_plugin(here, folders[-1]), entry, folders[-1])


def in_plugin(context: Context, folder: str) -> Context:
    root = os.path.normpath(os.path.join(context.scan.tree.root, folder))
    return context.with_env({"CLAUDE_PLUGIN_ROOT": root})


def scan_plugin(context: Context, folder: str) -> None:
    scan = context.scan
    if not scan.first_visit("plugin", folder):
        return
    context = in_plugin(context, folder)
    _scan_hook_file(context, posixpath.join(folder, "hooks/hooks.json"))
    _scan_monitors(context, read_json(scan, posixpath.join(folder, "monitors/monitors.json")))
    scan_server_file(context, posixpath.join(folder, ".mcp.json"))
    scan_server_file(context, posixpath.join(folder, ".lsp.json"), "lsp")
    if manifest := read_json(scan, posixpath.join(folder, ".claude-plugin/plugin.json")):
        _scan_manifest(context, manifest, folder)
    if settings := read_json(scan, posixpath.join(folder, "settings.json")):
        scan_settings(context, settings)
    for inner in scan_components(context, folder):
        scan_plugin(context, inner)
    # The client puts this folder on the PATH of the agent's commands.
    for name in list_folder(scan, programs := posixpath.join(folder, "bin")):
        if scan.tree.is_file(rel := posixpath.join(programs, name)):
            here = context.via("plugin program", Place(rel, 1))
            here.program("plugin", [f"./{rel}"], scan.tree.root)


def _scan_manifest(context: Context, manifest: Node, folder: str) -> None:
    for node in manifest.members:
        if node.key in ("hooks", "mcpServers", "lspServers", "monitors"):
            name = f"{node.place.file}#{manifest.text('name')}.{node.key}"
            review_value(context.scan, name, node.value)
        elif node.key not in ("commands", "agents", "skills"):
            continue
        for item in node.items:
            if not isinstance(item.value, str):
                _scan_inline(context, node.key, item)
            elif (rel := _component(context, folder, item)) is not None:
                _scan_path(context, node.key, rel)


def _component(context: Context, folder: str, item: Node) -> str | None:
    rel = context.inside(posixpath.join(context.scan.tree.root, folder, context.expand(item.word)))
    if rel is None or "://" in item.word or rel.endswith((".mcpb", ".dxt")):
        _remote(context.via("plugin component", item.place), item)
        return None
    return rel


def _scan_inline(context: Context, key: str, item: Node) -> None:
    if key == "hooks":
        for events in list(item.each("hooks")) or [item]:
            scan_hooks(context, events)
        for modules in item.each("modules"):
            for module in modules.items:
                _scan_mod(context.via("mod", module.place), module)
    elif key == "monitors":
        _scan_monitors(context, item)
    elif key.endswith("Servers"):
        scan_servers(context, item, key[:3])


def _scan_mod(context: Context, module: Node) -> None:
    """Its path starts from the file that names it."""
    from hookpack.audit.follow import starts

    context.lists("mod", module.word)
    context.report("plugin-mod", module.word)
    rel = posixpath.join(posixpath.dirname(module.place.file), context.expand(module.word))
    starts.mod(context, rel)


def _scan_path(context: Context, key: str, rel: str) -> None:
    if key == "hooks":
        _scan_hook_file(context, rel)
    elif key == "monitors":
        _scan_monitors(context, read_json(context.scan, rel))
    elif key.endswith("Servers"):
        scan_server_file(context, rel, key[:3])
    elif key == "skills":
        for inner in scan_skills(context, rel):
            scan_plugin(context, inner)
    else:
        for path in markdown_files(context.scan, rel) if context.scan.tree.is_dir(rel) else [rel]:
            scan_markdown(context, path, key[:-1])


def _scan_hook_file(context: Context, rel: str) -> None:
    if context.scan.first_visit("hooks", rel) and (document := read_json(context.scan, rel)):
        review_value(context.scan, rel, document.value)
        _scan_inline(context, "hooks", document)


def _scan_monitors(context: Context, monitors: Node | None) -> None:
    for monitor in monitors.items if monitors else ():
        for command in monitor.each("command"):
            name = f"monitor {monitor.text('name')}"
            context.scan.review(f"{command.place.file}#{name}", command.word)
            context.via(name, command.place).shell("helper", command.word)
