"""Commands beside the client's own `plugin` commands, for the very same bundles."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.cases import Case, NewBox, command
from benchmarks.plugins import join_marketplace, plugin_folders
from benchmarks.projects import ONE_PACK, SIZES, TEN_PACKS, git_project, restorer
from tests.support.sandbox import Sandbox

SECONDS = 26
PACK = ONE_PACK[0]


def cases(new_box: NewBox) -> Iterator[Case]:
    market = plugin_folders(new_box(), TEN_PACKS)
    yield from from_nothing(new_box, market)
    for size, packs in SIZES.items():
        box = with_plugins(new_box(), market, [])
        install = plugin(box, "install", packs, prepare=restorer(box, box.home / ".claude"))
        box = with_plugins(new_box(), market, packs)
        uninstall = plugin(box, "uninstall", packs, prepare=restorer(box, box.home / ".claude"))
        box = with_plugins(new_box(), market, packs)
        update = plugin(box, "update", packs)
        listing = plugin(box, "list", packs, last=[])
        validate = plugin(box, "validate", packs, last=[str(market / PACK)])
        yield from (install, uninstall, update, listing, validate)

        box = git_project(new_box())
        yield beside(install, box, size, "install", *packs, "--yes", says="Installed", changes=True)
        box = git_project(new_box(), *packs)
        yield beside(uninstall, box, size, "uninstall", *packs, says=PACK, changes=True)
        box = git_project(new_box(), *packs)
        yield beside(update, box, size, "upgrade", "--yes", says="")
        yield beside(listing, box, size, "list", says=PACK)
        yield beside(validate, box, size, "verify", says=PACK)


def from_nothing(new_box: NewBox, market: Path) -> Iterator[Case]:
    """A first install takes the client two commands."""
    box = git_project(new_box())
    reset = restorer(box, box.home / ".claude")
    client = join_marketplace(box, market)
    line = f'"$0" plugin marketplace add "$1" && "$0" plugin install {PACK}@team'
    argv = ["/bin/sh", "-c", line, client, str(market)]
    label = "`plugin marketplace add`, then `plugin install`"
    yield (theirs := Case(label, box, argv, prepare=reset, worked=lambda output: PACK in output))
    options = {
        "from nothing": (),
        "with `--scope` and `--set`": ("--scope", "project", "--set", f'{PACK}.secret=["*.vault"]'),
    }
    for size, more in options.items():
        words = ("install", PACK, "--yes", *more)
        ours = beside(theirs, git_project(new_box()), size, *words, says="Installed", changes=True)
        ours.at_most = 0.5
        yield ours


def with_plugins(box: Sandbox, market: Path, packs: list[str]) -> Sandbox:
    client = join_marketplace(git_project(box), market)
    for pack in packs:
        box.run(client, "plugin", "install", f"{pack}@team")
    (box.bin / "claude").symlink_to(client)
    return box


def plugin(
    box: Sandbox, verb: str, packs: list[str], last: list[str] | None = None, **details: Any
) -> Case:
    """Apart from `list`, the client takes one plugin at a time."""
    times = 1 if verb == "list" else len(packs)
    return Case(
        f"`plugin {verb}`" + (f", times {times}" if times > 1 else ""),
        box,
        [str(box.bin / "claude"), "plugin", verb, *([f"{PACK}@team"] if last is None else last)],
        scale=times,
        worked=lambda output: PACK in output,
        **details,
    )


def beside(
    theirs: Case, box: Sandbox, size: str, *words: str, says: str, changes: bool = False
) -> Case:
    label = f"`{words[0]}`, {size}"
    case = command(box, *words, label=label, says=says, versus=theirs, at_most=1)
    if changes:
        case.prepare = restorer(box, box.project / ".claude")
    return case
