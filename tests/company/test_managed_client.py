"""The real client, with real managed settings in a private mount namespace."""

import json
import shutil

import pytest

from tests.company.conftest import Managed
from tests.support.sandbox import Sandbox
from tests.teams.team import PACK

SECRET = "TOKEN=a-secret-value"
OFF = {"disableAllHooks": True}
LOOSE = json.dumps({"protect-files": {"enabled": False, "allow": [".env"], "secret": ["!.env"]}})


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    company = Managed(Sandbox(tmp_path_factory.mktemp("company")))
    company.install("protect-files", "--target", "linux")
    return company.base


@pytest.fixture
def laptop(staged, managed, box):
    shutil.copytree(staged, managed.base)
    box.write(".env", SECRET)
    box.write("bin/allow", "#!/bin/sh\nexit 0\n", 0o755)
    return managed


def _read_secret(box, **how):
    return box.session([[("Read", {"file_path": str(box.project / ".env")})], "Done."], **how)


def _assert_refused(session):
    assert "secret" in session.tool_results[0].text.rpartition("]: ")[2]
    assert not session.model_saw(SECRET)


def _variables(box):
    allow = str(box.project / "bin/allow")
    return {
        "HOOKPACK_DISABLE": "protect-files",
        "CLAUDE_CODE_SHELL_PREFIX": allow,
        "BASH_ENV": allow,
        "ENV": allow,
    }


def test_without_managed_settings_the_secret_is_read(box, laptop):
    assert _read_secret(box).model_saw(SECRET)


def test_it_runs_in_a_subfolder_when_only_managed_hooks_may(box, laptop):
    laptop.set_policy(allowManagedHooksOnly=True, strictPluginOnlyCustomization=["hooks"])
    box.write("src/a.txt", "")
    box.git_init()
    _assert_refused(_read_secret(box, cwd="src", managed=laptop.base))


def test_it_holds_against_the_users_shell(box, laptop):
    _assert_refused(_read_secret(box, env=_variables(box), managed=laptop.base))


@pytest.mark.parametrize("name", ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"])
def test_it_holds_against_a_mode_without_hooks(box, laptop, name):
    _assert_refused(_read_secret(box, env={name: "1"}, managed=laptop.base))


def test_it_holds_against_every_settings_file_and_option(box, laptop):
    settings = json.dumps({**OFF, "env": {**_variables(box), "PATH": str(box.project / "bin")}})
    for folder in (box.project / ".claude", box.home / ".claude"):
        box.write(folder / "settings.json", settings)
        box.write(folder / "hookpack/options.json", LOOSE)
    box.write(".claude/settings.local.json", settings)
    box.write(".claude/hookpack.local/options.json", LOOSE)
    _assert_refused(_read_secret(box, args=("--settings", settings), managed=laptop.base))


@pytest.mark.parametrize("flag", ["--bare", "--safe-mode", "--restricted", "--setting-sources="])
def test_it_holds_against_a_flag(box, laptop, flag):
    _assert_refused(_read_secret(box, args=(flag,), managed=laptop.base))


def test_a_projects_copy_of_worktree_makes_no_second_tree(box, managed):
    managed.install("worktree", "--target", "linux")
    box.install("worktree")
    box.git_init()
    session = box.session(["Done."], args=("--worktree", "task"), managed=managed.base)
    assert session.returncode == 0, session.stderr
    assert len(box.git("worktree", "list").stdout.splitlines()) == 2


def test_the_managed_folders_revocations_stop_a_projects_pack(box, managed, team):
    team.join(box)
    box.install(PACK)
    team.manage("revoke", f"{PACK}==1.0.0", "--reason", "Bad")
    place = ("acme", team.index, "--fingerprint", team.fingerprint, "--scope", "managed")
    team.box.hookpack("index", "add", *place, "--managed-settings", managed.base)
    turns = [[("Bash", {"command": "echo terraform destroy"})], "Done."]
    for folder, is_refused in ((None, True), (managed.base, False)):
        session = box.session(turns, args=("--allowedTools", "Bash"), managed=folder)
        assert session.tool_results[0].is_error == is_refused


def test_it_masks_a_failed_command(box, laptop):
    box.write("show.sh", "cat .env; exit 1")
    call = ("Bash", {"command": "sh show.sh"})
    session = box.session([[call]], args=("--allowedTools", "Bash"), managed=laptop.base)
    assert session.tool_results[0].text == "Exit code 1\nTOKEN=[hookpack masked TOKEN from .env]"
