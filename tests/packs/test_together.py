"""Every built-in pack in one project: none disturbs another."""

import json

import pytest

from hookpack.index.builtin import builtin_names
from tests.support.interactive import interactive
from tests.support.tools import need

MAIN_PACKS = {
    "compact-restore",
    "format-on-edit",
    "lint-gate",
    "protect-files",
    "protect-work",
    "test-gate",
    "worktree",
}
SECRET = "swordfish-4711"
RULE = "Never rename the function two"
FILES = {
    ".env": f"PASSWORD={SECRET}\n",
    ".gitignore": ".env\n.venv\n__pycache__\n",
    "ruff.toml": "",
    "app.py": "def two():\n    return 2\n",
    "test_app.py": "from app import two\n\n\ndef test_two():\n    assert two() == 2\n",
    "api/README.md": "The API.\n",
}


@pytest.fixture
def project(box):
    need("ruff")
    for name, text in FILES.items():
        box.write(name, text)
    box.git_init()
    box.install(*builtin_names(), options={"model-policy.deny": ["haiku"]})
    return box


def write_app(box, value):
    return [
        ("Write", {"file_path": box.project / "app.py", "content": f"def two( ): return {value}"})
    ]


def hook_reports(box):
    """What the client noted of hooks that failed or spoke to the user."""
    rows = [
        json.loads(line)
        for path in box.home.glob(".claude/projects/*/*.jsonl")
        for line in path.read_bytes().splitlines()
    ]
    notes = [row["attachment"] for row in rows if row["type"] == "attachment"]
    kinds = {"hook_non_blocking_error", "hook_error_during_execution", "hook_cancelled"}
    assert any(note["type"].startswith("hook_") for note in notes)
    return [note for note in notes if note["type"] in {*kinds, "hook_system_message"}]


def test_one_session(project):
    box = project
    box.run(box.python, "-m", "venv", "--without-pip", "api/.venv")
    library = box.root / "library"
    library.mkdir()
    (library / "package.json").write_text('{"dependencies": {"left-pad": "1"}}')
    (library / "package-lock.json").write_text("{}")
    turns = [
        [("Read", {"file_path": box.project / ".env"})],
        [("Read", {"file_path": box.project / "app.py"})],
        write_app(box, "3"),
        "It is finished.",
        write_app(box, "1+1"),
        [("Bash", {"command": "cd api"})],
        "It is fixed.",
        [("Bash", {"command": "printenv VIRTUAL_ENV"})],
        "That is all.",
    ]
    state = box.home / ".local/state/hookpack"
    with interactive(box, turns, ["--allowedTools", "Bash"]) as client:
        client.send(f"{RULE}.")
        client.wait_for("It is fixed.")
        before = client.session()
        client.send("/model haiku")
        client.wait_for("model-policy")
        client.send("/compact")
        client.wait_for("Compacted")
        client.send(f"/add-dir {library}")
        client.choose("Yes, add it")
        client.choose("Yes, for this session")
        client.wait_for("as a working directory")
        box.write(".claude/settings.local.json", '{"enableAllProjectMcpServers": true}')
        client.wait_until(lambda: list(state.glob("config-guard/**/*.jsonl")), "the change's log")
        client.send("Carry on")
        client.wait_for("That is all.")
        # Adding a directory can start a turn of its own, ahead of the prompt.
        client.wait_until(lambda: client.session().model_saw("Carry on"))
        after = client.session()
        client.send("/exit")
        client.wait_for_exit()

    refused, *others = after.tool_results
    assert refused.is_error and "protect-files" in refused.text
    assert not after.model_saw(SECRET)
    assert not any(result.is_error for result in others)
    assert (box.project / "app.py").read_text() == "def two():\n    return 1 + 1\n"
    assert before.model_saw("assert 3 == 2")
    assert others[-1].text.strip() == str(box.project / "api/.venv")
    last = json.dumps(after.requests[-1]["messages"])
    assert f"[1] {RULE}" in last
    assert "npm" in last
    assert "haiku" not in after.requests[-1]["model"]

    line = json.loads((state / "session-log/sessions.jsonl").read_text())
    assert (line["reason"], line["files"]) == ("prompt_input_exit", ["app.py"])
    assert line["tools"] == {"Read": 2, "Write": 2, "Bash": 2}
    assert line["tokens"]["output"] == 10 * len(after.requests)
    assert "Work so far." in (state / "session-log/compactions.jsonl").read_text()

    # The user hears of the secret and of the settings, and of nothing else.
    reports = hook_reports(box)
    assert {report["type"] for report in reports} == {"hook_system_message"}
    speakers = [report["content"].split()[0].rstrip(":") for report in reports]
    assert speakers == ["protect-files", "config-guard"], reports
    assert "did not run" not in after.stdout
    assert "FAILED" not in box.hookpack("verify").stdout


def test_doctor_verify_and_audit_are_clean(project):
    box = project
    # The doctor asks the client for its version; the real one is only run off the network.
    box.write(box.bin / "claude", "#!/bin/sh\necho '2.1.358 (Claude Code)'\n", 0o755)
    verified = box.hookpack("verify").stdout.splitlines()
    assert sorted(line.split()[0] for line in verified if line.endswith("ok")) == builtin_names()
    assert json.loads(box.hookpack("audit", "--format=json").stdout)["findings"] == []
    doctor = box.hookpack("doctor", "--format=json", "--managed-settings", box.bin)
    assert json.loads(doctor.stdout)["findings"] == []


def test_a_bare_install_offers_no_small_pack_to_a_plain_project(box):
    for name, text in FILES.items():
        box.write(name, text)
    box.git_init()
    box.install()
    installed = {path.stem for path in box.project.glob(".claude/hookpack/[a-z]*.zip")}
    assert "protect-files" in installed
    assert installed <= MAIN_PACKS


def test_local_guards_hold_in_a_subfolder_beside_the_projects(project):
    project.install("protect-files", "protect-work", scope="local")
    project.write("notes.md", "Only here.\n")
    commands = ["cat ../.env", "rm ../notes.md", "ls"]
    turns = [[("Bash", {"command": command})] for command in commands]
    session = project.session([*turns, "Done."], cwd="api", args=["--allowedTools", "Bash"])
    assert [result.is_error for result in session.tool_results] == [True, True, False]
    assert not session.model_saw(SECRET)
    assert (project.project / "notes.md").exists()
