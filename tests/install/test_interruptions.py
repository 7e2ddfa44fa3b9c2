"""A kill or a full disk at each write, and commands that race."""

import errno
import itertools
import os
import random
import shutil
import subprocess
import sys

import pytest

from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.folder import read_folder
from hookpack.errors import HookpackError
from hookpack.install.apply import apply_plan
from hookpack.install.plan import plan_install
from hookpack.install.uninstall import uninstall
from hookpack.install.upgrade import runtime_is_behind
from hookpack.project.copies import archive_files, installed_runtime
from hookpack.project.entries import launcher_entries, present_entries
from hookpack.project.format1.entries import folder_run_by
from hookpack.project.launcher_check import has_launcher
from hookpack.project.lock import read_lock
from hookpack.project.options import Assignment
from hookpack.project.scopes import open_scope
from hookpack.project.small_files import read_if_present
from hookpack.project.verification import check_scope
from hookpack.runtime.state import state_dir
from tests.install.plugins import COMMAND, HTTP, candidate, flat, install, plugin, snapshot, zipped
from tests.support.environment import ROOT
from tests.support.sandbox import HOOKPACK

MINE = b'{\n\t"model": "opus"\n}'
OLD = plugin(hooks={"Stop": COMMAND, "SessionEnd": HTTP})
NEW = plugin(version="2.0.0", hooks={"PostToolUse": COMMAND}, files={"new.txt": "new"})
CHANGING = {"os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod"}
FINISHED, KILLED, REPORTED, CRASHED = range(4)


def cut_off(action, step, fault):
    """Run the action in a child that dies, or finds the disk full, at its Nth change."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps = itertools.count()

    def hook(event, args):
        creates = event == "open" and args[2] & os.O_CREAT
        needs_room = creates or event in ("os.mkdir", "os.rename")
        if fault == "kill" and (creates or event in CHANGING) and next(steps) == step:
            os._exit(KILLED)
        if fault == "full" and needs_room and next(steps) >= step:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    status = CRASHED
    try:
        sys.addaudithook(hook)
        action()
        status = FINISHED
    except HookpackError as error:
        status = REPORTED if "No space left" in str(error) else CRASHED
    finally:
        os._exit(status)


def assert_entries_find_their_pack(scope):
    """Only a kill between two renames parts a ZIP from the lock. Each is whole even then."""
    present = present_entries(read_if_present(scope.settings_file), "settings")
    for name in filter(None, map(folder_run_by, present)):
        assert open_bundle(read_folder(scope.folder / name))
    if launcher_entries(scope, present):
        assert has_launcher(scope, installed_runtime(scope, read_lock(scope)))
        assert open_bundle(archive_files(scope.archive("team")))


def put(scope, bundle):
    apply_plan(plan_install(scope, [candidate(bundle)], [Assignment("team", "limit", 5)]))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("settings", [None, MINE], ids=["new", "existing"])
@pytest.mark.parametrize("change", ["install", "upgrade", "uninstall"])
def test_running_the_command_again_heals(box, change, settings, fault):
    scope = open_scope(box.project, "project")
    state_dir()
    action = {
        "install": lambda: put(scope, OLD),
        "upgrade": lambda: put(scope, NEW),
        "uninstall": lambda: uninstall(scope, ["team"]),
    }[change]
    for step in itertools.count():
        shutil.rmtree(scope.base, ignore_errors=True)
        if settings:
            box.write(".claude/settings.json", settings)
        before = snapshot(box.project)
        if change != "install":
            put(scope, OLD)
        status = cut_off(action, step, fault)
        assert status != CRASHED
        assert_entries_find_their_pack(scope)
        # An empty .claude, which the last step leaves, cannot be told from one of the user's.
        ambiguous = scope.base.is_dir() and not os.listdir(scope.base)
        if status != FINISHED and (change != "uninstall" or scope.folder.exists()):
            action()
        if change != "uninstall":
            assert check_scope(scope, [OLD.signer]).ok
            assert change == "install" or b"http" not in scope.settings_file.read_bytes()
            uninstall(scope, ["team"])
        assert snapshot(box.project) == ({".claude": None} if ambiguous else before), step
        if status == FINISHED:
            break
    assert step >= (3 if fault == "kill" else 1)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_conversion_that_is_cut_off_is_finished_by_the_next(box, old_hookpack, fault):
    scope = open_scope(box.project, "project")
    box.write(".claude/settings.json", MINE)
    before = snapshot(box.project)
    old_hookpack("install", zipped(box, OLD), "--yes", "--fingerprint", OLD.signer)
    shutil.copytree(scope.base, box.root / "old")
    apply_plan(plan_install(scope, [], []))
    converted = snapshot(box.project)
    for step in itertools.count():
        shutil.rmtree(scope.base)
        shutil.copytree(box.root / "old", scope.base)
        status = cut_off(lambda: apply_plan(plan_install(scope, [], [])), step, fault)
        assert status != CRASHED
        assert_entries_find_their_pack(scope)
        if runtime_is_behind(read_lock(scope)):  # As `upgrade` decides.
            apply_plan(plan_install(scope, [], []))
        assert snapshot(box.project) == converted, step
        if status == FINISHED:
            break
    assert step >= 8
    uninstall(scope, None)
    assert snapshot(box.project) == before


def test_an_upgrade_that_finds_no_room_changes_nothing(box):
    install(box, OLD)
    before = snapshot(box.project)
    bundle = plugin(version="2.0.0", files={"big.txt": random.Random(1).randbytes(50_000).hex()})
    assert "run the same command again" in flat(install_with_little_room(box, bundle))
    assert snapshot(box.project) == before


def install_with_little_room(box, bundle):
    limited = ("sh", "-c", 'ulimit -f 20; exec "$@"', "sh", *HOOKPACK)
    args = ("install", zipped(box, bundle), "--yes", "--fingerprint", bundle.signer)
    env = {"PYTHONPATH": ROOT, "PYTHONDONTWRITEBYTECODE": 1}
    return box.run(*limited, *args, env=env, check=False)


def test_a_write_that_really_fails_leaves_nothing(box):
    done = install_with_little_room(box, OLD)
    assert done.returncode == 1
    assert "run the same command again" in flat(done)
    assert snapshot(box.project) == {}


def test_parallel_installs_all_land(box):
    box.write(".claude/settings.json", MINE)
    bundles = [plugin(f"pack-{number}") for number in range(5)]
    paths = [zipped(box, bundle) for bundle in bundles]
    children = [
        subprocess.Popen(
            [*HOOKPACK, "install", path, "--yes", "--fingerprint", OLD.signer],
            cwd=box.project,
            env=box.environment({"PYTHONPATH": ROOT}),
            stdout=subprocess.DEVNULL,
        )
        for path in [*paths, paths[0]]
    ]
    assert [child.wait() for child in children] == [0] * 6
    assert box.hookpack("verify").stdout.count(" ok") == 5
    assert len(box.fire("Stop").runs) == 5
    box.hookpack("uninstall", "--all")
    assert snapshot(box.project) == {".claude": None, ".claude/settings.json": MINE}


def test_settings_saved_while_the_prompt_waits_are_kept(box):
    def answers():
        box.write(".claude/settings.json", MINE)
        yield "y"

    args = ("install", zipped(box, OLD), "--fingerprint", OLD.signer)
    box.hookpack_tty(*args, answers=answers(), check=True)
    box.hookpack("verify")
    box.hookpack("uninstall", "team")
    assert (box.project / ".claude/settings.json").read_bytes() == MINE
