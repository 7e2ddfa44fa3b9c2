import errno
import itertools
import multiprocessing
import os
import subprocess

import pytest

from hookpack.index.transport.location import BadLocation
from hookpack.index.writing import edits
from hookpack.index.writing.destination import open_destination
from hookpack.index.writing.errors import CannotWriteIndex, NoIndex, VersionExists
from tests.support.memory_index import new_signer, small_bundle

ROOT = new_signer()
KILLED, TOLD = 9, 7


def git(*words):
    return subprocess.check_output(["git", *map(str, words)], text=True).strip()


def apply(place, edit, *args):
    with open_destination(str(place)) as destination:
        return destination.apply(lambda read: edit(read, *args))


def init(place):
    apply(place, edits.create, "acme", ROOT)
    return place


def publish(place, version, command="true"):
    return apply(place, edits.publish, small_bundle(ROOT, version, command=command), ROOT)


def versions(place):
    """Each checked as an installer would."""
    with open_destination(str(place)) as destination:
        index = edits.open_index(destination.read)
        for version in (listed := sorted(index.registry.releases("rules"))):
            release = index.release("rules", version)
            index.accept_archive("rules", release, destination.read(release.archive.path))
    return listed


def started(function, *args):
    process = multiprocessing.get_context("fork").Process(target=function, args=args)
    process.start()
    return process


def statuses(processes):
    for process in processes:
        process.join()
    return sorted(process.exitcode for process in processes)


@pytest.fixture
def remote(tmp_path):
    git("init", "-q", "--bare", "-b", "trunk", tmp_path / "our index.git")
    return tmp_path / "our index.git"


@pytest.fixture(params=["folder", "git", "git with filters"])
def place(request, tmp_path, remote):
    if request.param == "git with filters":
        git("-C", remote, "config", "uploadpack.allowFilter", "true")
    return init(tmp_path / "our index" if request.param == "folder" else remote)


def test_concurrent_publishers_all_succeed_and_readers_see_whole_indexes(place):
    publishers = [started(publish, place, version) for version in "12345"]
    while any(process.is_alive() for process in publishers):
        assert set(versions(place)) <= set("12345")
    assert statuses(publishers) == [0] * 5
    assert versions(place) == list("12345")


def test_of_two_publishers_of_one_version_one_is_told(place):
    def attempt(command):
        try:
            publish(place, "1", command)
        except VersionExists:
            os._exit(TOLD)

    assert statuses([started(attempt, command) for command in ("true", ":")]) == [0, TOLD]
    assert versions(place) == ["1"]


@pytest.mark.parametrize("step", range(4))
def test_recovery_from_a_kill_at_each_write(tmp_path, step):
    def die():
        count, replace = itertools.count(), os.replace
        os.replace = lambda *paths: os._exit(KILLED) if next(count) == step else replace(*paths)
        publish(tmp_path, "2")

    publish(init(tmp_path), "1")
    assert statuses([started(die)]) == [KILLED]
    assert versions(tmp_path) == ["1"]
    publish(tmp_path, "2", command=":")
    assert versions(tmp_path) == ["1", "2"]
    assert not list(tmp_path.rglob("*~"))


def test_a_disk_that_fills_after_the_registry_says_what_is_left_to_do(tmp_path, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    init(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("hookpack.index.writing.folder.write_folder", fill)
        with pytest.raises(CannotWriteIndex, match="marketplace does not: No space left"):
            publish(tmp_path, "1")
    assert versions(tmp_path) == ["1"]
    assert publish(tmp_path, "1").changes_marketplace
    assert (tmp_path / "signed-plugins/rules/SHA256SUMS").is_file()


def test_a_mistyped_folder_is_not_created(tmp_path):
    with pytest.raises(NoIndex, match="typo"):
        publish(tmp_path / "typo", "1")
    assert not (tmp_path / "typo").exists()


def test_a_link_cannot_lead_a_write_out_of_the_folder(tmp_path):
    index = init(tmp_path / "index")
    (index / "packs").symlink_to(tmp_path)
    with pytest.raises(CannotWriteIndex):
        publish(index, "1")
    assert list(tmp_path.iterdir()) == [index]


def test_a_web_address_is_not_a_destination():
    with pytest.raises(BadLocation, match=r"git\+https"):
        publish("https://localhost/index", "1")


def test_a_checkout_stays_a_plain_folder(tmp_path, remote):
    git("clone", "-q", init(remote), tmp_path / "checkout")
    publish(tmp_path / "checkout", "1")
    assert git("-C", tmp_path / "checkout", "rev-list", "--count", "HEAD") == "1"
    assert (versions(remote), versions(tmp_path / "checkout")) == ([], ["1"])


def test_bytes_survive_a_checkout_that_converts_line_endings(tmp_path, remote):
    git("config", "--global", "core.autocrlf", "true")
    publish(init(remote), "1")
    git("clone", "-q", remote, tmp_path / "checkout")
    assert versions(tmp_path / "checkout") == ["1"]


def test_other_files_and_history_stay_where_the_remotes_head_dangles(tmp_path, remote):
    git("config", "--global", "user.name", "Tester")
    git("config", "--global", "user.email", "tester@example.com")
    git("init", "-q", work := tmp_path / "work")
    (work / "README.md").write_text("ours")
    git("-C", work, "add", ".")
    git("-C", work, "commit", "-qm", "Start")
    git("-C", work, "push", "-q", remote, "HEAD:refs/heads/main")
    publish(init(remote), "1")
    assert git("-C", remote, "show", "main:README.md") == "ours"
    assert git("-C", remote, "log", "--format=%an", "main").split() == ["Tester"] * 3


def test_a_lost_race_is_made_again_on_top_of_the_winner(remote):
    with open_destination(str(init(remote))) as slow:
        publish(remote, "1")
        slow.apply(lambda read: edits.publish(read, small_bundle(ROOT, "2"), ROOT))
    assert versions(remote) == ["1", "2"]


def test_a_refused_push_is_reported_and_not_repeated(remote):
    hook = init(remote) / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho try >> tries; echo protected branch >&2; exit 1\n")
    hook.chmod(0o755)
    with pytest.raises(CannotWriteIndex, match="protected branch"):
        publish(remote, "1")
    assert (versions(remote), (remote / "tries").read_text()) == ([], "try\n")


def test_inside_a_git_hook_the_callers_repository_is_untouched(tmp_path, remote, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "theirs"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "their-index"))
    publish(init(remote), "1")
    assert (versions(remote), list(tmp_path.iterdir())) == (["1"], [remote])
