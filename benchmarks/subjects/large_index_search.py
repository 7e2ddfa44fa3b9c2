"""`search` of a team's index, over HTTPS on loopback, with 5,000 versions and with five."""

from collections.abc import Iterator

from benchmarks.cases import Case, NewBox
from benchmarks.team_index import SIZES, user_of_index
from tests.support.environment import ROOT
from tests.teams.team import PACK

ROUNDS = 30


def cases(new_box: NewBox) -> Iterator[Case]:
    for size in SIZES:
        yield Case(
            f"`hookpack search house`, {size:,} versions",
            user_of_index(new_box(), new_box(), size),
            [str(ROOT / "bin/hookpack"), "search", "house"],
            at_most=None if size == SIZES[0] else 2,
            worked=lambda output: PACK in output and "1.4.0" in output,
        )
