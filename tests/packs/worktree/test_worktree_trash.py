"""What is kept and for how long, who is using a tree, and records of every kind."""

import json
import os
import subprocess
import time

import pytest

from tests.support.environment import ROOT
from tests.support.worktrees import command, create, notice, remove, vanishes, working_copy

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "packs/worktree")
    from worktree import places
    from worktree.record_format import current_fields


def record_files(box):
    return sorted(box.home.glob(".local/state/hookpack/worktrees/records/*.json"))


def age(box, days):
    for file in record_files(box):
        record = json.loads(file.read_text())
        file.write_text(json.dumps({**record, "changed": time.time() - days * 86400}))


def trashed(box, *names):
    tree = create(box)
    for name in names:
        box.write(tree / name, "x")
    remove(box, tree)
    [folder] = tree.parent.glob(".trash/*")
    return folder


def logged(box):
    files = box.home.glob(".local/state/hookpack/log/*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    return [row["action"] for row in rows if row["pack"] == "worktree"]


def test_what_only_looks_like_output_is_reported_and_goes_after_30_days(box):
    working_copy(box, "git")
    folder = trashed(box, "build/app", "src/b.o")
    said = notice(box)
    assert "30 days" in said
    assert "build, src/b.o" in said
    age(box, 29)
    assert "in the trash" in command(box, "prune").stdout
    age(box, 31)
    box.fire("SessionStart")
    assert vanishes(folder.parents[1])
    deadline = time.monotonic() + 20
    while "expired" not in logged(box) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert logged(box) == ["opened", "trashed", "expired"]


def test_output_expires_round_the_work_that_stays(box):
    working_copy(box, "git")
    folder = trashed(box, "build/app", "new.txt", "src/build/.env", "src/build/app")
    age(box, 400)
    command(box, "prune")
    assert not (folder / "build").exists()
    assert all((folder / name).exists() for name in ("new.txt", "src/build/.env", "a.txt"))


@pytest.mark.parametrize("name", ["a.txt", "build/app"])
def test_what_is_written_in_the_trash_never_expires(box, name):
    working_copy(box, "git")
    folder = trashed(box, "build/app")
    box.write(folder / name, "work")
    age(box, 31)
    command(box, "prune")
    assert (folder / name).read_text() == "work"


def test_a_copied_file_that_the_source_has_lost_is_work(box):
    working_copy(box, "git")
    box.write(".worktreeinclude", ".env\n")
    box.write(".env", "KEY=1")
    tree = create(box)
    (box.project / ".env").unlink()
    remove(box, tree)
    assert "It holds .env." in notice(box)


def test_a_tree_is_in_use_by_a_session_that_started_in_it(box):
    working_copy(box, "git")
    tree = create(box)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        env = {"CLAUDE_PID": client.pid, "CLAUDE_PROJECT_DIR": tree}
        box.fire("SessionStart", cwd=tree / "src", env=env)
        assert "one  in use" in command(box, "prune").stdout
        box.fire("WorktreeRemove", worktree_path=tree, env={"CLAUDE_PID": os.getpid()})
        assert "another session" in notice(box)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=tree / "src"):
        assert "one  in use" in command(box, "prune").stdout
    assert "one  removed" in command(box, "prune").stdout


def test_a_tree_is_no_wider_than_its_source(box):
    working_copy(box, "git")
    box.write(".worktreeinclude", "*.private\n")
    box.write("keys/a.private", "x").parent.chmod(0o700)
    for mode in (0o700, 0o750, 0o755):
        box.project.chmod(mode)
        tree = create(box, str(mode))
        assert tree.stat().st_mode & 0o777 == mode
        assert (tree / "keys").stat().st_mode & 0o777 == 0o700


def test_a_private_folder_above_the_source_counts(tmp_path):
    for name in ("private/source", "tree"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "private").chmod(0o700)
    assert places.mode_no_wider_than(f"{tmp_path}/private/source", f"{tmp_path}/tree") == 0o700


def test_an_include_file_that_would_copy_nothing_is_named(box):
    working_copy(box, "git")
    causes = {".env\n".encode("utf-16"): "UTF-16", b".env\r*.key\r": "CR line", b"caf\xe9": "UTF-8"}
    for content, cause in causes.items():
        box.write(".worktreeinclude", content)
        said = box.fire("WorktreeCreate", name="one").stderr
        assert ".worktreeinclude" in said
        assert cause in said


def test_no_file_is_named_like_a_windows_device(box):
    working_copy(box, "git")
    for name in ("con", "NUL.txt", "com1"):
        create(box, name)
    made = [*box.home.glob(".local/state/hookpack/worktrees/*/*"), *box.root.glob("*.worktrees/*")]
    assert not {path.name.partition(".")[0].lower() for path in made} & {"con", "nul", "com1"}


@pytest.mark.parametrize("system", ["git", "hg"])
@pytest.mark.parametrize("renamed", ["outer/project", "outer"])
def test_the_trash_is_found_after_a_rename(box, system, renamed):
    box.project = box.root / "outer/project"
    working_copy(box, system)
    trashed(box, "new.txt")
    (box.root / renamed).rename(box.root / "renamed")
    box.project = box.root / "renamed" / os.path.relpath("outer/project", renamed)
    assert "one  in the trash" in command(box, "list").stdout
    tree = command(box, "restore", "one").stdout.strip()
    assert "new.txt" in box.run(system, "status", cwd=tree).stdout
    assert "It holds new.txt" in command(box, "prune").stdout


def test_uninstall_mentions_the_trash(box):
    working_copy(box, "git")
    folder = trashed(box, "new.txt")
    assert f"trash still holds one, in {folder}" in box.hookpack("uninstall", "worktree").stdout


def test_a_tree_that_is_gone_with_its_source_is_forgotten_only_on_request(box):
    working_copy(box, "git")
    box.install("worktree", scope="user")
    create(box).parent.rename(box.root / "unmounted trees")
    box.project.rename(box.root / "unmounted")
    box.project = box.home
    assert "where it was" in command(box, "prune", "--all", check=False).stdout
    command(box, "prune", "--empty-trash", "one")
    assert record_files(box) == []


def test_wrongly_typed_records_are_named_and_their_trees_left_alone(box):
    working_copy(box, "git")
    tree = create(box, "agent-a1")
    [file] = record_files(box)
    good = json.loads(file.read_text())
    assert current_fields(good, file.stem)
    for holder in (good, good["owner"], good["data"]):
        for key, value in list(holder.items()):
            for wrong in (None, [[]], "x" if not isinstance(value, str) else 1, float("nan")):
                holder[key] = wrong
                assert current_fields(good, file.stem) is None, (key, wrong)
            holder[key] = value
    file.write_text(json.dumps({**good, "owner": []}))
    assert f"{file} is damaged" in command(box, "list").stderr
    assert "record is damaged" in box.fire("WorktreeRemove", worktree_path=tree).stderr
    assert notice(box) + command(box, "prune").stderr == ""
    assert (tree / "a.txt").exists()


def test_trees_and_trash_of_the_first_release_open_and_never_expire(box, old_hookpack):
    working_copy(box, "git")
    box.hookpack("uninstall", "--all")
    old_hookpack("install", "worktree", "--yes")
    folder = trashed(box, "new.txt", "build/app")
    clean, dirty = create(box, "clean"), create(box, "dirty")
    box.write(dirty / "a.txt", "work")
    assert {json.loads(file.read_text())["format"] for file in record_files(box)} == {1}
    box.hookpack("upgrade", "--yes")
    age(box, 400)
    assert "It holds new.txt" in notice(box)
    assert "clean  removed" in command(box, "prune").stdout
    assert not clean.exists()
    assert (folder / "build/app").exists()
    assert create(box, "dirty") == dirty
    box.fire("WorktreeRemove", worktree_path=dirty)
    for name in ("one", "dirty"):
        command(box, "restore", name)
    assert (dirty / "a.txt").read_text() == "work"
    assert (dirty.parent / "one/new.txt").exists()
