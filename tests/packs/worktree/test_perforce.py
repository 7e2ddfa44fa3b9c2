"""The Perforce system, against whichever `p4` is on PATH."""

import importlib
import json
import os
import random
import shutil

import pytest

from hookpack.runtime.errors import PackError
from tests.support.environment import ROOT
from tests.support.fake_p4.p4_ignores import is_ignored
from tests.support.fake_p4.workspace import Workspace

FILES = {"src/a.c": "one\n", "src/b.c": "two\n", "art work/é@2x.png": b"\0\1", ".p4ignore": "*.o\n"}


@pytest.fixture
def depot(box, monkeypatch):
    depot = Workspace(box)
    for name in [name for name in os.environ if name.startswith("P4")]:
        monkeypatch.delenv(name)
    for name, value in box.env.items():
        monkeypatch.setenv(name, value)
    depot.submit(FILES)
    depot.take_log()
    return depot


@pytest.fixture
def system(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packs/worktree")
    return importlib.import_module("worktree.systems.perforce").SYSTEM


@pytest.fixture
def folder(box):
    return box.root / "trees" / "my tree"


@pytest.fixture
def tree(box, depot, system, folder):
    make = importlib.import_module("worktree.system").Tree
    folder.mkdir(parents=True)
    known = {"name": "x", "slug": "x...y", "path": str(folder), "source": str(box.project)}
    return make(**known, paths=[], data={}, caveats=[], save=lambda: None)


def found(system, tree):
    return {kind: items for kind, items in vars(system.status(tree)).items() if items}


def keep(system, tree):
    return system.keep(tree)


def test_the_root_is_the_clients(box, depot, system):
    assert system.find_root(str(box.project / "src")) == str(box.project)


@pytest.mark.parametrize("in_git", [False, True])
def test_no_server_is_asked_when_nothing_suggests_perforce(box, depot, system, monkeypatch, in_git):
    if in_git:
        (box.home / ".git").mkdir()
        monkeypatch.setenv("P4PORT", depot.port)
    assert system.find_root(str(box.home)) is None
    assert depot.take_log() == []


def test_without_p4config_create_says_what_to_set(box, depot, system, tree, monkeypatch):
    monkeypatch.delenv("P4CONFIG")
    with pytest.raises(PackError, match="p4 set P4CONFIG"):
        system.find_root(str(box.project))
    for name, value in {"P4PORT": depot.port, "P4USER": "dev", "P4CLIENT": "mine"}.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(PackError, match="p4 set P4CONFIG"):
        system.create(tree)


def test_a_tree_has_what_the_source_has_and_is_editable(box, depot, system, tree, folder):
    other = box.root / "other"
    other.mkdir()
    depot.define("//depot/... //other/...", Client="other", Root=str(other))
    depot.p4("-c", "other", "sync", "//other/...")
    depot.p4("-c", "other", "edit", "//other/src/a.c")
    (other / "src/a.c").write_text("newer\n")
    depot.p4("-c", "other", "submit", "-d", "Newer")
    depot.p4("edit", "//mine/src/b.c")
    box.write("src/b.c", "my edit\n")
    system.create(tree)
    assert [(folder / name).read_text() for name in ("src/a.c", "src/b.c")] == ["one\n", "two\n"]
    assert (folder / "src/a.c").stat().st_mode & 0o200
    assert depot.p4("info", cwd=folder / "src")[0]["clientRoot"] == str(folder)
    assert found(system, tree) == {}
    assert len(depot.p4("opened")) == 1


def test_a_classic_view_keeps_its_quotes_and_exclusions(depot, system, tree, folder):
    depot.define(
        "//depot/src/... //mine/src/...",
        "-//depot/src/b.c //mine/src/b.c",
        '"//depot/art work/..." "//mine/art work/..."',
    )
    system.create(tree)
    assert os.listdir(folder / "src") == ["a.c"]
    assert (folder / "art work/é@2x.png").read_bytes() == b"\0\1"
    for name in ("outside-the-view.txt", "src/a.o"):
        (folder / name).write_text("x")
    assert found(system, tree) == {"unknown": ["outside-the-view.txt"], "ignored": ["src/a.o"]}


def test_a_stream_client_is_cloned_onto_the_stream(box, depot, system, tree, folder):
    shutil.rmtree(box.project / "src")
    depot.p4("client", "-d", "mine")
    depot.use_stream()
    depot.submit({"main.c": "main\n"})
    system.create(tree)
    assert depot.p4("client", "-o", *depot.clients())[0]["Stream"] == "//streams/main"
    assert (folder / "main.c").read_text() == "main\n"


def test_the_config_file_may_lie_below_the_root(box, depot, system, tree, folder):
    (box.project / ".p4config").rename(box.project / "src/.p4config")
    assert system.find_root(str(box.project / "src")) == str(box.project)
    system.create(tree)
    for cwd in (folder, folder / "src"):
        assert depot.p4("info", cwd=cwd)[0]["clientRoot"] == str(folder)
    assert found(system, tree) == {}


def test_paths_narrow_the_tree_and_its_size(system, tree, folder, monkeypatch):
    assert system.size(tree) == 14
    tree.paths = ["src"]
    assert system.size(tree) == 8
    monkeypatch.setenv("P4TEST_REFUSE", "sizes")
    assert system.size(tree) == 8
    monkeypatch.setenv("P4TEST_REFUSE", "sizes,-N")
    assert system.size(tree) is None
    system.create(tree)
    assert sorted(os.listdir(folder)) == [".p4config", ".p4ignore", "src"]
    assert found(system, tree) == {}


@pytest.mark.parametrize("path", ["nowhere", "src/..."])
def test_a_wrong_path_is_named(system, tree, path):
    tree.paths = [path]
    with pytest.raises(PackError, match=r"worktree\.paths"):
        system.create(tree)


@pytest.mark.parametrize(("most", "flags"), [(0, ""), (2, "threads=2"), (16, "threads=8")])
def test_sync_is_as_parallel_as_the_server_allows(depot, system, tree, folder, most, flags):
    depot.p4("configure", "set", f"net.parallel.max={most}")
    (depot.box.project / "src/a.c").unlink()
    system.create(tree)
    last = [line for line in depot.take_log() if line.startswith("sync")][-1]
    assert last.split("//")[0].strip() == (f"sync -f --parallel={flags}" if flags else "sync -f")
    assert (folder / "src/a.c").exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_password_is_never_stored(box, depot, system, tree, folder, newline):
    lines = (box.project / ".p4config").read_text() + "P4PASSWD=hunter2\nP4DIFF=$configdir/d\n"
    box.write(".p4config", lines.replace("\n", newline))
    system.create(tree)
    config = folder / ".p4config"
    assert "hunter2" not in config.read_text() + json.dumps(tree.data) + depot.log.read_text()
    assert f"P4DIFF={box.project}/d\n" in config.read_text()
    assert config.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("refused", ["", "-n", "have", "-n,have"])
def test_status_finds_unopened_work_and_opens_nothing(
    depot, system, tree, folder, monkeypatch, refused
):
    system.create(tree)
    monkeypatch.setenv("P4TEST_REFUSE", refused)
    assert found(system, tree) == {}
    (folder / "art work/é@2x.png").write_bytes(b"\0\2")
    (folder / "src/b.c").unlink()
    for name in ("new#1.txt", "a.o"):
        (folder / name).write_text("x")
    status = found(system, tree)
    assert status["ignored"] == ["a.o"]
    if refused == "-n,have":  # Nothing then tells an edit from a new file, or shows a deletion.
        assert status["unknown"] == ["art work/é@2x.png", "new#1.txt"]
    else:
        assert status["changed"] == ["art work/é@2x.png", "src/b.c"]
        assert status["unknown"] == ["new#1.txt"]
    assert depot.p4("opened", cwd=folder) == []


def test_a_shelf_brings_the_work_back_and_outlives_the_tree(box, depot, system, tree, folder):
    system.create(tree)
    (folder / "src/a.c").write_text("work\n")
    (folder / "new@.bin").write_bytes(b"\0\xff")
    depot.p4("reconcile", "-e", "-a", "-f", "//depot/...", cwd=folder)
    said = keep(system, tree)
    [change] = depot.shelves()
    assert f"p4 unshelve -s {change}" in said
    assert depot.p4("opened", cwd=folder) == []
    assert (folder / "src/a.c").read_text() == "work\n"
    shutil.rmtree(folder)
    system.release(tree)
    assert len(depot.clients()) == 1
    depot.p4("unshelve", "-s", change)
    assert (box.project / "src/a.c").read_text() == "work\n"
    assert (box.project / "new@.bin").read_bytes() == b"\0\xff"


@pytest.mark.parametrize("command", ["shelve", "reopen", "change"])
def test_a_quiet_refusal_releases_nothing(depot, system, tree, folder, monkeypatch, command):
    system.create(tree)
    (folder / "src/a.c").write_text("work\n")
    depot.p4("edit", "//depot/src/a.c", cwd=folder)
    monkeypatch.setenv("P4TEST_SKIP", command)
    with pytest.raises(PackError):
        keep(system, tree)
    assert len(depot.p4("opened", cwd=folder)) == 1


def test_an_edit_to_a_file_that_is_locked_elsewhere_is_work(depot, system, tree, folder):
    depot.p4("edit", "-t", "text+l", "//mine/src/a.c")
    depot.p4("submit", "-d", "Exclusive")
    system.create(tree)
    depot.p4("edit", "//mine/src/a.c")
    (folder / "src/a.c").write_text("work\n")
    assert "src/a.c" in str(found(system, tree))


def test_release_needs_neither_the_tree_nor_its_source(box, depot, system, tree, folder):
    system.create(tree)
    depot.p4("edit", "//depot/src/a.c", cwd=folder)
    shutil.rmtree(folder)
    away = box.project.rename(box.root / "away")
    system.release(tree)
    system.release(tree)
    away.rename(box.project)
    assert depot.clients() == []


def test_a_server_that_is_down_is_not_a_clean_tree(box, system, tree):
    system.create(tree)
    (box.root / "server").rename(box.root / "down")
    with pytest.raises(PackError, match=r"p4 opened failed"):
        system.status(tree)


def test_only_what_is_opened_or_differs_in_the_source_crosses_the_network(
    box, depot, system, tree, folder
):
    depot.submit({"src/c.c": "three\n", "src/d.c": "four\n"})
    depot.p4("edit", "//mine/src/a.c")
    (box.project / "src/b.c").unlink()
    box.write("src/b.c", "TWO\n")
    (box.project / "src/c.c").unlink()
    system.create(tree)
    assert depot.take_sent() == [f"//depot/src/{name}.c" for name in "abc"]
    texts = [(folder / f"src/{name}.c").read_text() for name in "abcd"]
    assert texts == ["one\n", "two\n", "three\n", "four\n"]
    assert (folder / "src/d.c").stat().st_nlink == 1
    assert found(system, tree) == {}


@pytest.mark.parametrize("refused", ["-k", "diff", "have"])
def test_a_copy_that_p4_does_not_vouch_for_is_fetched(
    box, depot, system, tree, folder, monkeypatch, refused
):
    (box.project / "src/a.c").unlink()
    box.write("src/a.c", "mine\n")
    monkeypatch.setenv("P4TEST_REFUSE", refused)
    system.create(tree)
    assert (folder / "src/a.c").read_text() == "one\n"


def test_a_source_that_has_synced_nothing_is_an_error(box, depot, system, tree):
    depot.p4("client", "-d", "mine")
    depot.define()
    with pytest.raises(PackError, match="has synced no file"):
        system.create(tree)


def test_files_that_may_not_be_read_are_an_error(depot, system, tree, folder):
    depot.p4("configure", "set", "fake.access=list")
    with pytest.raises(PackError, match="no permission"):
        system.create(tree)


@pytest.mark.parametrize("option", ["locked", "altsync"])
def test_options_that_would_leak_a_client_are_not_cloned(depot, system, tree, folder, option):
    depot.define(Options=f"noallwrite {option}")
    system.create(tree)
    assert option not in depot.p4("client", "-o", *depot.clients())[0]["Options"].split()
    system.release(tree)
    assert depot.clients() == []


def test_a_client_that_was_locked_later_is_still_deleted(depot, system, tree, folder):
    system.create(tree)
    [name] = depot.clients()
    depot.define(f"//depot/... //{name}/...", Client=name, Root=str(folder), Options="locked")
    system.release(tree)
    assert depot.clients() == []


def test_a_tree_of_a_client_that_is_back_in_time_can_submit(box, depot, system, tree, folder):
    depot.p4("client", "-d", "mine")
    depot.use_stream()
    depot.submit({})
    depot.define(Stream="//streams/main", StreamAtChange="2")
    system.create(tree)
    depot.p4("edit", "//streams/main/src/a.c", cwd=folder)
    assert depot.p4("submit", "-d", "Work", cwd=folder)


def test_a_view_may_have_comments(depot, system, tree, folder):
    depot.define("", "//depot/... //mine/...", ViewComment0="## All", ViewComment1="## of it")
    system.create(tree)
    assert (folder / "src/a.c").read_text() == "one\n"


@pytest.mark.parametrize("mapped", [["..."], ["src/...", "art work/..."], ["src/..."]])
def test_a_client_may_have_no_root(box, depot, system, tree, folder, mapped):
    view = [f'"//depot/{path}" "//mine{box.project}/{path}"' for path in mapped]
    depot.define(*view, Root="null")
    assert system.find_root(str(box.project)) == str(box.project)
    system.create(tree)
    assert (folder / "src/a.c").read_text() == "one\n"
    assert found(system, tree) == {}


def test_status_is_one_quick_pass_that_sees_an_edit_within_the_second(
    box, depot, system, tree, folder
):
    (box.project / "src/a.c").unlink()
    system.create(tree)
    synced = (folder / "src/a.c").stat()
    depot.p4("info")  # The file system's clock is coarse.
    (folder / "src/a.c").write_text("ONE\n")
    os.utime(folder / "src/a.c", ns=(synced.st_atime_ns, synced.st_mtime_ns))
    (folder / "src/b.c").write_text("two\n")
    depot.take_log()
    assert found(system, tree) == {"changed": ["src/a.c"]}
    keep(system, tree)
    [reconcile] = [line.split() for line in depot.take_log() if line.startswith("reconcile")]
    assert {"-n", "-m"} <= set(reconcile)


@pytest.mark.parametrize("fault", ["P4TEST_SKIP", "P4TEST_REFUSE"])
def test_a_failed_shelve_leaves_no_lock(depot, system, tree, folder, monkeypatch, fault):
    depot.p4("edit", "-t", "binary+l", "//mine/src/a.c")
    depot.p4("submit", "-d", "Exclusive")
    system.create(tree)
    depot.p4("edit", "//depot/src/...", cwd=folder)
    depot.p4("edit", "//depot/.p4ignore", cwd=folder)
    depot.p4("lock", "//depot/src/b.c", cwd=folder)
    (folder / "src/a.c").write_text("work\n")
    monkeypatch.setenv(fault, "shelve")
    with pytest.raises(PackError, match=r"src/b\.c was closed"):
        keep(system, tree)
    assert [each["depotFile"] for each in depot.p4("opened", cwd=folder)] == ["//depot/.p4ignore"]
    assert (folder / "src/a.c").read_text() == "work\n"


def test_a_lock_that_cannot_be_released_is_named(depot, system, tree, folder, monkeypatch):
    system.create(tree)
    depot.p4("edit", "-t", "binary+l", "//depot/src/a.c", cwd=folder)
    monkeypatch.setenv("P4TEST_REFUSE", "shelve,revert")
    with pytest.raises(PackError, match=r"still holds a lock on //depot/src/a\.c.*revert -k"):
        keep(system, tree)


def test_what_is_ignored_is_for_p4_to_say(box, depot, system, tree, folder):
    depot.submit({".p4ignore": "*/Intermediate/*\nEngine/Binaries/\n[Ll]ibrary/\n"})
    system.create(tree)
    ignored = ["Game/Engine/Binaries/x.dll", "Game/Plugins/A/Intermediate/Build/x.obj"]
    for name in (*ignored, "Library/notes.txt"):
        box.write(folder / name, "x")
    assert found(system, tree) == {"unknown": ["Library/notes.txt"], "ignored": ignored}


def test_the_fakes_ignore_rules_are_perforces(tmp_path):
    real = pytest.importorskip("P4")
    rules = """*/Intermediate/* Engine/Binaries/ [Ll]ibrary/ *.o /src/*.o !keep.o /Engine src/**/x
        Library Bin*/ **/Binaries/x !src/x""".split()
    words = ["Engine", "Binaries", "Intermediate", "Library", "src", "x", "a.o", "keep.o"]
    chance = random.Random(0)
    answers = set()
    for number in range(40):
        (top := tmp_path / str(number)).mkdir()
        (top / ".p4ignore").write_text("\n".join(chosen := chance.sample(rules, 3)))
        for _ in range(25):
            path = str(top.joinpath(*chance.choices(words, k=chance.randint(1, 4))))
            answers.add(answer := bool(real.P4(ignore_file=".p4ignore").is_ignored(path)))
            assert is_ignored(path, {}) == answer, (chosen, path)
    assert answers == {True, False}
