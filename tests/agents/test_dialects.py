"""Recorded payloads of other agents, through the installed entries."""

import json
import subprocess
from types import SimpleNamespace

import pytest

from hookpack.runtime._boot.dialects import edge, patches, restate, table
from hookpack.runtime.errors import PackError
from tests.agents.conftest import PAYLOADS
from tests.support.tools import need

GUARDS = ("protect-files", "protect-work", "--agent=codex", "--agent=gemini")


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def restated(agent, name, project="/home/dev/project"):
    text = (PAYLOADS / agent / f"{name}.json").read_text()
    data = json.loads(text.replace("/home/dev/project", project))
    dialect = restate.recognise(agent if agent in table.BY_WORD else "", data)
    common = restate.common_part(dialect, data, project)
    return restate.payloads(dialect, data, common) if common else []


@pytest.mark.parametrize("path", sorted(PAYLOADS.glob("*/*Tool*.json")), ids=lambda p: p.stem)
def test_every_recorded_call_becomes_one_of_claude_codes(path, tmp_path):
    (tmp_path / "notes.txt").touch()
    needs = {"Bash": "command", "Grep": "pattern", "Read": "file_path"}
    needs |= {"Write": "content", "Edit": "new_string"}
    payloads = restated(path.parent.name, path.stem, str(tmp_path))
    assert payloads
    for payload in payloads:
        assert payload["hook_event_name"].startswith(("PreToolUse", "PostToolUse"))
        assert payload["tool_input"][needs[payload["tool_name"]]]
        assert "transcript_path" not in payload


def test_a_command_runs_in_the_folder_that_gemini_names():
    assert restated("gemini", "BeforeTool.run_shell_command")[0]["cwd"] == "/home/dev/project/sub"


def test_claude_code_is_not_mistaken_for_the_agent_that_started_it(monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "s")
    data = {"hook_event_name": "Stop", "session_id": "s", "timestamp": "now"}
    assert restate.recognise("", data) is None


def test_a_patch_is_a_call_for_each_file():
    text = patch(
        *("*** Add File: a b.py", "+1", "+*** Delete File: no", "*** Update File: old.py"),
        *("*** Move to: it's.py", "@@ def f", " x", "-y", "+z", "@@", "-p", "*** End of File"),
        " *** Delete File: gone ",
    )
    edits = [
        {"old_string": "x\ny\n", "new_string": "x\nz\n"},
        {"old_string": "p\n", "new_string": ""},
    ]
    untouched = {"old_string": "", "new_string": ""}
    for spelling in (text, text.replace("\n", "\r\n")):
        assert patches.calls_in(spelling) == [
            ("Write", {"file_path": "a b.py", "content": "1\n*** Delete File: no\n"}),
            ("Edit", {"file_path": "old.py", **untouched}),
            ("Bash", {"command": "mv -- 'old.py' 'it'\\''s.py'"}),
            ("MultiEdit", {"file_path": "it's.py", "edits": edits}),
            ("Edit", {"file_path": "gone", **untouched}),
            ("Bash", {"command": "rm -- 'gone'"}),
        ]


@pytest.mark.parametrize(
    "text", ["", "--- a\n+++ b", patch("*** Copy: a"), patch("*** Move to: a")]
)
def test_a_patch_that_cannot_be_read_is_an_error(text):
    with pytest.raises(PackError):
        patches.calls_in(text)


def test_the_guards_see_every_file_of_a_patch(box, send):
    box.write("notes.txt", "hello\n")
    box.git_init()
    box.install(*GUARDS)
    box.write("draft.txt", "the user's own\n")

    def refusal(*lines):
        text = patch("*** Add File: fine.py", "+1", *lines)
        codex = send("codex", "PreToolUse.apply_patch", tool_input={"command": text})
        assert send("copilot", "PreToolUse.Edit.patch", tool_input=text).blocked == codex.blocked
        return codex.reason

    assert not refusal("*** Update File: notes.txt", "@@", "-hello", "+bye")
    assert not refusal("*** Delete File: notes.txt")
    assert "uv.lock" in refusal("*** Update File: notes.txt", "*** Move to: uv.lock")
    assert "draft.txt" in refusal("*** Delete File: draft.txt")
    added = {"command": patch("*** Add File: draft.txt", "+1")}
    assert "never committed" in send("codex", "PreToolUse.apply_patch", tool_input=added).reason
    assert ".codex/hooks.json" in refusal("*** Delete File: .codex/hooks.json")


def test_the_guards_see_the_file_that_gemini_will_open(box, send):
    for name in ("uv.lock", "api/poetry.lock", "@types/a.ts"):
        box.write(name, "1\n")
    box.install(*GUARDS)

    def refusal(path):
        call = {"file_path": path, "old_string": "1", "new_string": "2"}
        return send("gemini", "BeforeTool.replace", tool_input=call).reason

    for path in ("@uv.lock", "@/uv.lock", "uv%2Elock", "@api/poetry.lock"):
        assert "is read-only" in refusal(path)
    assert "a.ts is missing" in refusal("a.ts")
    assert not refusal("@types/a.ts")


def test_vs_codes_other_ways_to_run_a_command_are_guarded(box, send):
    box.install("protect-files")
    box.write(".env", "KEY=1\n")
    event = {"hook_event_name": "PreToolUse", "timestamp": "now", "tool_use_id": "t"}
    for tool, call in (
        ("send_to_terminal", {"id": "1", "command": "cat .env"}),
        ("create_and_run_task", {"task": {"command": "cat", "args": ["-n", ".env"]}}),
    ):
        outcome = send("vs-code", event, "PreToolUse", tool_name=tool, tool_input=call)
        assert ".env is secret" in outcome.reason


def test_no_agent_can_switch_off_another(box):
    box.install(*GUARDS)
    for name in (".gemini/settings.json", ".codex/config.toml", "~/.copilot/config.json"):
        assert box.tool("Write", file_path=name, content="{}").blocked
    for command in ("rm -rf .codex", "mv .gemini old", "echo {} > .codex/hooks.json"):
        assert "protect-files" in box.tool("Bash", command=command).reason
    assert not box.tool("Write", file_path=".gemini/commands/review.toml", content="").blocked


def test_a_guard_refuses_a_file_tool_that_it_cannot_read(box, send):
    box.install(*GUARDS)
    for call in ({"target": ".env"}, {"path": 7}, None, ["x"]):
        outcome = send("copilot", "PreToolUse.Read", tool_input=call)
        assert "cannot check this Read call of Copilot CLI" in outcome.reason
    new_tool = {"tool_name": "peek", "tool_input": {"file_path": ".env"}}
    assert send("gemini", "BeforeTool.read_file", **new_tool).blocked
    assert not send("gemini", "BeforeTool.read_file", tool_name="peek").blocked

    off = {"HOOKPACK_DISABLE": "protect-files,protect-work"}
    outcome = send("copilot", "PreToolUse.Read", env=off, tool_input={})
    assert (outcome.returncode, outcome.blocked) == (0, False)
    assert "cannot check" in outcome.message


def test_a_broken_install_blocks_only_for_a_guard(box, send):
    box.install(*GUARDS, "test-gate")
    (box.project / ".claude/hookpack/run.sh").unlink()
    assert send("codex", "PreToolUse.Bash").returncode == 2
    assert send("gemini", "BeforeTool.read_file").returncode == 2
    assert send("gemini", "AfterAgent").returncode == send("codex", "Stop").returncode == 0


def test_only_an_agent_that_can_ask_offers_to(box, send):
    box.install(*GUARDS)
    box.write(".env", "KEY=1\n")
    call = {"tool_input": {"command": "cat .env"}}
    copilot = [send("copilot", "PreToolUse.Bash", **call).runs[0].specific for _ in range(2)]
    assert [each["permissionDecision"] for each in copilot] == ["deny", "ask"]
    for _ in range(2):
        [codex] = send("codex", "PreToolUse.Bash", **call).runs
        assert codex.specific["permissionDecision"] == "deny"
        assert "very same call" not in codex.refusal


def test_cursor_and_vs_code_get_the_answers_that_they_document(box, send):
    box.install("protect-files")
    box.write(".env", "KEY=1\n")
    cursor = {"hook_event_name": "preToolUse", "cursor_version": "3", "conversation_id": "c"}
    vs_code = {"hook_event_name": "PreToolUse", "timestamp": "now", "tool_use_id": "t"}
    for name, is_refused in ((".env", True), ("notes.txt", False)):
        call = {"tool_name": "Shell", "tool_input": {"command": f"cat {name}"}}
        replies = send("cursor", cursor, "PreToolUse", **call).replies
        assert [each["permission"] for each in replies] == (["deny"] if is_refused else [])
        call = {"tool_name": "read_file", "tool_input": {"filePath": name}}
        assert send("vs-code", vs_code, "PreToolUse", **call).blocked == is_refused


def test_claude_codes_runs_load_no_dialect(box):
    box.install("protect-files")
    box.tool("Read", file_path="notes.txt")
    [cache] = (box.home / ".local/state/hookpack/bytecode").iterdir()
    # A module's docstring stays in the cache until its first import compiles it.
    assert b"Answer one event of another agent." in cache.read_bytes()


def test_powershell_lets_the_call_through_and_says_so(box):
    box.install("protect-files")
    [handler] = box.handlers(box.payload("PreToolUse", tool_name="Read"))
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": 1, "POWERSHELL_UPDATECHECK": "Off"}
    done = subprocess.run(
        [need("pwsh"), "-NoProfile", "-NonInteractive", "-Command", handler["command"]],
        env=box.environment(quiet),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads(done.stdout) == {"systemMessage": "hookpack needs sh"}


def test_a_patch_that_outlasts_the_guards_time_is_refused(monkeypatch):
    monkeypatch.setattr(edge, "_SECONDS_FOR_A_CALL", -1)
    install = SimpleNamespace(guards=["protect-files"])
    with pytest.raises(PackError, match="Split it up"):
        edge._joined(install, restated("codex", "PreToolUse.apply_patch"), lambda _: [])


def test_a_rule_for_after_a_command_leaves_a_failed_one_alone(box, send):
    box.git_init()
    box.install("rules", "--agent=gemini")
    rule = {"on": "after", "command": "ls", "remind": "Tell the team.", "repeat": True}
    box.write(".claude/hookpack/rules.json", json.dumps({"rules": [rule]}))
    for status in (0, 2):
        line = f"\nExit Code: {status}" if status else ""
        response = {"llmContent": f"Output: (empty){line}\nProcess Group PGID: 7"}
        gemini = send("gemini", "AfterTool.run_shell_command", tool_response=response)
        result = {"text_result_for_llm": f"\n<shellId: 0 completed with exit code {status}>"}
        call = {"tool_input": {"command": "ls"}, "tool_result": result}
        copilot = send("copilot", "PostToolUse.Bash", **call)
        assert ["Tell the team" in each.stdout for each in (gemini, copilot)] == [not status] * 2
