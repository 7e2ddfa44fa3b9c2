"""`install` from a team's index, over HTTPS on loopback, with 5,000 versions and with five."""

import shutil
from collections.abc import Iterator

from benchmarks.cases import Case, NewBox
from benchmarks.team_index import SIZES, user_of_index
from tests.support.environment import ROOT
from tests.support.sandbox import Sandbox
from tests.teams.team import PACK

ROUNDS = 30


def cases(new_box: NewBox) -> Iterator[Case]:
    for size in SIZES:
        yield install(user_of_index(new_box(), new_box(), size), size)


def install(box: Sandbox, size: int) -> Case:
    return Case(
        f"`hookpack install acme/{PACK} --yes`, {size:,} versions",
        box,
        [str(ROOT / "bin/hookpack"), "install", f"acme/{PACK}", "--yes"],
        at_most=None if size == SIZES[0] else 2,
        prepare=lambda: shutil.rmtree(box.project / ".claude", ignore_errors=True),
        worked=lambda _: PACK in (box.project / ".claude/settings.json").read_text(),
    )
