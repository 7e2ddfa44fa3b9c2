"""A kill or a full disk at each write, and commands that race."""

import errno
import itertools
import json
import os
import shutil
import subprocess
import sys

import pytest

from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.folder import read_folder
from hookpack.errors import HookpackError
from hookpack.install.apply import apply_install
from hookpack.install.uninstall import uninstall
from hookpack.project.handlers import owner
from hookpack.project.options import Assignment
from hookpack.project.scopes import open_scope
from hookpack.project.verification import check_scope
from hookpack.runtime.state import state_dir
from hookpack.settings.entries import entries_of
from tests.install.plugins import COMMAND, HTTP, candidate, flat, plugin, snapshot, zipped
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


def assert_entries_find_a_whole_pack(scope):
    settings = json.loads(scope.settings_file.read_bytes()) if scope.settings_file.exists() else {}
    for name in filter(None, map(owner, entries_of(settings))):
        folder = scope.folder / name
        assert open_bundle(read_folder(folder if folder.exists() else scope.folder / f"{name}~"))


def put(scope, bundle):
    apply_install(scope, [candidate(bundle)], [Assignment("team", "limit", 5)])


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
        assert_entries_find_a_whole_pack(scope)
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
    assert step >= 3


def test_a_write_that_really_fails_leaves_nothing(box):
    bundle = plugin(files={"big.txt": "x" * 100_000})
    limited = ("sh", "-c", 'ulimit -f 20; exec "$@"', "sh", *HOOKPACK)
    args = ("install", zipped(box, bundle), "--yes", "--fingerprint", bundle.signer)
    env = {"PYTHONPATH": ROOT, "PYTHONDONTWRITEBYTECODE": 1}
    done = box.run(*limited, *args, env=env, check=False)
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
