import json
import os
from pathlib import Path

from hookpack.project.activity import read_activity
from hookpack.runtime import _log


def record(folder, session, reason, pack="protect-files"):
    _log.record(str(folder), session, pack, "PreToolUse", "refused", reason)


def reasons(project):
    return [[each.reason for each in session] for session in read_activity(project).sessions()]


def test_the_newest_session_comes_first_in_text_and_json(box):
    for session, reason in [("old", "one"), ("new", "two \x1b[2J"), ("new", "three")]:
        record(box.project, session, reason)
    rows = [json.loads(line) for line in box.hookpack("log", "--format=json").stdout.splitlines()]
    assert [row["session"] for row in rows] == ["new", "new", "old"]
    assert rows[-1].items() >= {"pack": "protect-files", "action": "refused"}.items()
    assert rows[-1]["time"].endswith("Z")
    text = box.hookpack("log").stdout
    assert text.index("two") < text.index("three") < text.index("one")
    assert "\x1b" not in text


def test_hooks_that_passed_are_told_from_hooks_that_never_ran(box):
    assert "No pack has run" in box.hookpack("log").stdout
    _log.note_run(str(box.project))
    os.utime(_log.decisions_path(str(box.project)), (0, 86400 * 366))
    assert "last ran at 1971-01-02" in box.hookpack("log", env={"TZ": "UTC"}).stdout
    assert box.hookpack("log", "--format=json").stdout == ""


def test_subfolders_and_worktrees_are_found_and_other_projects_are_not(box):
    box.write("web/index.html", "")
    box.git_init()
    box.git("worktree", "add", "--quiet", box.root / "elsewhere")
    for folder in ("project/web", "elsewhere/web", "project.worktrees/gone", "project-two", ""):
        record(box.root / folder, "s", folder)
    assert reasons(box.project) == [["project/web", "elsewhere/web", "project.worktrees/gone"]]
    assert reasons(box.root / "elsewhere") == [["elsewhere/web"]]


def test_a_rotated_file_is_read_and_damaged_lines_are_passed_over(box):
    record(box.project, "s", "before")
    file = Path(_log.decisions_path(str(box.project)))
    row = json.loads(file.rename(f"{file}.1").read_bytes())
    odd = [{**row, "format": 2}, {**row, "time": 1e99}, {**row, "reason": None}, [], 1]
    file.write_bytes("\n".join(map(json.dumps, odd)).encode() + b'\n\xff\n{"format": 1, "ti\n')
    record(box.project, "s", "after")
    assert reasons(box.project) == [["before", "after"]]


def test_list_says_when_each_pack_last_acted_or_why_it_cannot(box):
    def listed():
        rows = json.loads(box.hookpack("list", "--format=json").stdout)["packs"]
        return {row["name"]: row for row in rows}

    box.install("protect-files", "format-on-edit")
    assert "No hook has run here yet" in box.hookpack("list").stdout
    box.tool("Read", file_path=str(box.write(".env", "KEY=1")))
    packs = listed()
    assert (packs["protect-files"]["idle"], packs["protect-files"]["last_action"]) == (
        None,
        "refused",
    )
    assert "formatter" in packs["format-on-edit"]["idle"]
    assert ".env" in box.hookpack("log").stdout
    text = box.hookpack("list", env={"HOOKPACK_DISABLE": "protect-files"}).stdout
    assert "sets HOOKPACK_DISABLE" in " ".join(text.split())


def test_list_names_an_option_at_which_a_pack_stops(box):
    box.install("test-gate")
    box.hookpack("config", "test-gate.commands", '{"web/": 1}')
    (pack,) = json.loads(box.hookpack("list", "--format=json").stdout)["packs"]
    assert "test-gate.commands" in pack["idle"]


def test_an_install_of_the_first_release_is_listed_and_needs_an_upgrade_for_a_switch(
    box, old_hookpack
):
    old_hookpack("install", "test-gate", "format-on-edit", "--yes")
    assert box.hookpack("list").stdout.count("keeps no record") == 2
    done = box.hookpack("config", "test-gate.enabled", "false", check=False)
    assert (done.returncode, "hookpack upgrade" in done.stderr) == (1, True)


def test_a_file_just_set_aside_and_a_row_after_a_torn_one_are_read(box):
    record(box.project, "s", "before")
    file = Path(_log.decisions_path(str(box.project)))
    file.write_bytes(file.read_bytes() + b'{"format": 1, "ti')
    record(box.project, "s", 'after {"format"')
    file.rename(f"{file}.1")
    assert reasons(box.project) == [["before", 'after {"format"']]
    assert read_activity(box.project).last_run
