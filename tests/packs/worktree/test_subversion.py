"""The Subversion system, against real svn and svnserve."""

import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from hookpack.runtime.errors import PackError
from tests.support.environment import ROOT
from tests.support.subversion import Server
from tests.support.tools import need

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "packs/worktree")
    from worktree.system import Tree
    from worktree.systems.subversion import SYSTEM
    from worktree.systems.subversion.database import properties

ODD_NAMES = ["a@b.txt", "@start", "src/@", "with space ", "-r", "жук/日本 語@2.txt", "100%#?"]


@pytest.fixture
def server(box, monkeypatch):
    need("svnserve")
    monkeypatch.setenv("HOME", str(box.home))
    monkeypatch.setenv("LC_ALL", "C")
    server = Server(box)
    server.svn("checkout", f"{server.url}", ".")
    for name in ("top.txt", "src/a.txt", "src/b.txt", "src/deep/c.txt", "docs/d.txt"):
        box.write(f"trunk/{name}", f"{name}\n")
    for name in ("branch/a.txt", "vendor/v.txt", "vendor/sub/w.txt", "vendor/other/x.txt"):
        box.write(name, f"{name}\n")
    add_all(server)
    box.project = box.root / "my wörk 100%#?"
    server.svn("checkout", f"{server.url}/trunk", box.project, cwd=box.root)
    yield server
    server.stop()


def add_all(server):
    server.svn("add", "--force", ".")
    server.commit()


def add_externals(server):
    server.svn("propset", "svn:externals", "^/vendor third/lib\n^/vendor/v.txt src/v.txt", ".")
    server.commit()
    server.svn("update")


def create(server, paths=(), online=False):
    """The server is down meanwhile, unless `online`."""
    root = server.box.root / "new tree@1"
    tree = Tree(path=str(root), source=str(server.box.project), paths=list(paths), data={})
    tree.save = lambda: None
    if not online:
        server.stop()
    SYSTEM.create(tree)
    if not online:
        server.start()
    return root, tree


def contents(root, skip=".svn"):
    found = (path for path in root.rglob("*") if skip not in path.parts)
    return {
        str(path.relative_to(root)): (path.lstat().st_mode, path.is_file() and path.read_bytes())
        for path in found
    }


def layout(server, root):
    fields = ("Path:", "URL:", "Revision:", "Depth:")
    entries = server.svn("info", "-R", cwd=root).split("\n\n")
    return sorted([line for line in e.splitlines() if line.startswith(fields)] for e in entries)


def findings(tree):
    status = vars(SYSTEM.status(tree))
    del status["working_copies"]
    return {kind: sorted(names) for kind, names in status.items() if names}


def alter(root, statement):
    with closing(sqlite3.connect(root / ".svn/wc.db")) as db, db:
        db.execute(statement)


def test_no_local_change_is_carried_over(box, server):
    add_externals(server)
    clean = contents(box.project)
    before = (box.project / "top.txt").stat()
    box.write("top.txt", "TOP.TXT\n")
    os.utime(box.project / "top.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    for name in ("third/lib/v.txt", "src/v.txt", "added.txt", "build.o"):
        box.write(name, "local\n")
    server.svn("add", "added.txt")
    server.svn("move", "src/deep", "moved")
    server.svn("delete", "docs")
    server.svn("propset", "svn:executable", "*", "src/a.txt")
    server.svn("changelist", "mine", "src/a.txt")
    (box.project / "src/b.txt").unlink()
    source = contents(box.project, skip=None)
    root, tree = create(server)
    assert contents(root) == clean
    assert findings(tree) == {}
    assert "mine" not in server.svn("status", cwd=root)
    assert contents(box.project, skip=None) == source


def test_conflicts_stay_behind(box, server):
    box.write(box.root / "project/trunk/top.txt", "theirs\n")
    server.svn("delete", "trunk/docs", cwd=box.root / "project")
    server.commit(cwd=box.root / "project")
    box.write("top.txt", "mine\n")
    box.write("docs/d.txt", "mine\n")
    assert "Tree conflicts: 1" in server.svn("update")
    root, tree = create(server)
    assert (root / "top.txt").read_text() == "theirs\n"
    assert sorted(os.listdir(root)) == [".svn", "src", "top.txt"]
    assert findings(tree) == {}


def test_committing_updating_and_cleaning_leave_the_source_alone(box, server):
    add_externals(server)
    server.svn("lock", "src/b.txt")
    source = contents(box.project, skip=None)
    root, tree = create(server)
    for name in ("src/a.txt", "third/lib/sub/w.txt"):
        (root / name).write_text("from the tree\n")
        server.svn("commit", "-mEdit", name, cwd=root)
    assert box.run("svn", "unlock", "src/b.txt", cwd=root, check=False).returncode
    server.svn("update", cwd=root)
    server.svn("cleanup", "--vacuum-pristines", "--include-externals", cwd=root)
    assert findings(tree) == {}
    assert contents(box.project, skip=None) == source
    server.svn("update")
    assert contents(box.project) == contents(root)
    server.svn("unlock", "src/b.txt")


@pytest.mark.parametrize("interrupted", [False, True])
def test_sparse_mixed_and_switched_layout_is_kept(box, server, interrupted, capsys):
    box.write("src/a.txt", "second\n")
    box.write("new/er/n.txt", "new\n")
    box.write("empty/e.txt", "e\n")
    server.svn("delete", "src/b.txt")
    add_all(server)
    server.svn("update", "--set-depth=exclude", "docs")
    server.svn("update", "--set-depth=immediates", "new")
    server.svn("update", "--set-depth=empty", "empty")
    server.svn("switch", "--ignore-ancestry", "^/branch", "src/deep")
    expected = contents(box.project), layout(server, box.project)
    if interrupted:
        alter(box.project, "INSERT INTO wc_lock VALUES (1, '', -1)")
    root, tree = create(server, online=interrupted)
    assert ("checking out instead" in capsys.readouterr().err) == interrupted
    assert (contents(root), layout(server, root)) == expected
    assert findings(tree) == {}
    server.svn("update", cwd=root)
    assert not (root / "docs").exists()


@pytest.mark.parametrize("edited", [False, True])
def test_properties_shape_files_as_in_a_checkout(box, server, edited):
    styles = {
        "crlf": ("svn:eol-style", "CRLF"),
        "native": ("svn:eol-style", "native"),
        "run": ("svn:executable", "*"),
        "locked": ("svn:needs-lock", "*"),
        **dict.fromkeys(ODD_NAMES, ("svn:keywords", "Id Rev URL")),
    }
    for name in styles:
        box.write(name, "one $Id$ $Rev::     $ $URL$\ntwo\n")
    (box.project / "link").symlink_to("top.txt")
    server.svn("add", "--force", ".")
    for name, style in styles.items():
        server.svn("propset", *style, f"{box.project}/{name}@")
    server.commit()
    server.svn("update")
    server.svn("checkout", f"{server.url}/trunk", box.root / "fresh")
    server.svn("lock", "locked")
    for name in styles if edited else ():
        path = box.project / name
        before = path.stat()
        path.write_bytes(path.read_bytes().replace(b"two", b"TWO"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    root, tree = create(server)
    assert contents(root) == contents(box.root / "fresh")
    assert findings(tree) == {}


def test_many_files_left_to_svn(box, server):
    for number in range(510):
        (box.project / f"src/link{number}").symlink_to("a.txt")
    add_all(server)
    assert contents(create(server)[0]) == contents(box.project)


def test_another_device_gets_copies(box, server, monkeypatch):
    def refuse(*_):
        raise OSError("Invalid cross-device link")

    box.write("large.bin", random.Random(0).randbytes(3 << 20))
    box.write("nothing", "")
    add_all(server)
    monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr(os, "copy_file_range", refuse, raising=False)
    root, _ = create(server)
    assert contents(root) == contents(box.project)
    assert contents(root / ".svn/pristine", None) == contents(box.project / ".svn/pristine", None)


@pytest.mark.parametrize("interrupted", [False, True])
def test_paths_make_a_sparse_copy(box, server, interrupted):
    add_externals(server)
    if interrupted:
        alter(box.project, "INSERT INTO wc_lock VALUES (1, '', -1)")
    root, tree = create(server, ["src/deep", "third/lib/sub"], online=interrupted)
    held = {name for name, (_, text) in contents(root).items() if text} - {"src/v.txt"}
    leading = {"top.txt", "src/a.txt", "src/b.txt", "third/lib/v.txt"}
    assert held == {"src/deep/c.txt", "third/lib/sub/w.txt", *leading}
    assert findings(tree) == {}
    (root / "third/lib/sub/w.txt").write_text("work\n")
    assert findings(tree) == {"changed": ["third/lib/sub/w.txt"]}
    server.svn("update", cwd=root)
    assert not (root / "docs").exists()
    server.svn("update", "--set-depth=infinity", "docs", cwd=root)
    assert (root / "docs/d.txt").exists()
    narrowed, tree.paths = SYSTEM.size(tree), []
    assert 0 < narrowed < SYSTEM.size(tree)


def test_a_path_that_is_not_there_is_named(server):
    with pytest.raises(PackError, match="'scr'"):
        create(server, ["scr"])


def test_uncommitted_externals_are_left_out(box, server):
    clean = contents(box.project)
    server.svn("propset", "svn:externals", "^/vendor lib\n^/vendor/v.txt v.txt", "src")
    server.svn("update")
    root, tree = create(server)
    assert (contents(root), findings(tree)) == (clean, {})


@pytest.mark.parametrize(
    "fault", ["queue", "format", "incomplete", "pristine", "externals", "busy"]
)
def test_an_unsafe_source_is_checked_out(box, server, fault, capsys):
    add_externals(server)
    clean = contents(box.project)
    server.svn("mkdir", "-mLater", f"{server.url}/vendor/later", f"{server.url}/trunk/later")
    statements = {
        "queue": "INSERT INTO work_queue (work) VALUES ('(file-remove x)')",
        "format": "PRAGMA user_version = 32",
        "incomplete": "UPDATE nodes SET presence = 'incomplete' WHERE local_relpath = 'src'",
    }
    with closing(sqlite3.connect(box.project / ".svn/wc.db")) as other:
        if fault == "pristine":
            for path in box.project.glob(".svn/pristine/*/*"):
                path.unlink()
        elif fault == "externals":
            server.svn("propset", "svn:externals", "^/branch third/lib", ".")
        elif fault == "busy":
            other.execute("BEGIN EXCLUSIVE")
        else:
            alter(box.project, statements[fault])
        root, tree = create(server, online=True)
    assert "checking out instead" in capsys.readouterr().err
    assert (contents(root), findings(tree)) == (clean, {})


def test_a_failed_fallback_gives_both_reasons(box, server):
    alter(box.project, "INSERT INTO wc_lock VALUES (1, '', -1)")
    with pytest.raises(PackError, match=r"(?s)interrupted.*Unable to connect.*svn cleanup"):
        create(server)


def test_a_name_outside_the_copy_is_refused(box, server):
    alter(box.project, "UPDATE nodes SET local_relpath = '../out' WHERE local_relpath = 'top.txt'")
    with pytest.raises(PackError, match="outside itself"):
        create(server)
    assert not (box.root / "out").exists()


def test_status_finds_every_kind_of_work(box, server):
    add_externals(server)
    root, tree = create(server)
    for name in ("top.txt", "third/lib/v.txt", "third/beside", "жук@.bin", "build.o"):
        (root / name).write_text("work\n")
    (root / "src/b.txt").unlink()
    server.svn("changelist", "list", "top.txt", "docs/d.txt", cwd=root)
    server.svn("propset", "note", "x", "docs", cwd=root)
    server.svn("lock", "src/a.txt", cwd=root)
    assert findings(tree) == {
        "changed": ["docs", "src/b.txt", "third/lib/v.txt", "top.txt"],
        "unknown": ["third/beside", "жук@.bin"],
        "ignored": ["build.o"],
        "other": ["a lock on src/a.txt"],
    }


@pytest.mark.parametrize("version", ["shelf2", "shelf3"])
def test_a_shelf_is_work(box, server, version):
    root, tree = create(server)
    (root / "top.txt").write_text("work\n")
    box.run("svn", "x-shelve", "s", cwd=root, env={"SVN_EXPERIMENTAL_COMMANDS": version})
    assert findings(tree) == {"other": ["shelved changes"]}


def test_a_tree_without_its_database_is_not_called_clean(server):
    root, tree = create(server)
    (root / ".svn/wc.db").unlink()
    with pytest.raises(PackError):
        SYSTEM.status(tree)


def test_the_root_is_found_from_inside_an_external(box, server):
    add_externals(server)
    server.svn("checkout", f"{server.url}/branch", "nested")
    assert Path(SYSTEM.find_root(str(box.project / "third/lib/sub"))) == box.project
    assert Path(SYSTEM.find_root(str(box.project / "nested"))) == box.project / "nested"
    assert SYSTEM.find_root(str(box.home)) is None


def test_properties_parse_as_svn_stores_them(box, server):
    chance = random.Random(5)
    expected = {
        f"p{number}".encode(): bytes(chance.choices(b"a1 ()\n\0\xff", k=number % 9))
        for number in range(27)
    }
    for name, value in expected.items():
        server.svn("propset", name.decode(), "-F", box.write(box.root / "value", value), "top.txt")
    with closing(sqlite3.connect(box.project / ".svn/wc.db")) as db:
        assert (
            properties(db.execute("SELECT properties FROM actual_node").fetchone()[0]) == expected
        )
