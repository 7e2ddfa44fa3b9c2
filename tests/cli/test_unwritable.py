"""A full disk, and a HOME that cannot be written."""

import shutil

from tests.install.plugins import flat, install, plugin, snapshot, zipped
from tests.support.environment import ROOT
from tests.support.sandbox import HOOKPACK


def without_room(box, *args):
    env = {"PYTHONPATH": ROOT, "PYTHONDONTWRITEBYTECODE": 1}
    limited = ("sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *HOOKPACK)
    return box.run(*limited, *args, env=env, check=False)


def test_keygen_names_the_file_and_leaves_no_empty_key(box):
    assert "team-key: File too large" in flat(without_room(box, "keygen", "team-key"))
    assert snapshot(box.project) == {}


def test_checking_a_signer_writes_nothing(box):
    install(box, bundle := plugin())
    shutil.rmtree(box.home / ".local")
    box.write(box.home / ".local", "")
    assert "unknown key" in flat(box.hookpack("verify", check=False))
    box.hookpack("verify", "--fingerprint", bundle.signer)


def test_an_index_with_no_news_is_read_without_the_lock(box):
    box.hookpack("keygen", "key")
    box.hookpack("index", "init", "index", "--name=ours", "--key=key")
    box.hookpack("publish", zipped(box, plugin()), "--to=index", "--key=key")
    root = box.run("ssh-keygen", "-lf", "key.pub").stdout.split()[1]
    box.hookpack("index", "add", "ours", box.project / "index", "--fingerprint", root)
    (lock := box.home / ".local/state/hookpack/indexes.lock").unlink()
    lock.mkdir()
    assert "1.0.0" in box.hookpack("search", "team").stdout
