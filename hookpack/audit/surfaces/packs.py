"""A scope's installed packs, and the options that it gives them."""

import json
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nodes import Node, read_json, review_value
from hookpack.audit.surfaces.pack_folders import scan_folders
from hookpack.audit.surfaces.pack_zips import scan_zips
from hookpack.bundle.metadata import Metadata
from hookpack.project.options import declared_options
from hookpack.project.scopes import Scope
from hookpack.runtime._options import option_files
from hookpack.settings.entries import Entry, entries_of, is_listed


def scan_packs(
    context: Context, scope: Scope, settings: Node, fingerprints: Collection[str]
) -> Callable[[Entry], bool]:
    """Returns the test for an entry that the packs account for."""
    present = entries_of(settings.value) if isinstance(settings.value, dict) else []
    # A clone can bring the personal file along, though it is not meant to be committed.
    paths = map(Path, option_files(str(scope.folder), scope.name))
    files = [scope.label(path) for path in paths if path.is_relative_to(scope.base)]
    layers = [layer for file in files if (layer := read_json(context.scan, file))]
    zipped, of_zips = scan_zips(context, scope, present, fingerprints)
    in_folders, of_folders = scan_folders(context, scope, present, fingerprints)
    for metadata in zipped + in_folders:
        for layer in layers:
            for chosen in layer.within(metadata.name):
                scan_option(context, metadata, chosen)
    vouched = of_zips + of_folders
    if all(is_listed(entry, present) for entry in of_zips):
        own = [entry for entry in present if not is_listed(entry, vouched)]
        context.scan.own_hooks[f"{settings.place.file}#hooks"] = json.dumps(own, sort_keys=True)
    return lambda entry: is_listed(entry, vouched)


def scan_option(context: Context, metadata: Metadata, chosen: Node) -> None:
    option = declared_options(metadata).get(chosen.key)
    if option is None or chosen.value == option.default:
        return
    name = f"{metadata.name}.{chosen.key}"
    if option.runs or option.loosens:
        review_value(context.scan, f"{chosen.place.file}#{name}", chosen.value)
    if option.runs:
        scan_commands(context, name, chosen)
    elif option.loosens:
        context.via(f"option {name}", chosen.place).report("loosened-pack", chosen.word)


def scan_commands(context: Context, name: str, value: Node) -> None:
    for node in _commands(value):
        here = context.via(f"option {name}", node.place)
        if node.members:
            here.program("option", [word.word for word in node.members])
        elif node.value:
            here.shell("option", node.word)


def _commands(node: Node) -> Iterator[Node]:
    """A list of words may be one command or several, so it is read both ways."""
    if isinstance(node.value, str):
        yield node
    elif isinstance(node.value, list) and all(isinstance(each, str) for each in node.value):
        yield node
        yield from (member for member in node.members if " " in member.word)
    else:
        for member in node.members:
            yield from _commands(member)
