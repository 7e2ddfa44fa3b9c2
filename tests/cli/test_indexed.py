import json
import shutil

import pytest

from tests.support.https import Authority, FileServer, basic
from tests.support.sandbox import Sandbox
from tests.teams.team import PACK, Team


@pytest.fixture(scope="module")
def _first(tmp_path_factory):
    team = Team(Sandbox(tmp_path_factory.mktemp("team")))
    team.publish(team.new_pack())
    return team


@pytest.fixture
def team(_first, tmp_path):
    return _first.copy_to(Sandbox(tmp_path / "team"))


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def refused(box, *args, **how):
    done = box.hookpack(*args, check=False, **how)
    assert done.returncode == 1, said(done)
    return said(done)


def version(box):
    return json.loads(box.hookpack("list", "--format=json").stdout)["packs"][0]["version"]


def test_adding_shows_the_fingerprint_and_needs_consent(team, box):
    assert team.fingerprint in refused(box, "index", "add", "acme", team.index)
    assert "No index" in box.hookpack("index", "list").stdout
    box.hookpack_tty("index", "add", "acme", team.index, answers=["y"], check=True)
    assert team.fingerprint in box.hookpack("index", "list").stdout
    assert f"acme/{PACK}" in box.hookpack("search", "HOUSE").stdout
    assert "vouched for by the index acme" in said(box.hookpack("show", f"acme/{PACK}"))
    assert json.loads(box.hookpack("audit", f"acme/{PACK}", "--format=json").stdout)["ok"]
    box.hookpack("index", "remove", "acme")
    assert "No index is named" in refused(box, "install", f"acme/{PACK}", "--yes")


@pytest.mark.parametrize("word", ["svn", "perforce"])
def test_search_finds_a_built_in_by_keyword(box, word):
    packs = json.loads(box.hookpack("search", word, "--format=json").stdout)["packs"]
    assert [pack["name"] for pack in packs] == ["worktree"]


def test_upgrade_shows_the_changes_and_keeps_to_the_specifier(team, box):
    team.join(box)
    box.install(f"acme/{PACK}<2")
    hooks = json.loads((team.pack / "hooks/hooks.json").read_text())
    hooks["hooks"]["SessionEnd"] = [{"hooks": [{"type": "command", "command": "echo bye"}]}]
    (team.pack / "hooks/hooks.json").write_text(json.dumps(hooks))
    (team.pack / "extra.py").write_text("NEW_CODE = 1\n")
    team.publish(team.pack, "1.1.0")
    team.publish(team.pack, "2.0.0")
    shown = refused(box, "upgrade")
    assert "+NEW_CODE = 1" in shown
    assert "Gains hook on SessionEnd: echo bye" in shown
    box.hookpack("upgrade", "--yes")
    assert "For 2.0.0" in said(box.hookpack("upgrade", "--yes"))
    assert version(box) == "1.1.0"
    box.hookpack("upgrade", f"{PACK}>=2", "--yes")
    assert version(box) == "2.0.0"


def test_a_revocation_is_reported_and_downgrades_nothing(team, box):
    team.publish(team.pack, "1.1.0")
    team.join(box)
    box.install(PACK)
    team.manage("revoke", f"{PACK}==1.1.0", "--reason", "eats files")
    box.hookpack("verify")
    assert "eats files" in said(box.hookpack("list"))
    assert "eats files" in said(box.hookpack("upgrade", "--yes", check=False))
    assert "eats files" in refused(box, "verify", "--refresh")
    assert "eats files" in refused(box, "install", "--yes")
    assert "eats files" in refused(box, "install", next(team.index.rglob("*1.1.0.zip")), "--yes")
    assert "To downgrade" in refused(box, "install", PACK, "--yes")
    box.install(f"{PACK}==1.0.0")
    box.hookpack("verify", "--refresh")


def test_a_teammate_restores_under_another_alias_and_after_a_rotation(team, box, tmp_path):
    team.join(box)
    box.install(PACK)
    lock = (box.project / ".claude/hookpack/lock.toml").read_bytes()
    mate = Sandbox(tmp_path / "mate")
    shutil.copytree(box.project / ".claude", mate.project / ".claude")
    assert "hookpack index add acme" in refused(mate, "verify")
    mate.hookpack("verify", "--fingerprint", team.fingerprint)
    mate.hookpack("audit", "--fingerprint", team.fingerprint, "--fail-on=medium")
    (mate.project / f".claude/hookpack/{PACK}.zip").unlink()
    assert f"--fingerprint {team.fingerprint}" in refused(mate, "install", "--yes")
    team.publish(team.pack, "1.1.0")
    team.manage("keys", "rotate", team.keygen("next"))
    mate.hookpack("index", "add", "work", team.index, "--fingerprint", team.fingerprint)
    mate.hookpack("install", "--yes")
    mate.hookpack("verify", "--refresh")
    assert (mate.project / ".claude/hookpack/lock.toml").read_bytes() == lock


def test_a_name_that_is_also_built_in_must_be_qualified_and_then_stays(team, box):
    team.publish(team.new_pack("test-gate", "9.0.0"))
    team.join(box)
    assert "builtin/test-gate or acme/test-gate" in refused(box, "install", "test-gate", "--yes")
    box.install("builtin/test-gate")
    box.install("test-gate")
    assert "up to date" in box.hookpack("upgrade", "--yes").stdout
    assert "stays with it" in refused(box, "upgrade", "acme/test-gate", "--yes")
    shutil.rmtree(team.index)
    assert "Going on without" in box.install("protect-files").stderr


def test_the_shared_token_goes_to_one_host(team, box, tmp_path):
    authority = Authority(tmp_path)
    box.env |= {"SSL_CERT_FILE": str(authority.file), "HOOKPACK_TOKEN": "sesame"}
    with FileServer(team.index, authority) as ours, FileServer(team.index, authority) as other:
        ours.authorization = other.authorization = "Bearer sesame"
        team.join(box, ours.url)
        add = ("index", "add", "other", other.url, "--fingerprint", team.fingerprint)
        assert "HOOKPACK_TOKEN_OTHER" in refused(box, *add)
        assert not any("authorization" in request.headers for request in other.requests)
        box.hookpack(*add, env={"HOOKPACK_TOKEN_OTHER": "sesame"})


def test_git_over_https_takes_the_token_and_the_company_ca(team, box, tmp_path):
    git = (f"--git-dir={team.box.root / 'remote.git'}", f"--work-tree={team.index}")
    team.box.git("init", "--quiet", "--bare", team.box.root / "remote.git")
    team.box.git(*git, "add", "--all")
    team.box.git(*git, "commit", "--quiet", "--message=Publish")
    team.box.git(*git, "update-server-info")
    authority = Authority(tmp_path)
    box.env["SSL_CERT_FILE"] = str(authority.file)
    with FileServer(team.box.root, authority) as server:
        server.authorization = basic("x-access-token", "sesame")
        url = f"{server.url}/remote.git"
        assert "HOOKPACK_TOKEN_ACME" in said(team.join(box, url, check=False))
        box.env["HOOKPACK_TOKEN"] = "sesame"
        team.join(box, url)
        box.install(PACK)
    assert f'url = "{url}"' in (box.project / ".claude/hookpack/lock.toml").read_text()


def test_refresh_finds_a_revoked_pack_that_came_as_a_zip(team, box):
    team.join(box)
    archive = next(team.index.rglob("*.zip"))
    box.hookpack("install", archive, "--yes", "--fingerprint", team.fingerprint)
    team.manage("revoke", f"{PACK}==1.0.0", "--reason", "eats files")
    assert "eats files" in refused(box, "verify", "--refresh")


def test_a_large_rollout_reports_each_project(box):
    names = [f"repo{number}" for number in range(12)]
    for name in names:
        box.git("init", "--quiet", name)
        box.write(f"{name}/.gitignore", f"{name}.log\n")
    box.write("repo3/.gitignore", ".claude/\n")
    box.write("repo5/.claude/hookpack", "in the way")
    each = [word for name in names for word in ("-C", name)]
    shown = refused(box, *each, "install", "protect-files", "--yes")
    assert shown.count("installed protect-files") == 11
    assert "1 of 12 projects failed: repo5" in shown
    assert "In repo3: git ignores" in shown
    verified = box.hookpack(*each, "verify", check=False).stdout
    assert verified.count("project  ok") == 11


def test_projects_that_are_only_out_of_date_have_not_failed(team, box):
    team.join(box)
    places = [word for name in "ab" for word in ("-C", box.write(f"{name}/file", "").parent)]
    box.hookpack(*places, "install", PACK, "--yes")
    box.hookpack(*places, "upgrade", "--check")
    team.publish(team.pack, "1.1.0")
    assert "2 of 2 projects are not up to date" in refused(box, *places, "upgrade", "--check")


def test_a_known_fingerprint_with_no_address_is_not_called_unknown(team, box):
    team.join(box)
    box.install(PACK)
    box.hookpack("index", "remove", "acme")
    box.hookpack("verify", "--fingerprint", team.fingerprint)
    message = refused(box, "verify", "--refresh", "--fingerprint", team.fingerprint)
    assert f"The lock has no address for the index of {PACK}" in message
    assert "unknown" not in message
