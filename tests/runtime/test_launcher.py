"""Finding Python, caching bytecode, and what happens when either goes wrong."""

import json
import os
import shutil

import pytest

from tests.support.tools import need


@pytest.fixture
def guarded(box):
    box.write(".env", "KEY=1\n")
    box.install("protect-files")
    return box


def state(box):
    return box.home / ".local/state/hookpack"


def works(box, env=None):
    refused = box.tool("Read", env=env, file_path=".env")
    return "is secret" in refused.reason and not box.tool("Read", env=env, file_path="a").blocked


def plant_python(folder, script):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "python3").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "python3").chmod(0o755)
    return folder


def only_tools(box):
    """A PATH with what the launcher uses and no Python."""
    folder = box.root / "tools"
    folder.mkdir()
    for name in ("mkdir", "mv", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def test_the_real_interpreter_is_remembered_privately(guarded):
    assert works(guarded)
    assert (state(guarded) / "python").read_text().strip() == os.path.realpath(guarded.python)
    assert state(guarded).stat().st_mode & 0o777 == 0o700
    assert not list(guarded.project.rglob("*.pyc"))


@pytest.mark.parametrize("place", ["project/.venv/bin", "home/.pyenv/shims", "x/WindowsApps"])
def test_shims_stubs_and_the_projects_interpreters_are_not_run(guarded, place):
    folder = plant_python(guarded.root / place, f"touch {guarded.root}/ran")
    assert works(guarded, {"PATH": f"{folder}:.venv/bin:{guarded.env['PATH']}"})
    assert not (guarded.root / "ran").exists()


def test_a_python_that_fails_in_silence_is_passed_over(guarded):
    folder = plant_python(guarded.root / "store", "exit 49")
    assert works(guarded, {"PATH": f"{folder}:{guarded.env['PATH']}"})


@pytest.mark.parametrize("has_developer_tools", [False, True])
def test_apples_stub_is_run_only_with_the_developer_tools(guarded, has_developer_tools):
    ran, developer = guarded.root / "ran", guarded.root / "Developer"
    folder = plant_python(guarded.root / "usr/bin", f"touch {ran}; exit 1")
    if has_developer_tools:
        plant_python(developer / "usr/bin", "")
    guarded.write(folder / "xcode-select", f"#!/bin/sh\necho {developer}\n", 0o755)
    assert works(guarded, {"PATH": f"{folder}:{guarded.env['PATH']}"})
    assert ran.exists() == has_developer_tools


def test_windows_py_launcher_is_enough(guarded):
    tools = only_tools(guarded)
    guarded.write(tools / "py", f'#!/bin/sh\nexec {guarded.python} "$@"\n', 0o755)
    store = plant_python(guarded.root / "Microsoft/WindowsApps", "exit 49")
    assert works(guarded, {"PATH": f"{store}/:{tools}"})


def test_run_sh_needs_no_emulation_in_zsh(guarded):
    payload = guarded.payload("PreToolUse", tool_name="Read", tool_input={"file_path": ".env"})
    for _cold_then_warm in range(2):
        done = guarded.run(
            *(need("zsh"), "-f", "-c", "cd .claude/hookpack/protect-files && . ./run.sh"),
            stdin=json.dumps(payload),
            env={"CLAUDE_PROJECT_DIR": guarded.project},
        )
        assert (done.stderr, "is secret" in done.stdout) == ("", True)


def test_a_shim_is_asked_once_when_there_is_nothing_else(guarded):
    log = guarded.root / "calls"
    shims = plant_python(guarded.home / "shims", f'echo >>{log}; exec {guarded.python} "$@"')
    assert works(guarded, {"PATH": f"{shims}:{only_tools(guarded)}"})
    assert log.read_text() == "\n"


def test_without_python_tools_are_blocked_and_prompts_are_not(guarded):
    env = {"PATH": only_tools(guarded)}
    call = guarded.tool("Read", env=env, file_path="a")
    assert call.blocked
    assert "Python 3.9" in call.reason
    prompt = guarded.fire("UserPromptSubmit", env=env)
    assert not prompt.blocked
    assert "protect-files" in prompt.message
    env["HOOKPACK_DISABLE"] = "other,protect-files"
    assert not guarded.tool("Read", env=env, file_path=".env").blocked


def test_a_deleted_interpreter_is_replaced(guarded):
    assert works(guarded)
    (state(guarded) / "python").write_text("/gone/python3\n")
    assert works(guarded)


@pytest.mark.parametrize(("content", "age"), [("", 100), ("#!/bin/sh\nexit 0\n", -100)])
def test_an_emptied_or_replaced_interpreter_opens_no_guard(guarded, content, age):
    python = guarded.write(guarded.root / "old/python3", content, 0o755)
    memo = guarded.write(state(guarded) / "python", f"{python}\n")
    os.utime(python, (0, memo.stat().st_mtime - age))
    assert works(guarded)


def test_file_names_are_utf8_in_any_locale(guarded):
    module = guarded.project / ".claude/hookpack/protect-files/protect_files/hooks.py"
    module.write_text("import sys\nraise ValueError(f'mode {sys.flags.utf8_mode}')\n")
    assert "mode 1" in guarded.tool("Read", file_path="a").reason


def test_a_merge_conflict_in_the_options_is_named_and_opens_no_guard(guarded):
    guarded.write(".claude/hookpack/options.json", "{\n<<<<<<< HEAD\n=======\n>>>>>>> b\n}")
    assert "merge conflict" in guarded.tool("Read", file_path="a").reason
    assert "merge conflict" in guarded.hookpack("verify", check=False).stdout


def test_an_emptied_boot_file_opens_no_guard(guarded):
    guarded.write(".claude/hookpack/protect-files/boot.py", "")
    assert "hookpack install" in guarded.tool("Read", file_path=".env").reason


def test_a_full_home_gathers_no_temporary_files(guarded):
    payload = guarded.payload("PreToolUse", tool_name="Read", tool_input={"file_path": ".env"})
    script = f"trap '' XFSZ; ulimit -f 0; {guarded.handlers(payload)[0]['command']}"
    env = {"CLAUDE_PROJECT_DIR": guarded.project}
    assert "is secret" in guarded.run("sh", "-c", script, stdin=json.dumps(payload), env=env).stdout
    assert not list(state(guarded).glob("python*"))


def test_half_a_surrogate_pair_is_not_taken_for_a_bug(guarded):
    assert not guarded.tool("Bash", command="cat conig\ud800; git -C\ud800i add -f x").blocked
    assert "is secret" in guarded.tool("Bash", command="cat \ud800/.env").reason
    assert "bug" not in guarded.tool("Read", file_path="\ud800").reason


@pytest.mark.parametrize(
    "damage", [lambda b: b[:50], lambda b: b"", lambda b: b[:30000] + b[:29999:-1]]
)
def test_a_corrupt_cache_is_made_again(guarded, damage):
    assert works(guarded)
    (cache,) = (state(guarded) / "bytecode").iterdir()
    cache.write_bytes(broken := damage(cache.read_bytes()))
    assert works(guarded)
    assert cache.read_bytes() != broken


@pytest.mark.parametrize("env", [{"HOME": "/dev/null/none"}, {"LC_ALL": "C"}, {"CDPATH": "/"}])
def test_the_guard_holds_in_an_odd_environment(guarded, env):
    assert works(guarded, env)
    assert "é/.env" in guarded.tool("Read", env=env, file_path="é/.env").reason


def test_a_damaged_pack_blocks_and_is_not_cached(guarded):
    module = guarded.project / ".claude/hookpack/protect-files/protect_files/policy.py"
    good = module.read_bytes()
    module.write_bytes(b"<<<<<<< HEAD\n" + good)
    assert "HOOKPACK_DISABLE" in guarded.tool("Read", file_path="a").reason
    assert not guarded.fire("UserPromptSubmit").blocked
    module.write_bytes(good)
    assert works(guarded)


@pytest.mark.parametrize(
    "shell", ["dash", "bash", "bash --posix", "zsh --emulate sh", "busybox sh"]
)
def test_every_shell_runs_the_entry(guarded, shell):
    program, *flags = shell.split()
    payload = guarded.payload("PreToolUse", tool_name="Read", tool_input={"file_path": ".env"})
    (handler,) = guarded.handlers(payload)
    for _cold_then_warm in range(2):
        done = guarded.run(
            *(need(program), *flags, "-c", handler["command"]),
            stdin=json.dumps(payload),
            env={"CLAUDE_PROJECT_DIR": guarded.project},
        )
        assert (done.stderr, "is secret" in done.stdout) == ("", True)
