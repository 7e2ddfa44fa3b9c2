"""Masking of values that no listed file holds, or that are not read after each call."""

import json

import pytest

from tests.packs.protect_files.test_second_net import MARKER, OTHER, VALUE, box, shown, stored

__all__ = ["box"]

GITHUB = "ghp" + "_" + OTHER + "u7Yb3Kd9Sx1Vn5Qe"


def test_a_value_that_has_left_its_file(box):
    phrase = "correct horse battery staple"
    box.write("api/.env", f"DB_PASSWORD='{phrase}'\nSALT_SECRET=a+b/{OTHER}==\n")
    shown(box, "")
    box.write(".env", f"API_KEY={OTHER[::-1]}\n")
    (box.project / "api/.env").unlink()
    assert shown(box, f"GET /v1?key={VALUE}&page=2.") == f"GET /v1?key={MARKER}&page=2."
    box.fire("UserPromptSubmit", session_id="another")
    masked = shown(box, f'{VALUE} "{phrase}" <a+b/{OTHER}==>')
    assert masked.count("[hookpack masked") == 3
    assert not any(value.encode() in stored(box) for value in (VALUE, OTHER, phrase))


def test_a_value_past_the_first_megabyte(box):
    state = {"resources": ["x" * 100] * 12_000, "outputs": {"db": {"password": OTHER}}}
    path = box.write("infra/terraform.tfstate", json.dumps(state))
    assert shown(box, OTHER) == "[hookpack masked password from infra/terraform.tfstate]"
    assert box.tool("Read", file_path=path).blocked


@pytest.mark.parametrize("file", ["a/7/b/.env", "a/7/b/new/deep/.env"])
def test_a_file_that_a_program_has_just_made_anywhere(box, file):
    for number in range(50):
        box.write(f"a/{number}/b/app.py", "")
    shown(box, "")
    box.write(file, f"B_KEY={OTHER}\n")
    assert shown(box, OTHER) == f"[hookpack masked B_KEY from {file}]"


def test_a_value_from_a_vault_is_known_by_its_shape_or_its_name(box):
    lines = [
        f"using {GITHUB}",
        "DB_PASSWORD=Tr0ub4dor",
        f'declare -x CI_TOKEN="{OTHER}"',
        f'  "SecretAccessKey": "{OTHER[::-1]}",',
        f"password    {OTHER.swapcase()}",
        "REDIS_URL=redis://me:c0rrectH0rse@cache:6379",
    ]
    masked = shown(box, "\n".join(lines)).split("\n")
    assert [line for line in masked if "[hookpack masked" not in line] == []


def test_ids_code_and_fixtures_are_left(box):
    box.write("tests/test_login.py", f"TOKEN = '{GITHUB}'")
    text = f"""assert '{GITHUB}' == ''
        {{"token": "{OTHER}", "csrfToken": "{OTHER}", "id": "{OTHER}"}}
        Rotate the secret 9fceb02d0ae598e95dc970b74767f19372d61af8
        AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE MAX_TOKEN=40960000 API_KEY=$API_KEY
        password = hash_sha256(password2) postgres://postgres:postgres@db
        DB_PASSWORD=Tr0ub4dor"""
    assert shown(box, text, "DB_PASSWORD=Tr0ub4dor pytest") == text


def test_the_clients_variable_with_a_tokens_shape(box):
    box.env["RELEASE"] = GITHUB
    assert shown(box, GITHUB) == "[hookpack masked RELEASE from the environment]"


def test_a_secret_beyond_the_walks_budget_is_still_found(box, monkeypatch):
    from tests.packs.protect_files.conftest import PACK

    path = box.write("far/corner/.env", f"B_KEY={OTHER}\n")
    shown(box, "")
    monkeypatch.syspath_prepend(PACK)
    monkeypatch.setenv("HOME", str(box.home))
    from protect_files.policy import Policy
    from protect_files.walk import Walker

    project = str(box.project)
    walker = Walker(Policy({"secret": [], "read_only": [], "allow": []}, project, project))
    walker.budget = 0
    assert [found for found, _ in walker.protected_in(f"{project}/far", True)] == [str(path)]


def test_terraforms_state_may_be_backed_up_where_the_copy_is_as_safe(box):
    def is_refused(command):
        return box.fire("PreToolUse", tool_name="Bash", tool_input={"command": command}).blocked

    state = json.dumps({"resources": [{"attributes": {"password": OTHER}}], "pad": " " * 70_000})
    box.write("terraform.tfstate", state)
    backup = "cp terraform.tfstate terraform.tfstate.bak"
    box.git("init", "-q")
    assert is_refused(backup)
    box.write(".gitignore", "*.tfstate\n*.tfstate.*\n")
    assert not is_refused(backup)
    assert is_refused(f"{backup} && cat *.bak")
    assert is_refused("cp terraform.tfstate terraform.tfstate.txt")
    assert is_refused("cp .env terraform.tfstate.bak")
    box.write("terraform.tfstate.bak", state)
    assert is_refused("cat terraform.tfstate.bak")
    assert is_refused(backup)
