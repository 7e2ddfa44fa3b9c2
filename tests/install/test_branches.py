"""Installs on branches, with real git: merges, old branches and worktrees."""

import json

import pytest

from hookpack.install.merging import sides
from tests.install.plugins import COMMAND, HTTP, flat, install, plugin, snapshot

SETTINGS = ".claude/settings.json"
LOCK = ".claude/hookpack/lock.toml"
MINE = '{\n  "model": "opus"\n}\n'


def commit(box):
    box.git("add", "--all")
    box.git("commit", "--quiet", "--message=Change")


def merge(box, ours, theirs, style="merge"):
    """Make each change on a branch of its own, and merge. Returns the files in conflict."""
    box.git_init()
    box.git("checkout", "--quiet", "-b", "other")
    theirs()
    commit(box)
    box.git("checkout", "--quiet", "main")
    ours()
    commit(box)
    box.git("-c", f"merge.conflictStyle={style}", "merge", "other", check=False)
    return box.git("diff", "--name-only", "--diff-filter=U").stdout.split()


def installed(box):
    packs = json.loads(box.hookpack("verify", "--format=json").stdout)["packs"]
    return {pack["name"]: pack["version"] for pack in packs}


@pytest.mark.parametrize(
    ("base", "style"),
    [((), "merge"), (("compact-restore",), "merge"), (("config-guard",), "diff3")],
)
def test_one_install_settles_two_branches_packs(box, base, style):
    box.write(SETTINGS, MINE)
    if base:
        box.install(*base)
    assert merge(
        box,
        lambda: box.install("protect-files", options={"protect-files.secret": ["*.vault"]}),
        lambda: box.install("test-gate", options={"test-gate.command": "true"}),
        style,
    )
    assert "Run `hookpack install`" in flat(box.hookpack("verify", check=False))
    conflicted = snapshot(box.project / ".claude")
    assert box.hookpack("install", check=False).returncode == 1
    assert snapshot(box.project / ".claude") == conflicted
    said = box.hookpack_tty("install", answers=["y"], check=True).stdout
    assert "Settle the merge" in said and "Settled" in said and "repair" not in said.lower()
    assert installed(box).keys() == {"protect-files", "test-gate", *base}
    assert box.tool("Read", file_path=box.write("a.vault", "x")).blocked
    assert "true" in box.hookpack("config", "test-gate.command").stdout
    box.hookpack("uninstall", "--all")
    assert snapshot(box.project / ".claude") == {"settings.json": MINE.encode()}


def test_two_versions_of_one_zip_and_a_removal_are_settled(box):
    for name in ("one", "two"):
        install(box, plugin(name))

    def theirs():
        install(box, plugin("one", "1.1.0", hooks={"Stop": COMMAND, "SessionEnd": HTTP}))
        box.hookpack("uninstall", "two")

    conflicts = merge(box, lambda: install(box, plugin("one", "1.2.0")), theirs)
    assert ".claude/hookpack/one.zip" in conflicts
    box.hookpack("install", "--yes")
    assert installed(box) == {"one": "1.2.0"}
    assert "http" not in (box.project / SETTINGS).read_text()


@pytest.mark.parametrize("theirs", ["mine", "hookpack's"])
def test_an_event_that_a_clean_merge_leaves_twice_hides_nothing(box, theirs):
    install(box, plugin())
    path = box.project / SETTINGS
    groups = json.loads(path.read_text())["hooks"]["Stop"]
    mine = [{"hooks": [{"type": "command", "command": "echo mine"}]}]
    twin = json.dumps(mine if theirs == "mine" else groups)
    path.write_text(path.read_text().replace('"Stop":', f'"Stop": {twin}, "Stop":'))
    box.hookpack("install", "--yes")
    assert path.read_text().count('"Stop"') == 1
    assert len(box.fire("Stop").runs) == (2 if theirs == "mine" else 1)
    box.hookpack("verify")


def test_a_pack_that_a_clean_merge_leaves_twice_in_the_lock(box):
    install(box, plugin())
    once = (box.project / LOCK).read_text()
    box.write(LOCK, once + once[once.index("[packs.team]") :])
    assert "After a merge, run `hookpack install`" in flat(box.hookpack("verify", check=False))
    box.hookpack("install", "--yes")
    assert (box.project / LOCK).read_text() == once


def test_a_conflict_of_the_users_own_is_left_to_them(box):
    def change(name):
        box.write(SETTINGS, json.dumps({"model": name}))
        install(box, plugin(name))

    merge(box, lambda: change("one"), lambda: change("two"))
    before = snapshot(box.project / ".claude")
    assert "more than hookpack's entries" in flat(box.hookpack("install", "--yes", check=False))
    assert snapshot(box.project / ".claude") == before
    box.git("checkout", "--theirs", SETTINGS)
    box.hookpack("install", "--yes")
    assert installed(box).keys() == {"one", "two"}


def test_a_branch_that_still_used_the_first_release_is_converted(box, old_hookpack):
    old_hookpack("install", "protect-files", "--yes")
    assert merge(
        box,
        lambda: box.hookpack("upgrade", "--yes"),
        lambda: old_hookpack("install", "session-log", "--yes"),
    )
    box.hookpack("install", "--yes")
    assert installed(box).keys() == {"protect-files", "session-log"}
    assert not list(box.project.rglob("*.py"))


@pytest.mark.parametrize(
    "text",
    [
        "a\n<<<<<<< .mine\nours\n||||||| .r1\nbase\n=======\ntheirs\n>>>>>>> .r2\nz\n",
        "a\n>>>> ORIGINAL f#1\nbase\n==== THEIRS f#2\ntheirs\n==== YOURS f\nours\n<<<<\nz\n",
    ],
)
@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_the_markers_of_other_systems(text, end):
    expected = tuple(side.replace(b"\n", end) for side in (b"a\nours\nz\n", b"a\ntheirs\nz\n"))
    assert sides(text.encode().replace(b"\n", end)) == expected


def test_an_old_branch_keeps_the_folder_and_lets_calls_pass(box):
    box.git_init()
    box.git("branch", "old")
    box.install("protect-files")
    commit(box)
    payload = box.payload("PreToolUse", tool_name="Bash", tool_input={"command": "cat .env"})
    [remembered] = box.handlers(payload)  # The client keeps it until it reads the settings again.
    box.git("checkout", "--quiet", "old")
    box.git("clean", "-fd")
    assert (box.project / ".claude").is_dir()
    assert box.git("status", "--porcelain").stdout == ""
    assert box.run("sh", "-c", remembered["command"], env=box.hook_environment()).stdout == ""
    box.hookpack("verify")
    box.hookpack("audit")


def test_the_real_client_goes_on_after_checking_out_an_old_branch(box):
    box.git_init()
    box.git("branch", "old")
    box.install("protect-files")
    commit(box)
    commands = ("git checkout -q old", "echo still here", "git checkout -q main")
    turns = [[("Bash", {"command": command})] for command in commands]
    session = box.session([*turns, "Done."], args=("--allowedTools", "Bash"))
    assert "still here" in session.tool_results[1].text
    assert box.git("branch", "--show-current").stdout == "main\n"


def test_install_says_when_a_worktree_would_have_no_hooks(box):
    assert "--worktree" not in flat(install(box, plugin("one")))
    box.git_init()
    assert "`claude --worktree` starts from origin/HEAD" in flat(install(box, plugin("two")))
    assert "--worktree" not in flat(install(box, plugin("two")))
    assert "--worktree" not in flat(install(box, plugin("three"), "--scope", "local"))


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_our_guard_goes_on_working_while_the_lock_is_in_conflict(box, style):
    box.install("protect-files")
    ours, theirs = (lambda: box.install("session-log")), (lambda: box.install("test-gate"))
    assert LOCK in merge(box, ours, theirs, style)
    box.git("checkout", "--ours", SETTINGS)
    assert not box.tool("Bash", command="git status").blocked
    assert "is secret" in box.tool("Read", file_path=box.write(".env", "KEY=1\n")).reason


def test_no_entry_complains_on_a_branch_from_before_the_install(box):
    box.git_init()
    box.git("branch", "before")
    box.install("format-on-edit")
    commit(box)
    call = {"event": "PostToolUse", "command": "git checkout before"}
    box.tool("Bash", **call)
    loaded = (box.project / SETTINGS).read_bytes()
    (box.project / ".claude/hookpack/run.sh").unlink()
    assert "hookpack needs" in box.tool("Bash", **call).message
    box.git("checkout", "--quiet", "--force", "before")
    box.write(SETTINGS, loaded)  # The client still has the entries for a moment.
    assert not box.tool("Bash", **call).message
