"""`hookpack search`."""

import click

from hookpack.cli.common import format_option, managed_option
from hookpack.cli.ui import output
from hookpack.cli.ui.progress import open_catalog
from hookpack.errors import HookpackError
from hookpack.install.search import Match, search_builtin, search_index


@click.command("search", short_help="Find packs, built in or in your indexes.")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@managed_option
@format_option
def command(words: tuple[str, ...], style: str) -> int:
    """List the packs whose name, description or keywords hold every WORD.

    \b
    Examples:
      hookpack search
      hookpack search perforce --format json
    """
    catalog = open_catalog()
    wanted = " ".join(words).casefold().split()
    matches = search_builtin(wanted)
    status = 0
    for source in catalog.sources():
        try:
            matches += search_index(catalog.open(source), wanted)
        except HookpackError as error:
            output.failure(error)
            status = 1
    if style == "json":
        output.report({"packs": [_row(match) for match in matches]})
    elif matches:
        _show(matches)
    else:
        output.say(f"No pack matches {' '.join(words)!r}. `hookpack search` lists them all.")
    return status


def _row(match: Match) -> dict[str, str]:
    return dict(zip(("name", "version", "index", "description"), match, strict=True))


def _show(matches: list[Match]) -> None:
    name_width = min(max(len(match.request) for match in matches), 32)
    rows = []
    for match in matches:
        rows.append(f"{match.request:<{name_width}}  {match.version}")
        if match.description:
            rows.append(f"  {match.description[:300]}")
    output.lines(rows)
