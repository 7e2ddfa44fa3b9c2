"""One pack from a team's index goes into 200 git repositories that have none."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import Case, NewBox, command
from benchmarks.plugins import join_marketplace
from tests.support.sandbox import Sandbox
from tests.teams.team import PACK, Team

REPOSITORIES = 200
SAMPLE = 4  # The client starts once for each repository, so its time is proportional.


def cases(new_box: NewBox) -> Iterator[Case]:
    team = Team(new_box())
    team.publish(team.new_pack())
    yield plugin_install(new_box(), team)
    yield hookpack_install(new_box(), team)


def hookpack_install(box: Sandbox, team: Team) -> Case:
    team.join(box)
    folders = repositories(box, REPOSITORIES)
    each = [word for folder in folders for word in ("-C", str(folder))]
    return command(
        box,
        *(*each, "install", f"acme/{PACK}", "--yes"),
        label=f"`install` in {REPOSITORIES} repositories",
        slow=True,
        at_most=0.1,
        prepare=lambda: empty(folders),
        worked=lambda _: all_have_the_pack(folders),
    )


def plugin_install(box: Sandbox, team: Team) -> Case:
    """The client installs the very same bundle, from a local marketplace that it already has."""
    shutil.unpack_archive(next(team.index.rglob("*.zip")), box.root / "market" / PACK)
    client = join_marketplace(box, box.root / "market")
    folders = repositories(box, SAMPLE)
    each = f'for dir; do cd "$dir" && "$0" plugin install {PACK}@team --scope project || exit; done'

    def forget() -> None:
        empty(folders)
        (box.home / ".claude/plugins/installed_plugins.json").unlink(missing_ok=True)

    return Case(
        f"`plugin install` in {SAMPLE}, times {REPOSITORIES // SAMPLE}",
        box,
        ["/bin/sh", "-c", each, client, *map(str, folders)],
        scale=REPOSITORIES / SAMPLE,
        prepare=forget,
        worked=lambda _: all_have_the_pack(folders),
    )


def repositories(box: Sandbox, count: int) -> list[Path]:
    box.write("src/app.py", "")
    box.git_init()
    return [shutil.copytree(box.project, box.root / f"repos/{n}") for n in range(count)]


def empty(folders: list[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder / ".claude", ignore_errors=True)


def all_have_the_pack(folders: list[Path]) -> bool:
    return all(PACK in (folder / ".claude/settings.json").read_text() for folder in folders)
