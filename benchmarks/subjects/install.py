"""A pack goes into a git project that has none, for a user who has none."""

import json
import os
import shutil
from collections.abc import Iterator

from benchmarks.cases import OFFLINE_VARIABLE, Case, NewBox, Unavailable, find
from tests.support.client import CLIENT_VARIABLES
from tests.support.environment import ROOT
from tests.support.mock_model import MockModel
from tests.support.sandbox import Sandbox

ROUNDS = 30
PACKS = ["protect-files", "format-on-edit"]


def cases(new_box: NewBox) -> Iterator[Case]:
    yield plugin_install(new_box(), PACKS[0])
    for pack in PACKS:
        yield hookpack_install(new_box(), pack)


def hookpack_install(box: Sandbox, pack: str) -> Case:
    box.write("src/app.py", "")
    box.git_init()
    return Case(
        f"`hookpack install {pack} --yes`",
        box,
        [str(ROOT / "bin/hookpack"), "install", pack, "--yes"],
        at_most=0.5,
        prepare=lambda: shutil.rmtree(box.project / ".claude", ignore_errors=True),
        worked=lambda _: pack in (box.project / ".claude/settings.json").read_text(),
    )


def plugin_install(box: Sandbox, pack: str) -> Case:
    """The client installs the very same bundle, from a marketplace in a local folder."""
    if OFFLINE_VARIABLE not in os.environ:
        raise Unavailable("the client is only run in a network namespace")
    client = find(box, "claude")
    box.git_init()
    box.install(pack)
    market = box.root / "market"
    shutil.copytree(box.project / ".claude/hookpack" / pack, market / pack)
    shutil.rmtree(box.project / ".claude")
    plugins = [{"name": pack, "source": f"./{pack}"}]
    listing = {"name": "team", "owner": {"name": "team"}, "plugins": plugins}
    box.write(market / ".claude-plugin/marketplace.json", json.dumps(listing))
    box.env.update(CLIENT_VARIABLES)
    box.env["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{MockModel([]).server_port}"
    both = '"$0" plugin marketplace add "$1" && "$0" plugin install "$2"'
    return Case(
        "`claude plugin marketplace add` and `claude plugin install`",
        box,
        ["/bin/sh", "-c", both, client, str(market), f"{pack}@team"],
        prepare=lambda: shutil.rmtree(box.home / ".claude", ignore_errors=True),
        worked=lambda _: f"{pack}@team" in (box.home / ".claude/settings.json").read_text(),
    )
