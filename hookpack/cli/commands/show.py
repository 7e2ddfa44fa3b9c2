"""`hookpack show`."""

from pathlib import Path
from typing import Any

import click

from hookpack.cli import completion
from hookpack.cli.common import format_option, managed_option, scope_option
from hookpack.cli.projects import chosen_scopes, in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.bundles import show_bundle
from hookpack.cli.ui.progress import open_catalog
from hookpack.install.candidate import Candidate
from hookpack.install.catalog import Catalog
from hookpack.install.resolve import resolve
from hookpack.project.copies import required_bundle
from hookpack.project.installed import find_installed
from hookpack.project.options import effective_options, read_options
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_trusted


@click.command("show", short_help="Describe a pack: what it runs, its options and commands.")
@click.argument("request", metavar="PACK", shell_complete=completion.known_names)
@scope_option("Show the copy installed at this scope.")
@managed_option
@format_option
def command(request: str, scope_name: str | None, style: str) -> int:
    """Describe an installed pack, one that is built in or in an index, or a bundle's ZIP.

    \b
    Examples:
      hookpack show protect-files
      hookpack show team-1.0.0.zip --format json
    """
    catalog = open_catalog()

    def show_in(project: Path) -> int:
        pack, scope = _find(catalog, chosen_scopes(project, scope_name), request)
        values = effective_options(pack.bundle.metadata, read_options(scope) if scope else [])
        if style == "json":
            output.report(_document(pack, scope, values))
        else:
            _show(pack, scope, values)
        return 0

    return in_each_project(show_in, style)


def _find(catalog: Catalog, scopes: list[Scope], request: str) -> tuple[Candidate, Scope | None]:
    found = find_installed(scopes, request)
    if found is None:
        return resolve(catalog, [request])[0], None
    bundle, locked = required_bundle(*found), found.locked
    return Candidate(request, bundle, locked.source, receipt=locked.receipt), found.scope


def _show(pack: Candidate, scope: Scope | None, values: dict[str, Any]) -> None:
    bundle, metadata = pack.bundle, pack.bundle.metadata
    state = f"installed at {scope.name} scope" if scope else "not installed"
    output.say(f"{metadata.name} {metadata.version} ({state})", color="bold")
    show_bundle(bundle, receipt=pack.receipt)
    output.line(f"  Digest {bundle.digest}")
    if scope and "README.md" in bundle.files:
        archive = scope.archive(metadata.name)
        place = scope.label(archive if archive.exists() else scope.folder / metadata.name)
        output.field("Manual", f"README.md in {place}")
    if metadata.options:
        output.line()
        output.say(f"Options (`hookpack config {metadata.name}.KEY VALUE`)", color="bold")
    for key, option in metadata.options.items():
        output.say(f"{key} ({option.type}) = {output.as_json(values[key])}", lead="  ")
        output.say(option.help, lead="      ")
    if metadata.commands:
        output.line()
        output.say(f"Commands (`hookpack run {metadata.name} COMMAND`)", color="bold")
    for name, text in metadata.commands.items():
        output.say(name, lead="  ")
        output.say(text, lead="      ")


def _document(pack: Candidate, scope: Scope | None, values: dict[str, Any]) -> dict[str, Any]:
    bundle, metadata = pack.bundle, pack.bundle.metadata
    return {
        "name": metadata.name,
        "version": metadata.version,
        "description": metadata.description,
        "scope": scope.name if scope else None,
        "digest": bundle.digest,
        "signer": bundle.signer,
        "trusted": is_trusted(bundle, receipt=pack.receipt),
        "index": pack.source.get("name"),
        "guard": metadata.guard,
        "capabilities": list(metadata.capabilities),
        "oldest_client": metadata.oldest_client,
        "hooks": [entry._asdict() for entry in metadata.entries],
        "options": {
            key: {**option._asdict(), "value": values[key]}
            for key, option in metadata.options.items()
        },
        "commands": metadata.commands,
    }
