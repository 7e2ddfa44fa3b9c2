"""A revocation reaches the laptop, and the pack stops there."""

import os
import time

import pytest

from tests.install.plugins import flat, plugin, zipped
from tests.teams.team import PACK

COMMAND = "echo terraform destroy"
REASON = "It leaks tokens"


def _revoke(team, request=f"{PACK}==1.0.0"):
    team.manage("revoke", request, "--reason", REASON)


def _fire(box, **fields):
    return box.fire("PreToolUse", tool_name="Bash", tool_input={"command": COMMAND}, **fields)


def _wait_for(path):
    deadline = time.monotonic() + 120
    while not path.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert path.exists()


@pytest.fixture
def laptop(team, box):
    team.join(box)
    box.install(PACK)
    assert _fire(box).blocked  # The next run is warm.
    return box


def test_a_warm_pack_stops_and_says_why_in_each_session(team, laptop):
    _revoke(team)
    laptop.hookpack("verify")
    laptop.hookpack("audit")
    assert _fire(laptop).blocked  # Neither has asked the index.
    laptop.hookpack("list")
    outcomes = [_fire(laptop, session_id=session) for session in ("a", "a", "b")]
    assert not any(outcome.blocked for outcome in outcomes)
    assert [REASON in outcome.message for outcome in outcomes] == [True, False, True]
    assert REASON in laptop.hookpack("log").stdout
    team.publish(team.pack, "1.0.1")
    laptop.hookpack("upgrade", "--yes")
    assert _fire(laptop).blocked


def test_a_revoked_pack_stops_under_the_real_client(team, laptop):
    _revoke(team)
    laptop.hookpack("search")
    args = ("--allowedTools", "Bash", "--output-format", "stream-json", "--verbose")
    session = laptop.session([[("Bash", {"command": COMMAND})], "Done."], args=args)
    assert not session.tool_results[0].is_error
    assert REASON in session.stdout


def test_a_plugin_with_its_own_command_stops(team, box):
    hook = {"type": "command", "command": "exit 2", "onFailure": "block"}
    team.publish(zipped(team.box, plugin(hooks={"PreToolUse": hook})))
    team.join(box)
    box.install("team")
    assert _fire(box).blocked
    _revoke(team, "team==1.0.0")
    box.hookpack("search")
    outcome = _fire(box)
    assert (outcome.blocked, REASON in outcome.message) == (False, True)


@pytest.mark.parametrize("is_reformatted", [False, True])
def test_a_revoked_publisher_stops_its_packs_and_no_others(team, laptop, is_reformatted):
    key = team.keygen("ci")
    team.manage("keys", "add", key)
    hook = {"type": "command", "command": "echo theirs >&2; exit 2"}
    team.publish(zipped(team.box, plugin(hooks={"PreToolUse": hook})), key=key)
    laptop.install("team")
    if is_reformatted:
        lock = laptop.project / ".claude/hookpack/lock.toml"
        lock.write_text(lock.read_text().replace(" = ", "   = ").replace("\n", "\n  "))
    team.manage("keys", "revoke", key, "--reason", REASON)
    laptop.hookpack("search")
    outcome = _fire(laptop)
    assert REASON in outcome.message
    assert (PACK in outcome.reason, "theirs" in outcome.reason) == (True, False)


def test_only_the_managed_folder_revokes_a_managed_pack(team, box, managed):
    team.join(box)
    managed.install(PACK)
    _revoke(team)
    box.hookpack("search")
    assert managed.tool("Bash", command=COMMAND).blocked
    assert "REVOKED" in flat(managed.hookpack("verify", "--refresh", check=False))
    box.hookpack("index", "remove", "acme")
    outcome = managed.tool("Bash", command=COMMAND)
    assert (outcome.blocked, REASON in outcome.message) == (False, True)
    assert "REVOKED" in flat(managed.hookpack("verify", check=False))


def test_a_command_refreshes_the_indexes_that_it_did_not_need_once_a_day(team, box):
    state = box.home / ".local/state/hookpack"
    team.join(box)
    _revoke(team)
    box.hookpack("list", "--offline")
    assert not (state / "refreshed").exists()
    box.hookpack("list")
    _wait_for(state / "revoked.json")
    stamp = state / "refreshed/acme"
    for hours, is_due in ((23, False), (25, True)):
        then = int(time.time()) - hours * 3600
        os.utime(stamp, (then, then))
        box.hookpack("list")
        assert (stamp.stat().st_mtime > then) == is_due


def test_the_gate_learns_of_it_and_yes_never_passes_over_it(team, laptop):
    laptop.write(laptop.bin / "claude", "#!/bin/sh\necho started\n", 0o755)
    laptop.hookpack("trust", "--yes")
    _revoke(team)
    assert laptop.hookpack("claude").stdout == "started\n"
    _wait_for(laptop.home / ".local/state/hookpack/revoked.json")
    assert not _fire(laptop).blocked
    for words in (["claude"], ["trust", "--yes"], ["audit"]):
        done = laptop.hookpack(*words, check=False)
        assert (done.returncode, REASON in flat(done), "revoked-pack" in flat(done)) == (
            1,
            True,
            True,
        )
        assert (done.stdout + done.stderr).count("\n") < 40
    laptop.hookpack("trust", "--yes", "--accept", "revoked-pack")
    assert laptop.hookpack("claude").stdout == "started\n"


def test_hooks_that_revocation_cannot_stop_are_named(team, box):
    hooks = {
        "PreToolUse": {"type": "command", "command": "true"},
        "Stop": {"type": "prompt", "prompt": "Is it done?"},
    }
    team.publish(zipped(team.box, plugin(hooks=hooks)))
    team.join(box)
    box.install("team")
    _revoke(team, "team==1.0.0")
    assert "still runs its prompt hooks" in flat(box.hookpack("list"))
    assert "hooks that are not commands" in _fire(box).message


def test_a_pack_with_no_command_tells_of_its_revocation_at_the_start(team, box):
    team.publish(zipped(team.box, plugin(hooks={"Stop": {"type": "prompt", "prompt": "Done?"}})))
    team.join(box)
    box.install("team")
    assert box.fire("SessionStart").message == ""
    _revoke(team, "team==1.0.0")
    box.hookpack("search")
    assert REASON in box.fire("SessionStart").message
    box.hookpack("uninstall", "team")
    assert not (box.project / ".claude").exists()


def test_upgrade_fails_while_a_revoked_pack_stays(team, laptop):
    _revoke(team)
    done = laptop.hookpack("upgrade", "--yes", check=False)
    assert done.returncode == 1 and f"take its place: {PACK}" in flat(done)
    laptop.hookpack("upgrade", "--dry-run")
