"""`verify` and `list` notice damage, and `install` repairs it."""

import json

import pytest

from hookpack import __version__
from tests.install.plugins import change_archive, flat, install, plugin, snapshot

PACK = ".claude/hookpack/protect-files.zip"
RUNTIME = ".claude/hookpack/_runtime.zip"
LOCK = ".claude/hookpack/lock.toml"
SETTINGS = ".claude/settings.json"


def replace(box, path, old, new):
    data = (box.project / path).read_bytes()
    assert old in data
    box.write(path, data.replace(old, new))


DAMAGE = {
    "changed since": lambda box: change_archive(box.project / PACK, {"pack.toml": b"pass\n"}),
    "extra.py": lambda box: change_archive(box.project / PACK, {"extra.py": b""}),
    "is missing": lambda box: (box.project / PACK).unlink(),
    "is not a zip": lambda box: box.write(PACK, "version https://git-lfs.github.com/spec/v1"),
    "_runtime.zip": lambda box: change_archive(box.project / RUNTIME, {"run.sh": None}),
    "run.sh is missing or changed": lambda box: box.write(".claude/hookpack/run.sh", "exit 0"),
    "open session": lambda box: box.write(SETTINGS, '{"model": "opus"}'),
    "changed entry": lambda box: replace(box, SETTINGS, b"Read|", b""),
    "does not say what": lambda box: replace(box, LOCK, b"blocks-tools", b"network"),
    "as the launcher reads": lambda box: replace(box, LOCK, b"shared = ", b'"shared" = '),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_damage_is_named_and_repaired_after_asking(box, words):
    box.install("protect-files")
    DAMAGE[words](box)
    damaged = snapshot(box.project)
    done = box.hookpack("verify", check=False)
    assert done.returncode == 1
    assert words in flat(done)
    assert "hookpack install" in box.hookpack("list").stdout
    assert box.hookpack("install", check=False).returncode == 1
    assert snapshot(box.project) == damaged
    assert "Repaired protect-files" in box.hookpack_tty("install", answers=["y"]).stdout
    box.hookpack("verify")
    outcome = box.tool("Read", file_path=box.write(".env", "A=1"))
    assert (outcome.blocked, len(outcome.runs)) == (True, 1)


def test_a_key_that_only_the_repository_names_is_not_trusted(box):
    bundle = plugin()
    install(box, bundle)
    teammate = {"HOME": box.root / "teammate"}
    done = box.hookpack("verify", "--format", "json", env=teammate, check=False)
    assert done.returncode == 1
    assert [p["kind"] for p in json.loads(done.stdout)["packs"][0]["problems"]] == ["signer"]
    assert "unknown key" in box.hookpack("run", "team", "x", env=teammate, check=False).stderr
    assert box.hookpack("install", "--yes", env=teammate, check=False).returncode == 1
    box.hookpack("verify", "--fingerprint", bundle.signer, env=teammate)
    box.hookpack_tty("install", answers=["y"], env=teammate, check=True)
    box.hookpack("verify", env=teammate)


def test_a_damaged_pack_from_a_file_needs_that_file_and_keeps_its_entries_meanwhile(box):
    install(box, plugin())
    box.write(".claude/hookpack/team.zip", "")
    assert "team-1.0.0.zip" in box.hookpack("install", "--yes", check=False).stderr
    settings = (box.project / SETTINGS).read_bytes()
    box.install("session-log")
    box.hookpack("uninstall", "session-log")
    assert (box.project / SETTINGS).read_bytes() == settings
    install(box, plugin())
    assert box.fire("Stop").returncode == 0


def test_upgrade_replaces_another_build_of_the_same_version(box):
    box.install("protect-files")
    before = snapshot(box.project)
    for header in ("[runtime]", "[packs.protect-files]"):
        start = f'{header}\nversion = "{__version__}"\ndigest = "sha256:'.encode()
        replace(box, LOCK, start, start + b"0")
        box.hookpack("upgrade", "--yes")
        assert snapshot(box.project) == before


def test_repairing_an_earlier_release_offers_this_one(box):
    box.install("protect-files")
    replace(box, LOCK, f'"{__version__}"'.encode(), b'"0.0.1"')
    replace(box, LOCK, b'digest = "sha256:', b'digest = "sha256:0')
    assert f"0.0.1 with {__version__}" in box.hookpack("install", "--yes").stdout
    box.hookpack("verify")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b"format = 2", b"format = 3", "upgrade hookpack"),
        (b"packs.protect-files", b'packs."../x"', "not a pack name"),
        (b"digest =", b"digest = 1\nx =", "'digest'"),
        (b"[created]", b"[created\xff", "damaged"),
    ],
)
def test_an_unreadable_lock_stops_every_command(box, old, new, words):
    box.install("protect-files")
    replace(box, LOCK, old, new)
    before = snapshot(box.project)
    for args in (["verify"], ["install", "--yes"], ["uninstall", "--all"]):
        done = box.hookpack(*args, check=False)
        assert done.returncode == 1
        assert words in flat(done)
    assert snapshot(box.project) == before


def test_a_newer_releases_pack_is_not_downgraded(box):
    box.install("protect-files")
    replace(box, LOCK, f'"{__version__}"'.encode(), b'"99.0"')
    for args in ([], ["protect-files"]):
        assert "upgrade hookpack" in box.hookpack("install", *args, "--yes", check=False).stderr


def test_a_lock_saved_on_windows_is_the_same_lock(box):
    box.install("protect-files")
    replace(box, LOCK, b"\n", b"\r\n")
    replace(box, LOCK, b"# Written", b"\xef\xbb\xbf# Written")
    assert "already installed" in box.hookpack("install").stdout


def test_a_pack_that_the_lock_has_lost_is_reported_and_can_be_removed(box):
    box.install("protect-files")
    (box.project / LOCK).unlink()
    assert "not in the lock" in flat(box.hookpack("verify", check=False))
    box.hookpack("uninstall", "protect-files")
    assert snapshot(box.project) == {".claude": None, SETTINGS: b"{}\n"}


def test_a_wrong_option_fails_and_an_unknown_one_warns(box):
    install(box, plugin())
    box.write(".claude/hookpack/options.json", '{"team": {"limti": 1}}')
    assert "limti" in box.hookpack("verify").stderr
    box.write(".claude/hookpack/options.json", '{"team": {"limit": "x"}}')
    assert box.hookpack("verify", check=False).returncode == 1


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_every_command_says_that_a_project_switches_the_users_guard_off(box, name):
    box.write(f".claude/{name}", '{"disableAllHooks": true}')
    box.write(box.bin / "claude", "#!/bin/sh\necho 2.1.358\n", 0o755)
    said = box.install("protect-files", scope="user").stderr
    assert "Nothing at user scope will run here" in said
    for command in ("verify", "doctor"):
        done = box.hookpack(command, check=False)
        assert done.returncode == 1 and "disableAllHooks" in done.stdout
    assert "WILL NOT RUN" in box.hookpack("list").stdout
    box.hookpack("trust", "--yes", "--accept", "disables-hooks")
    assert "your own hooks and guards are off" in box.hookpack("claude").stderr
    box.write(".claude/settings.local.json", '{"disableAllHooks": false}')
    assert "guards are off" not in box.hookpack("claude", check=False).stderr
    box.hookpack("verify")


@pytest.mark.parametrize("name", ["options.json", "rules.json"])
@pytest.mark.parametrize(("data", "said"), [(b"", "it is empty"), (b'{"\xe9": 1}', "as UTF-8")])
def test_an_emptied_or_misencoded_file_is_named(box, name, data, said):
    box.install("rules")
    (box.project / ".claude/hookpack" / name).write_bytes(data)
    done = box.hookpack("verify", check=False)
    assert done.returncode == 1 and said in " ".join(done.stdout.split())
    assert said in box.fire("SessionStart").message


def test_switching_a_pack_off_says_which_hooks_go_on(box):
    install(box, plugin(hooks={"Stop": {"type": "prompt", "prompt": "Done?"}}))
    assert "still run" in box.hookpack("config", "team.enabled", "false").stderr
    box.hookpack("audit", "--fail-on", "high")


def test_a_lock_in_another_encoding_is_named_by_the_hook(box):
    box.install("protect-files")
    lock = box.project / LOCK
    lock.write_bytes(lock.read_text().encode("utf-16"))
    outcome = box.tool("Bash", command="true")
    assert outcome.blocked
    assert "lock" in outcome.stderr and "codec" not in outcome.stderr
