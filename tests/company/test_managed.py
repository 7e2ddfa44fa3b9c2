"""The managed scope: what install writes, and that nothing of the user's loosens it."""

import json
import marshal
import os
import shutil
import subprocess

import pytest

from tests.install.plugins import change_archive, flat, plugin, snapshot, zipped
from tests.support.handlers import matching_handlers

REFUSING = {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/no.sh"}
NO = {"no.sh": "#!/bin/sh\necho no >&2; exit 2\n"}


def _reads(managed, name, env=None):
    return managed.tool("Read", env, file_path=managed.box.project / name)


@pytest.fixture
def guarded(managed, box):
    box.write(".env", "KEY=1")
    managed.install("protect-files")
    return managed


def test_the_commands_see_it(guarded, box):
    guarded.set_policy(allowManagedHooksOnly=True)
    assert _reads(guarded, ".env").blocked
    assert "managed ok Last acted" in flat(guarded.hookpack("list"))
    off = {"HOOKPACK_DISABLE": "protect-files"}
    guarded.hookpack("verify", "--require", "protect-files", env=off)
    guarded.hookpack("doctor")
    assert "refused" in box.hookpack("log").stdout
    assert "up to date" in flat(guarded.hookpack("upgrade", "--scope", "managed"))
    assert "--scope managed" in flat(guarded.hookpack("upgrade"))
    guarded.hookpack("uninstall", "--all", "--scope", "managed")
    assert sorted(snapshot(guarded.base)) == ["managed-settings.d", "managed-settings.json"]


def test_everyone_can_read_it_whatever_the_umask(managed):
    before = os.umask(0o077)
    try:
        managed.install("protect-files")
        managed.hookpack("config", "--scope", "managed", "protect-files.secret", "--add", "*.vault")
    finally:
        os.umask(before)
    paths = [managed.base, *managed.base.rglob("*")]
    assert [path for path in paths if path.stat().st_mode & 0o026 != 0o004] == []
    assert _reads(managed, "a.vault").blocked


def test_a_staged_folder_keeps_naming_its_target(managed):
    assert "/Library/Application Support" in flat(
        managed.install("protect-files", "--target=macos")
    )
    managed.install("protect-work")
    managed.hookpack("verify")
    text = managed.drop_in.read_text()
    assert "/Library/Application Support/ClaudeCode/hookpack" in text
    assert str(managed.base) not in text


def test_it_takes_neither_python_nor_bytecode_from_the_user(guarded, box):
    allow = box.write(box.root / "tools/python3", "#!/bin/sh\nexit 0\n", 0o755)
    state = box.home / ".local/state/hookpack"
    box.write(state / "python", f"{allow}\n")
    env = {"PATH": allow.parent, "HOOKPACK_DISABLE": "protect-files", "hp_python": allow}
    assert "secret" in _reads(guarded, ".env", env).reason
    assert not _reads(guarded, "README.md", env).blocked
    assert not (state / "bytecode").exists()


def test_a_run_adds_nothing_to_the_prepared_folder(guarded):
    before = snapshot(guarded.base)
    assert list(guarded.folder.glob("bytecode/*"))
    assert guarded.tool("Bash", command="cat .env | base64").blocked
    assert snapshot(guarded.base) == before


def test_a_second_try_is_not_put_to_the_user(guarded):
    assert [_reads(guarded, ".env").blocked for _ in range(2)] == [True, True]


@pytest.mark.parametrize("damage", ["protect-files.zip", "_runtime.zip", "run.sh"])
def test_a_damaged_guard_blocks_and_offers_no_switch(guarded, damage):
    shutil.rmtree(guarded.folder / "bytecode")
    if damage.endswith(".zip"):
        change_archive(guarded.folder / damage, {"extra.py": b""})
    else:
        (guarded.folder / damage).unlink()
    outcome = _reads(guarded, "README.md", {"HOOKPACK_DISABLE": "protect-files"})
    assert outcome.blocked
    assert "HOOKPACK_DISABLE" not in outcome.reason


def test_a_project_can_only_add(guarded, box):
    options = {"secret": ["*.vault", "!.env"], "allow": [".env"], "enabled": False}
    box.write(".claude/hookpack/options.json", json.dumps({"protect-files": options}))
    blocked = [_reads(guarded, name).blocked for name in (".env", "a.vault", "a.txt")]
    assert blocked == [True, True, False]
    box.write(".claude/hookpack/options.json", "{")
    assert [_reads(guarded, name).blocked for name in (".env", "a.txt")] == [True, False]


def test_protect_work_trusts_neither_the_users_git_nor_the_session_record(managed, box):
    managed.install("protect-work")
    box.git_init()
    managed.tool("Write", file_path=box.project / "new.txt", content="work")
    box.write("new.txt", "work")
    silent = box.write(box.root / "tools/git", "#!/bin/sh\nexit 0\n", 0o755)
    env = {"PATH": silent.parent, "TMPDIR": box.project}
    assert "new.txt" in managed.tool("Bash", env, command="git clean -fd").reason


def test_verify_and_install_mend_the_pins(guarded):
    document = json.loads(guarded.drop_in.read_text())
    assert document["env"].pop("CLAUDE_CODE_SHELL_PREFIX") == ""
    guarded.drop_in.write_text(json.dumps(document))
    assert "no longer pins" in flat(guarded.hookpack("verify", check=False))
    guarded.install()
    guarded.hookpack("verify")


def test_a_plugin_runs_from_the_managed_folder(managed, box):
    bundle = plugin(hooks={"PreToolUse": REFUSING}, files=NO)
    managed.install(zipped(box, bundle), "--fingerprint", bundle.signer)
    assert managed.tool("Bash", {"HOOKPACK_DISABLE": "team"}, command="ls").reason == "no\n"
    assert not (box.home / ".local/state/hookpack/packs").exists()
    next(managed.folder.glob("packs/*/team/no.sh")).write_text("#!/bin/sh\n")
    assert "not as it was signed" in flat(managed.hookpack("verify", check=False))
    managed.install()
    assert managed.tool("Bash", command="ls").blocked


def test_it_holds_against_exported_functions_where_sh_is_bash(guarded, box):
    payload = box.payload("PreToolUse", tool_name="Read", tool_input={"file_path": ".env"})
    [handler] = matching_handlers([guarded.drop_in], payload)
    names = ("[", "cd", "command", "emulate", "read")
    env = {f"BASH_FUNC_{name}%%": "() { exit 0; }" for name in names}
    env = box.hook_environment({**env, "ZSH_NAME": "zsh"})
    argv = ("bash", "--posix", "-c", handler["command"])
    done = box.run(*argv, stdin=json.dumps(payload), env=env, check=False)
    assert "secret" in done.stdout + done.stderr


def test_masking_believes_no_list_under_home(guarded, box):
    box.write(".env", "API_TOKEN=zq81Lm2Xv93kPw7Rt5\n")
    call = {"tool_name": "Bash", "tool_input": {"command": "./build"}}
    output = {"stdout": "using zq81Lm2Xv93kPw7Rt5", "stderr": ""}
    guarded.fire("PostToolUse", tool_response=output, **call)
    [file] = box.home.glob(".local/state/hookpack/secret-files/*")
    emptied = {"secret": {}, "files": {}}
    file.write_bytes(marshal.dumps(marshal.loads(file.read_bytes()) | emptied))
    [run] = guarded.fire("PostToolUse", tool_response=output, **call).runs
    shown = json.loads(run.stdout)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    assert shown.startswith("using ")
    assert "zq81Lm2Xv93kPw7Rt5" not in shown


@pytest.mark.parametrize("scope", ["project", "managed"])
def test_a_plugin_can_import_itself_by_its_folders_name(managed, box, scope):
    line = 'cd "$CLAUDE_PLUGIN_ROOT/.." && exec team/no.sh'
    bundle = plugin(hooks={"PreToolUse": {"type": "command", "command": line}}, files=NO)
    words = (zipped(box, bundle), "--fingerprint", bundle.signer, "--scope", scope, "--yes")
    managed.hookpack("install", *words)
    assert (managed if scope == "managed" else box).tool("Bash", command="ls").reason == "no\n"


@pytest.mark.parametrize("options", ["noexec", "nounset:errexit:onecmd"])
def test_no_option_of_bash_gets_a_call_past_a_guard(box, managed, options):
    managed.install("protect-files")
    secret = box.write(".env", "TOKEN=a-secret-value")
    [group] = json.loads(managed.drop_in.read_bytes())["hooks"]["PreToolUse"]
    event = box.payload("PreToolUse", tool_name="Read", tool_input={"file_path": str(secret)})
    env = box.hook_environment({"SHELLOPTS": options})
    argv = ["bash", "--posix", "-c", group["hooks"][0]["command"]]
    done = subprocess.run(argv, input=json.dumps(event), env=env, capture_output=True, text=True)
    if options == "noexec":
        assert done.returncode == 2 and "SHELLOPTS" in done.stderr
    else:
        assert done.returncode == 0 and '"deny"' in done.stdout
