"""Output that no hook's reply can change, under the real client."""

import pytest

from tests.packs.protect_files.test_second_net import BASH, MARKER, VALUE, box
from tests.support.tools import need

__all__ = ["box"]


def run(box, *commands, env=None):
    return box.session([[("Bash", {"command": each})] for each in commands], args=BASH, env=env)


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_failed_commands_output_is_masked_and_keeps_its_status(box, shell):
    box.project = box.project.rename(box.root / "it's my $HOME")
    box.write("show.sh", "cat .env; exit 3")
    box.write("crash.py", "raise KeyError(open('.env').read())")
    session = run(
        box,
        "sh show.sh",
        "python3 crash.py",
        "set -eux; export HOME=/nowhere PATH=/bin; sh show.sh",
        "seq 30000; printf '\\377'; sh show.sh || exit 4",
        "command grep -r API_KEY . nosuch",
        env={"SHELL": need(shell)},
    )
    starts = [result.text.split("\n")[0] for result in session.tool_results]
    assert starts == [f"Exit code {status}" for status in (3, 1, 3, 4, 2)]
    assert session.tool_results[0].text == f"Exit code 3\nAPI_KEY={MARKER}\nNODE_ENV=development"
    assert "run.sh" not in session.tool_results[2].text
    assert not session.model_saw(VALUE)
    assert session.model_saw("Never write a marker")
    assert "API_KEY from .env in the output of a failed command" in box.hookpack("log").stdout


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_commands_own_exit_trap_runs_as_well(box, shell):
    box.write("show.sh", "cat .env; exit 3")
    session = run(
        box,
        "set -e; trap 'echo cleaned $?' EXIT INT; sh show.sh",
        "trap 'echo cleaned' EXIT; trap - EXIT; sh show.sh",
        "trap 'echo cleaned $?' EXIT; (trap 'echo inner' EXIT); echo done",
        env={"SHELL": need(shell)},
    )
    shown = f"Exit code 3\nAPI_KEY={MARKER}\nNODE_ENV=development"
    texts = [result.text for result in session.tool_results]
    assert texts == [f"{shown}\ncleaned 3", shown, "inner\ndone\ncleaned 0"]


def test_at_user_scope_too(box):
    box.hookpack("uninstall", "protect-files", "--yes")
    box.install("protect-files", scope="user")
    box.write("show.sh", "cat .env; exit 3")
    assert MARKER in run(box, "sh show.sh").tool_results[0].text


def test_a_file_of_the_commands_own_is_not_rewritten(box):
    box.write("show.sh", "cat .env; exit 3")
    run(box, "exec > local.log; sh show.sh")
    assert VALUE in (box.project / "local.log").read_text()


def test_the_long_output_that_the_client_keeps_is_masked(box):
    box.write("long.sh", "seq 40000; cat .env")
    run(box, "sh long.sh")
    (kept,) = box.home.glob(".claude/projects/*/*/tool-results/*")
    assert kept.read_text().endswith(f"40000\nAPI_KEY={MARKER}\nNODE_ENV=development\n")


def test_a_monitors_event_arrives_masked(box):
    box.write("show.sh", "cat .env")
    watch = {"command": "sh show.sh", "description": "x", "timeout_ms": 60000, "persistent": False}
    turns = [[("Monitor", watch)], [("Bash", {"command": "sleep 1"})], "ok"]
    box.session(turns, args=["--allowedTools", "Bash,Monitor"])
    session = box.session(["ok"], "go on", ["-c"])
    assert session.model_saw(f"API_KEY={MARKER}")
    assert not session.model_saw(VALUE)


def test_a_failed_command_in_a_folder_outside_the_project(box):
    box.write("../other/.env", f"B_KEY={VALUE[::-1]}")
    box.write("../other/show.sh", "cut -d= -f2 .env; exit 1")
    assert "[hookpack masked B_KEY" in run(box, "cd ../other && sh show.sh").tool_results[0].text
