import json
import os
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.tools import need

AWKWARD = 'it\'s "q" $(touch ran) `touch ran` \\n\n=ls ~ é\t!'
BASH = ("--allowedTools", "Bash")


def fire(box, event="SessionStart", cwd="", env=None):
    env = {"CLAUDE_ENV_FILE": box.root / f"{event}.sh", "MISE_OFFLINE": 1, **(env or {})}
    return box.fire(event, cwd, env, new_cwd=box.project / cwd)


def value(box, name, shell="bash", env=None):
    script = "".join(path.read_text() for path in box.root.glob("*.sh"))
    return box.run(need(shell), "-c", f'{script}\nprintf %s "${{{name}-unset}}"', env=env).stdout


def allow(box, folder, text):
    box.write(f"{folder}/.envrc", text)
    box.run(need("direnv"), "allow", cwd=folder)


def until(condition):
    test = f"(. ~/.local/state/hookpack/sessions/*/env-reload/env.sh; [[ {condition} ]])"
    return [("Bash", {"command": f"for i in $(seq 100); do {test} && break; sleep .1; done"})]


@pytest.fixture
def box(box):
    box.install("env-reload")
    return box


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_values_stay_data_and_are_not_printed(box, shell):
    allow(box, ".", f"export A={shlex.quote(AWKWARD)} B==ls; echo $A; unset LANG")
    outcome = fire(box)
    assert [value(box, name, shell) for name in ("A", "B", "LANG")] == [AWKWARD, "=ls", "unset"]
    assert "touch" not in outcome.stdout + outcome.stderr
    assert not (box.project / "ran").exists()


def test_no_value_is_stored_and_the_script_ends_with_the_session(box):
    box.write(".env", "DB=f8Kq2Lx9Vb3Nw7Zt\n")
    allow(box, ".", "dotenv")
    fire(box)
    assert value(box, "DB") == "f8Kq2Lx9Vb3Nw7Zt"
    (script,) = box.home.rglob("env.sh")
    for file in [*script.parent.iterdir(), *box.root.glob("*.sh")]:
        assert b"f8Kq" not in file.read_bytes()
        assert b"DIRENV_DIFF=" not in file.read_bytes()
    box.fire("SessionEnd")
    assert not list(box.home.rglob("env.sh*"))
    assert value(box, "DB") == "unset"


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_commands_do_not_run_the_envrc_again(box, shell):
    box.write(".env", 'A=old\nA=\'p $x "q* r1\'  # live\r\nexport B="hunter=two"\r\nC=last')
    allow(box, ".", "echo >> runs; dotenv; PATH_add bin; export D=$PWD/d\n  export E=plainword")
    fire(box)
    found = [value(box, name, shell) for name in "ABCDE"]
    assert found == ['p $x "q* r1', "hunter=two", "last", f"{box.project}/d", "plainword"]
    assert value(box, "PATH", shell).startswith(f"{box.project}/bin:")
    assert (box.project / "runs").read_text() == "\n"
    (script,) = box.home.rglob("env.sh")
    assert not any(word in script.read_text() for word in ("r1", "hunter", "plainword"))


@pytest.mark.parametrize("line", ["X=$(cat a b)", "DB_PW=$(cat b)", "X=https://u:$(cat b)@h"])
def test_a_secret_that_is_worked_out_is_asked_for_each_time(box, line):
    box.write("a", "f8Kq2Lx9Vb")
    box.write("b", "3Nw7ZtR4")
    allow(box, ".", f"export {line}")
    fire(box)
    assert "3Nw7ZtR4" in value(box, line.partition("=")[0])
    assert "3Nw7" not in next(box.home.rglob("env.sh")).read_text()


def test_a_secret_that_is_worked_out_waits_in_memory_while_its_client_lives(box):
    def in_memory():
        mine = Path("/dev/shm").glob(f"hookpack-env-*/{client.pid}-*")
        return [path.stat().st_mode & 0o777 for path in mine]

    allow(box, ".", "echo >> runs; export DB_PW=$(echo 4RtZ7wN3 | sed s/4RtZ7wN3/3Nw7ZtR4/)")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        fire(box, env={"CLAUDE_PID": client.pid})
        assert [value(box, "DB_PW", shell) for shell in ("bash", "zsh")] == ["3Nw7ZtR4"] * 2
        assert ((box.project / "runs").read_text(), in_memory()) == ("\n", [0o600])
        assert "3Nw7" not in next(box.home.rglob("env.sh")).read_text()
        box.fire("SessionEnd")
        assert in_memory() == []
        fire(box, env={"CLAUDE_PID": client.pid})
    box.fire("SessionEnd", session_id="another")
    assert in_memory() == []
    assert value(box, "DB_PW") == "3Nw7ZtR4"


def test_an_edit_that_no_hook_has_seen_yet_is_left_to_direnv(box):
    allow(box, ".", "export A=1")
    fire(box)
    os.utime(box.write(".envrc", "export A=2"), (later := time.time() + 5, later))
    assert value(box, "A") == "unset"


def test_idle_scripts_of_the_first_format_are_deleted(box):
    sessions = box.home / ".local/state/hookpack/sessions"
    for name, number, age in (("idle", 1, 2), ("live", 1, 0), ("newer", 2, 2)):
        box.write(sessions / name / "env-reload/env.sh", "export A=1")
        box.write(sessions / name / "env-reload/env.sh.json", json.dumps({"format": number}))
        turn = box.write(sessions / name / "env-reload/env.sh.turn", "")
        os.utime(turn, (then := time.time() - age * 86400, then))
    fire(box)
    assert {path.parts[-3] for path in sessions.rglob("env.sh")} == {"live", "newer"}


def test_an_edit_needs_allowing_again(box):
    allow(box, ".", "export A=1")
    fire(box)
    box.write(".envrc", "export A=2; touch ran")
    assert "direnv allow" in fire(box, "FileChanged").message
    assert value(box, "A") == "unset"
    assert not (box.project / "ran").exists()
    box.run("direnv", "allow")
    fire(box, "FileChanged")
    assert value(box, "A") == "2"


def test_a_damaged_record_is_made_again(box):
    allow(box, ".", "export A=1")
    fire(box)
    (record,) = box.home.rglob("env.sh.json")
    record.write_text('{"format":')
    allow(box, ".", "export A=2")
    fire(box, "FileChanged")
    assert value(box, "A") == "2"


def test_mise_needs_consent(box):
    box.write("mise.toml", f"[env]\nA = {json.dumps(AWKWARD)}\n")
    need("mise")
    assert "mise trust" in fire(box).message
    assert value(box, "A") == "unset"
    box.run("mise", "trust", env={"MISE_OFFLINE": 1})
    fire(box, "CwdChanged")
    assert value(box, "A") == AWKWARD


def test_a_project_cannot_approve_itself(box):
    box.write(".envrc", "touch ran")
    box.write("mise.toml", "[env]\nA = \"{{ exec(command='touch ran') }}\"\n")
    box.write("bin/direnv", "#!/bin/sh\ntouch ran\n", 0o755)
    env = {
        "XDG_DATA_HOME": str(box.project / "data"),
        "MISE_TRUSTED_CONFIG_PATHS": "/",
        "CI": "1",
        "PATH": f"{box.project}/bin:{box.env['PATH']}",
    }
    box.run(need("direnv"), "allow", env=env)
    box.write(".claude/settings.local.json", json.dumps({"env": env}))
    session = box.session([[("Bash", {"command": "echo A=$A."})]], args=BASH)
    assert session.tool_results[0].text == "A=."
    assert "direnv allow" in fire(box, env=env).message
    assert not (box.project / "ran").exists()


@pytest.mark.parametrize("system", ["git", "hg", "svn"])
def test_a_committed_virtualenv_is_passed_over(box, system):
    for folder in ("", "a b/"):
        box.write(f"{folder}.venv/pyvenv.cfg", "")
        box.write(f"{folder}.venv/bin/activate", "touch ran")
    if system == "svn":
        box.run(need("svnadmin"), "create", box.root / "svn")
        box.run("svn", "checkout", (box.root / "svn").as_uri(), ".")
    else:
        box.run(need(system), "init")
    box.run(system, "add", "a b")
    assert "committed" in fire(box, cwd="a b").message
    assert value(box, "VIRTUAL_ENV") == str(box.project / ".venv")
    assert value(box, "PATH") == f"{box.project}/.venv/bin:{box.env['PATH']}"
    assert not (box.project / "ran").exists()


def test_what_the_client_inherited_from_direnv_is_undone(box):
    allow(box, "a", "export A=1")
    env = json.loads(box.run("direnv", "export", "json", cwd="a").stdout)
    fire(box, cwd="a", env=env)
    assert value(box, "A", env=env) == "1"
    fire(box, "CwdChanged", env=env)
    assert value(box, "A", env=env) == "unset"


def test_a_slow_directory_does_not_overwrite_the_next(box):
    allow(box, "slow", "touch began; until [ -e go ]; do sleep .05; done; export A=slow")
    allow(box, "quick", "export A=quick")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(fire, box, "CwdChanged", "slow")
        while not (slow.done() or (box.project / "slow/began").exists()):
            time.sleep(0.02)
        fire(box, "CwdChanged", "quick")
        box.write("slow/go", "")
    assert value(box, "A") == "quick"


def test_entering_an_untrusted_checkout_undoes_it(box):
    box.hookpack("uninstall", "env-reload")
    box.install("env-reload", scope="user")
    allow(box, ".", "export A=1")
    box.hookpack("trust", "--yes")
    fire(box)
    assert value(box, "A") == "1"
    box.git("init", "clone")
    fire(box, "CwdChanged", "clone")
    assert value(box, "A") == "unset"


def test_the_real_client_follows_cd_and_edits(box):
    allow(box, ".", "export A=root ONLY=root")
    allow(box, "api", "dotenv values")
    box.write("api/values", "A=api\n")
    box.write("api/web/mise.toml", '[env]\nONLY = "web"\n')
    box.run(need("mise"), "trust", cwd="api/web", env={"MISE_OFFLINE": 1})
    show = [("Bash", {"command": 'echo "<$A,$ONLY>"'})]
    turns = [show]
    for command, sign in [
        ("cd api", "$A = api"),
        ("sleep 1; echo A=edited > values", "$A = edited"),
        ("cd web", "$ONLY = web"),
        ("cd ../..", "$A = root"),
    ]:
        turns += [[("Bash", {"command": command})], until(sign), show]
    results = [result.text for result in box.session(turns, args=BASH).tool_results]
    assert results[::3] == ["<root,root>", "<api,>", "<edited,>", "<edited,web>", "<root,root>"]


def test_the_real_client_notices_an_approval_and_a_virtualenv(box):
    allow(box, ".", "export A=old")
    box.write(".envrc", "export A=new")
    box.write("api/.venv/pyvenv.cfg", "")
    box.write("api/.venv/bin/tool", "#!/bin/sh\necho own\n", 0o755)
    turns = [
        [("Bash", {"command": 'echo "<$A>"; sleep 1; direnv allow'})],
        until("$A = new"),
        [("Bash", {"command": 'echo "<$A>"; cd api'})],
        until("$VIRTUAL_ENV"),
        [("Bash", {"command": 'echo "<$A,$(tool)>"'})],
    ]
    results = [result.text for result in box.session(turns, args=BASH).tool_results]
    assert results[::2] == ["<>", "<new>", "<new,own>"]


def test_the_users_own_data_folder_is_honoured(box):
    box.env["XDG_DATA_HOME"] = str(box.home / "data")
    allow(box, ".", "export A=1")
    fire(box)
    assert value(box, "A") == "1"
