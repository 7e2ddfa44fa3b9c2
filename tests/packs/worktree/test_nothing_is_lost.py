"""Whatever was done in a tree, and however it is removed, what existed only there comes back.

The pack runs in this process, on the real git, svn and hg. WORKTREE_SEEDS sets the number of mixes.
"""

import os
import random
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from hookpack.runtime._facts.build_output import CACHE_TAG_SIGNATURE
from tests.support.environment import ROOT
from tests.support.tools import need

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "packs/worktree")
    from worktree import commands, creating, pruning, records, removing

SEEDS = int(os.getenv("WORKTREE_SEEDS", "6"))
IGNORED = ["scratch", "data", "out", "build", "node_modules", "target", ".env", "*.o", "*.private"]
FILES = """a.txt src/b.txt new.txt new/deep/é.bin src/x.private .env .claude/notes.md bin/new
    scratch/debug/repro.py data/release/labels.csv data/scan.obj build/.env
    plain/pyvenv.cfg""".split()
OUTPUT = ["out/results.csv", "src/lost.o", "node_modules/patched/index.js"]
REPOSITORY_PLACES = ["src", "fresh", "build/_deps/lib", "target/deep/checkout"]
INITS = {"git": ["git", "init", "-q"], "hg": ["hg", "init"], "bare": ["git", "init", "--bare"]}


class World:
    """A source of one system, and what must outlive the tree that is being worked in."""

    def __init__(self, box, system):
        self.box, self.system = box, system
        options = {"root": "", "paths": []}
        self.pack = SimpleNamespace(options=options, project=str(box.project), cwd=str(box.project))
        self.count = 0
        need(system)
        if system == "svn":
            box.run("svnadmin", "create", box.root / "server")
            box.run("svn", "checkout", (box.root / "server").as_uri(), ".")
        else:
            box.run(system, "init")
        for name in ("a.txt", "src/b.txt", "bin/tool"):
            box.write(name, f"{name}\n")
        rules = "\n".join(IGNORED)
        if system == "svn":
            box.run("svn", "propset", "svn:global-ignores", rules, ".")
            box.run("svn", "add", "--force", ".")
        else:
            box.write(f".{system}ignore", rules if system == "git" else f"syntax: glob\n{rules}")
        self.commit(box.project)

    def commit(self, folder, *flags):
        if self.system == "git":
            self.box.git("add", "a.txt", *(["."] if folder == self.box.project else []), cwd=folder)
            self.box.git("commit", "-qm", "Work", *flags, cwd=folder)
        elif self.system == "hg":
            names = [] if folder == self.box.project else ["a.txt"]
            self.box.run("hg", "commit", "-Aqm", "Work", "-u", "t", *flags, *names, cwd=folder)
        else:
            self.box.run("svn", "commit", "-m", "Work", cwd=folder)

    def event(self, name="WorktreeCreate"):
        data = {"name": self.name}
        return SimpleNamespace(
            name=name, data=data, cwd=self.pack.cwd, pack=self.pack, session_id="s"
        )

    def start(self):
        self.count += 1
        self.name = f"agent-{self.count:x}"
        self.tree = Path(creating.create(self.event()))
        self.files, self.output, self.commits = {}, {}, []

    def record(self):
        return next((each for each in records.read_all() if each.name == self.name), None)

    def write(self, name, into=None):
        text = os.urandom(8).hex()
        self.box.write(self.tree / name, text)
        (self.files if into is None else into)[name] = text
        return text

    def git(self, *words, **how):
        return self.box.git(*words, cwd=self.tree, **how)

    def new_commit(self, *flags):
        self.commits.append(self.write("a.txt"))
        del self.files["a.txt"]
        self.commit(self.tree, *flags)


def nested(place, kind):
    def act(world):
        (folder := world.tree / place).mkdir(parents=True, exist_ok=True)
        if place.startswith("target"):
            world.box.write(world.tree / "target/CACHEDIR.TAG", CACHE_TAG_SIGNATURE)
        world.box.run(*INITS[kind], cwd=folder, check=False)
        world.write(f"{place}/{'' if kind == 'bare' else f'.{kind}/'}history")
        if kind == "git" and world.system != "git":  # The outer system sees into its `.git`.
            world.write(f"{place}/.git/refs/heads/build/fix")

    return act


def edit_keeping_size_and_time(world):
    tool = world.tree / "bin/tool"
    os.utime(tool, (1e9, 1e9))
    if world.system == "git":
        world.git("config", "core.trustctime", "false")
    # These put the time on record, after which the system no longer reads the file.
    world.box.run(world.system, "cleanup" if world.system == "svn" else "status", cwd=world.tree)
    tool.write_text(world.files.setdefault("bin/tool", "BIN/TOOL\n"))
    os.utime(tool, (1e9, 1e9))


def amend(world):
    world.new_commit()
    if world.system == "hg":  # The old commit is then a bundle in the tree's own `.hg`.
        world.commits.pop()
        world.new_commit("--amend")
        for bundle in world.tree.glob(".hg/strip-backup/*"):
            world.files[str(bundle.relative_to(world.tree))] = bundle.read_text("latin-1")
    else:
        world.new_commit("--amend")


def commit_and_reset(world):
    world.new_commit()
    world.git("reset", "-q", "--keep", "HEAD~")


def commit_detached(world):
    world.git("checkout", "-q", "--detach")
    world.new_commit()


def private_ref(world):
    world.commits.append(world.write("a.txt", {}))
    stash = world.git("stash", "create").stdout.strip()
    world.git("update-ref", f"refs/worktree/{stash}", stash)
    world.git("checkout", "a.txt")
    world.files.pop("a.txt", None)


def pause_rebase(world):
    world.commits.append(world.write("a.txt", {}))
    world.files.pop("a.txt", None)
    world.files.pop("src/b.txt", None)
    world.git("rebase", "-i", "--autostash", "HEAD", env={"GIT_SEQUENCE_EDITOR": "echo break >"})


def actions(system):
    found = {"hidden edit": edit_keeping_size_and_time}
    found |= {name: lambda world, name=name: world.write(name) for name in FILES}
    found |= {name: lambda world, name=name: world.write(name, world.output) for name in OUTPUT}
    found |= {f"{k} in {p}": nested(p, k) for p in REPOSITORY_PLACES for k in INITS}
    if system != "svn":  # There, a commit is on the server.
        found |= {"commit": World.new_commit, "amend": amend}
    if system == "git":
        only_git = (commit_and_reset, commit_detached, private_ref, pause_rebase)
        found |= {action.__name__: action for action in only_git}
    return found


def by_exit(world):
    removing.remove_path(world.event("WorktreeRemove"), str(world.tree))


def by_prune(world):
    assert commands.prune(world.pack, [world.name]) == 0


def in_the_background(world):
    record = world.record()
    record.owner["since"] = 0
    record.save()
    pruning.clear_unattended(record, "later")


def after_a_killed_create(remove):
    def act(world):
        world.record().enter(records.CREATING)
        remove(world)

    return act


def by_a_second_create(world):
    creating.create(world.event())
    if world.record().state == records.TRASHED:  # Only output was found; a new tree has the path.
        by_exit(world)


REMOVALS = [
    by_exit,
    by_prune,
    in_the_background,
    *map(after_a_killed_create, (by_exit, by_prune, by_a_second_create)),
]


@pytest.fixture(params=["git", "svn", "hg"])
def world(request, box, monkeypatch):
    monkeypatch.delenv("CLAUDE_PID", raising=False)
    for name, value in {**box.env, "LC_ALL": "C.UTF-8"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.syspath_prepend(ROOT / "packs/worktree")
    monkeypatch.setattr(creating.signal, "signal", lambda *_: None)
    return World(box, request.param)


def check(world, removal, days, story):
    removal(world)
    with pytest.MonkeyPatch.context() as patch:
        later = time.time() + days * 86400
        patch.setattr(time, "time", lambda: later)
        if (record := world.record()) and record.state == records.TRASHED:
            by_prune(world)
    expected = world.files if days > 30 else world.files | world.output
    if (record := world.record()) and record.state == records.TRASHED:
        commands.restore(world.pack, [world.name])
    for name, text in expected.items():
        assert (world.tree / name).is_file(), (name, story)
        assert (world.tree / name).read_text("latin-1") == text, (name, story)
    if world.commits:  # These outlive even the trash.
        by_exit(world)
        commands.prune(world.pack, ["--empty-trash"])
        log = ["log", "-p", "-m", "--glob=refs/*"] if world.system == "git" else ["log", "-p"]
        history = world.box.run(world.system, *log).stdout
        assert [text for text in world.commits if text not in history] == [], story


def test_any_mix_of_work_survives_any_removal(world):
    known = actions(world.system)
    for seed in range(SEEDS):
        chance = random.Random(f"{world.system} {seed}")
        chosen = chance.sample(sorted(known), chance.choice([1, 2, 2, 3, 6]))
        # A nested repository or a paused rebase would get in the way of the later steps.
        chosen.sort(key=list(known).index)
        chosen.sort(key=lambda name: " in " in name)
        world.start()
        for name in chosen:
            known[name](world)
        check(world, REMOVALS[seed % len(REMOVALS)], chance.choice([29, 31]), (seed, chosen))


def test_each_kind_of_work_survives_alone(world):
    """One kind of work would hide the loss of another. Mercurial is slow, so it takes a sample."""
    known = list(actions(world.system).items())
    step = 8 if world.system == "hg" and "WORKTREE_SEEDS" not in os.environ else 1
    for number, (name, action) in enumerate(known[::step]):
        world.start()
        action(world)
        removal = REMOVALS[number % len(REMOVALS)] if step > 1 or number % 2 else by_exit
        check(world, removal, 29 if world.output else 31, name)


@pytest.mark.parametrize("removal", [by_exit, by_prune, in_the_background])
def test_a_tree_with_only_what_is_rebuilt_is_deleted_at_once(world, removal):
    world.start()
    world.box.write(world.tree / "target/CACHEDIR.TAG", CACHE_TAG_SIGNATURE)
    world.write("target/debug/app")
    os.utime(world.tree / "a.txt", (1e9, 1e9))
    world.write("scratch/node_modules/.package-lock.json")
    removal(world)
    assert not world.tree.parent.exists()
    assert records.read_all() == []


@pytest.mark.parametrize("world", ["svn"], indirect=True)
def test_an_ignored_program_is_output_under_any_name(world):
    world.start()
    world.box.write(world.tree / "scratch/test_default", b"\x7fELF\2\1", 0o755)
    by_prune(world)
    assert (world.record().expiring, world.record().has_work) == (["scratch/test_default"], False)


INSTALLED = {
    "node_modules/.package-lock.json": "{}",
    "node_modules/pad/package.json": "{}",
    "node_modules/pad/lib/index.js": "as installed",
    "target/CACHEDIR.TAG": CACHE_TAG_SIGNATURE,
    "build/pyvenv.cfg": "home = /usr/bin",
    "build/lib/python3/site-packages/six.py": "as installed",
    "build/lib/python3/site-packages/six-1.dist-info/RECORD": "six.py,,\nsix-1.dist-info/RECORD,,",
}


@pytest.mark.parametrize("world", ["git"], indirect=True)
@pytest.mark.parametrize("is_installed_again", [False, True])
@pytest.mark.parametrize(
    "name",
    [
        "node_modules/pad/lib/index.js",
        "build/lib/python3/site-packages/six.py",
        "build/lib/python3/site-packages/sitecustomize.py",
        "build/bin/activate",
        "target/notes.md",
        "node_modules/.cache/entry",
    ],
)
def test_an_edit_inside_a_rebuilt_folder_is_kept_and_named(world, name, is_installed_again):
    world.start()
    for each, text in INSTALLED.items():
        os.utime(world.box.write(world.tree / each, text), (1e9, 1e9))
    text = world.write(name)
    if is_installed_again:
        os.utime(world.tree / "node_modules/.package-lock.json")
    by_exit(world)
    if ".cache" in name:
        assert world.record() is None
    else:
        assert name in world.record().note
        assert Path(world.record().trash, name).read_text() == text


@pytest.mark.parametrize("world", ["hg"], indirect=True)
def test_a_mercurial_trees_own_settings_are_work(world):
    world.start()
    settings = world.tree / ".hg/hgrc"
    world.files[".hg/hgrc"] = settings.read_text() + "[paths]\nmine = ../fork\n"
    settings.write_text(world.files[".hg/hgrc"])
    os.utime(settings, (time.time() + 1,) * 2)  # The clock may not have ticked yet.
    check(world, by_exit, 31, "hgrc")
