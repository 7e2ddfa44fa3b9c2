"""The Perforce system, against whichever `p4` is on PATH."""

import importlib
import json
import os
import shutil

import pytest

from hookpack.runtime.errors import PackError
from tests.support.environment import ROOT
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
    return make("x", "x...y", str(folder), str(box.project), [], {}, lambda: None)


def found(system, tree):
    return {kind: items for kind, items in vars(system.status(tree)).items() if items}


def keep(system, tree):
    return system.keep(tree, system.status(tree))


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
    system.create(tree)
    last = [line for line in depot.take_log() if line.startswith("sync")][-1]
    assert last.split("//")[0].strip() == (f"sync --parallel={flags}" if flags else "sync")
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
    assert found(system, tree) == {
        "changed": ["art work/é@2x.png", "src/b.c"],
        "unknown": ["new#1.txt"],
        "ignored": ["a.o"],
    }
    assert depot.p4("opened", cwd=folder) == []


def test_a_shelf_brings_the_work_back_and_outlives_the_tree(box, depot, system, tree, folder):
    system.create(tree)
    (folder / "src/a.c").write_text("work\n")
    (folder / "new@.bin").write_bytes(b"\0\xff")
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
