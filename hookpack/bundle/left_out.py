"""The parts of a plugin that only the client's own plugin loader can use."""

from collections.abc import Mapping

from hookpack.bundle.documents import read_document
from hookpack.bundle.metadata import PLUGIN_FILE

# Each part's words, its usual place, and the key of plugin.json that can hold it instead.
_PARTS = (
    ("skills", "skills", "skills"),
    ("agents", "agents", "agents"),
    ("slash commands", "commands", "commands"),
    ("output styles", "output-styles", "outputStyles"),
    ("MCP servers", ".mcp.json", "mcpServers"),
    ("language servers", ".lsp.json", "lspServers"),
    ("monitors", "monitors", "monitors"),
    ("settings", "settings.json", "settings"),
    ("dependencies on other plugins", None, "dependencies"),
    ("userConfig options (set CLAUDE_PLUGIN_OPTION_KEY in the environment)", None, "userConfig"),
)


def parts_left_out(files: Mapping[str, bytes]) -> list[str]:
    tops = {path.partition("/")[0] for path in files}
    plugin = read_document(files, PLUGIN_FILE).table
    return [words for words, top, key in _PARTS if top in tops or plugin.get(key)]
