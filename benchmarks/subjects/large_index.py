"""`search` and `install` from an HTTPS index on loopback, of 5,000 versions and of five."""

import shutil
from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, command
from benchmarks.team_index import SIZES, user_of_index
from tests.support.sandbox import Sandbox
from tests.teams.team import PACK


def cases(new_box: NewBox) -> Iterator[Case]:
    boxes = {size: user_of_index(new_box(), new_box(), size) for size in SIZES}
    few, many = (search(box, size) for size, box in boxes.items())
    yield from (few, many)
    few, many = (install(box, size) for size, box in boxes.items())
    many.versus = few
    yield from (few, many)


def search(box: Sandbox, size: int) -> Case:
    return command(
        box, "search", "house", label=f"`search`, {size:,} versions", at_most=2, says="1.4.0"
    )


def install(box: Sandbox, size: int) -> Case:
    return command(
        box,
        *("install", f"acme/{PACK}", "--yes"),
        label=f"`install`, {size:,} versions",
        at_most=2,
        prepare=lambda: shutil.rmtree(box.project / ".claude", ignore_errors=True),
        worked=lambda _: PACK in (box.project / ".claude/settings.json").read_text(),
    )
