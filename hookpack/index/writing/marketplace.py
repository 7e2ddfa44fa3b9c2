"""The index as a marketplace of the client's: each pack's best version, unpacked and listed.

All of this follows from the registry, so any write brings it up to date, and none of it is signed.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from hookpack.bundle.metadata import NAME_PATTERN
from hookpack.errors import HookpackError
from hookpack.index.registry import Release
from hookpack.index.verify.rules import VerifiedIndex
from hookpack.index.versions import best_version
from hookpack.index.writing.errors import CannotWriteIndex

MARKETPLACE_FILE = ".claude-plugin/marketplace.json"
# Not `plugins/`, where a repository that is a marketplace already may keep its sources.
PLUGINS = "signed-plugins"
_ATTRIBUTES = b"* -text -ident -filter !working-tree-encoding\n"

Folders = dict[str, Mapping[str, bytes]]  # Each is replaced whole, and an empty one is deleted.
_Read = Callable[[str], bytes | None]


def marketplace_changes(index: VerifiedIndex, read: _Read) -> tuple[Folders, dict[str, bytes]]:
    """Entries and keys that someone else has put in the marketplace's file stay."""
    document = _document(read(MARKETPLACE_FILE), index.registry.name)
    listed = {each["name"]: each for each in document["plugins"] if _is_ours(each)}
    entries = [each for each in document["plugins"] if not _is_ours(each)]
    taken = {each.get("name") for each in entries}
    folders: Folders = {f"{PLUGINS}/{name}": {} for name in listed}
    for name in sorted(index.registry.packs.keys() - taken):
        folder = f"{PLUGINS}/{name}"
        for release in _best_first(index, name):
            if listed.get(name, {}).get("version") == release.version:
                del folders[folder]
            elif files := _files(index, name, release, read):
                folders[folder] = files
            else:
                continue
            about = {"version": release.version, "description": release.description}
            entries.append({**listed.get(name, {}), "name": name, "source": f"./{folder}", **about})
            break
    if not folders:
        return {}, {}
    text = json.dumps({**document, "plugins": entries}, indent=2) + "\n"
    return folders, {f"{PLUGINS}/.gitattributes": _ATTRIBUTES, MARKETPLACE_FILE: text.encode()}


def _document(data: bytes | None, name: str) -> dict[str, Any]:
    try:
        document = json.loads(data or b"{}")
        if not all(isinstance(each.get("name"), str) for each in document.get("plugins", [])):
            raise ValueError("a plugin has no name")
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise CannotWriteIndex(
            f"The index's {MARKETPLACE_FILE} is not a marketplace: {error}. Nothing was changed. "
            "Correct it, or delete it to have it written anew."
        ) from error
    about = {"name": name, "owner": {"name": name}, "description": f"The packs of the index {name}"}
    return {**about, "plugins": [], **document}


def _is_ours(entry: dict[str, Any]) -> bool:
    return _is_pack_name(entry["name"]) and entry.get("source") == f"./{PLUGINS}/{entry['name']}"


def _is_pack_name(name: str) -> bool:
    return re.fullmatch(NAME_PATTERN, name) is not None


def _best_first(index: VerifiedIndex, name: str) -> Iterator[Release]:
    releases = index.registry.releases(name) if _is_pack_name(name) else {}
    while version := best_version(releases):
        release = releases.pop(version)
        keys = (release.signer, release.publisher)
        if not index.pin.withdrawal(name, version, release.digest, keys):
            yield release


def _files(index: VerifiedIndex, name: str, release: Release, read: _Read) -> Mapping[str, bytes]:
    """None of a release that `install` would refuse. Its fault must not hold up a revocation."""
    try:
        archive = index.release(name, release.version).archive
        return index.accept_archive(name, release, (archive and read(archive.path)) or b"").files
    except HookpackError:
        return {}
