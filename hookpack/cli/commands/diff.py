"""`hookpack diff`."""

from pathlib import Path

import click

from hookpack.cli.projects import in_each_project
from hookpack.cli.ui import output
from hookpack.cli.ui.changes import show_change
from hookpack.project.comparison import FileChange, compare, unpack
from hookpack.project.history import files_at, files_now
from hookpack.project.scopes import open_scope


@click.command("diff", short_help="Show the code that changed inside the packs since a revision.")
@click.argument("revision", metavar="[REV]", required=False)
def command(revision: str | None) -> int:
    """Show what changed inside the project's packs since REV, by default the last commit.

    It works in git, Mercurial and Subversion, and runs none of the packs' code.

    \b
    Examples:
      hookpack diff
      hookpack diff origin/main
    """

    def diff_in(project: Path) -> int:
        scope = open_scope(project, "project")
        old = unpack(files_at(project, scope.label(scope.folder), revision))
        new = unpack(files_now(scope.folder))
        changes = compare(old.files, new.files)
        since = revision or "the last commit"
        if changes:
            output.line(f"Changed inside the packs since {since}:", color="bold")
            _show(changes, set(old.files), set(new.files))
        elif not new.faults:
            output.line(f"No code has changed inside the packs since {since}.")
        for fault in old.faults:
            output.warn(f"At {since}, {fault}")
        for fault in new.faults:
            output.failure(fault)
        return 1 if new.faults else 0

    return in_each_project(diff_in)


def _show(changes: dict[FileChange, list[str]], old: set[str], new: set[str]) -> None:
    holders = [name for names in changes.values() for name in names]
    for name in sorted({*holders} | (old ^ new)):
        if name not in new:
            output.line(f"  {name}: removed")
        elif name not in old:
            output.line(f"  {name}: added")
        else:
            output.line(f"  {name}: {output.count(holders.count(name), 'file')}")
    output.line()
    for change, names in changes.items():
        if not new.intersection(names):
            continue  # The line above says all there is to say of a removed pack.
        if not change.path.startswith(f"{names[0]}/"):
            change = change._replace(path=f"{change.path} (in {', '.join(names)})")
        show_change(change, folded=False)
