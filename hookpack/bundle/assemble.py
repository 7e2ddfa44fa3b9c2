"""From a pack's source folder to the files that get signed."""

import json
import re
from pathlib import Path

from hookpack.bundle.documents import read_document
from hookpack.bundle.errors import CannotAssemble
from hookpack.bundle.folder import read_folder
from hookpack.bundle.launcher import launcher_files
from hookpack.bundle.manifest import MANIFEST, SIGNATURE
from hookpack.bundle.metadata import HOOKS_FILE, PLUGIN_FILE, read_metadata
from hookpack.bundle.names import VCS_FOLDERS

_LEFT_OUT_AT_TOP = frozenset({"tests", ".venv", MANIFEST, SIGNATURE})
_LEFT_OUT_ANYWHERE = VCS_FOLDERS | {
    ".gitattributes",
    ".gitignore",
    ".DS_Store",
    "Thumbs.db",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
}
_EDITOR_LEFTOVERS = ("~", ".swp")


def assemble(source_dir: Path, version: str | None = None) -> dict[str, bytes]:
    """Return a whole plugin, unsigned. `version` replaces the one in plugin.json.

    A plugin that does not use the launcher keeps every byte of the files that it ships.
    """
    files = read_folder(source_dir, _is_left_out, inner_links=True)
    if PLUGIN_FILE not in files and HOOKS_FILE in files:
        # The client needs no plugin.json, but a bundle's name must be under its signature.
        name = "-".join(re.findall("[a-z0-9]+", source_dir.resolve().name.lower()))
        files[PLUGIN_FILE] = (json.dumps({"name": name}, indent=2) + "\n").encode()
    if version is not None:
        plugin = {**read_document(files, PLUGIN_FILE).table, "version": version}
        files[PLUGIN_FILE] = (json.dumps(plugin, indent=2) + "\n").encode()
    if HOOKS_FILE not in files:
        from hookpack.bundle.rules_pack import is_rules_source, wiring_files

        if is_rules_source(files):
            files |= wiring_files(files)
    metadata = read_metadata(files)
    if not metadata.uses_launcher:
        return files
    added = launcher_files(files, metadata)
    if taken := sorted(added.keys() & files.keys()):
        raise CannotAssemble(
            f"{source_dir / taken[0]} has a name that the launcher needs; rename it"
        )
    return dict(sorted((files | added).items()))


def _is_left_out(name: str) -> bool:
    return (
        name in _LEFT_OUT_AT_TOP
        or name.rpartition("/")[2] in _LEFT_OUT_ANYWHERE
        or name.endswith(_EDITOR_LEFTOVERS)
    )
