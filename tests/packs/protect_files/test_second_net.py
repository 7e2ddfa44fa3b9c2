"""Masking, through the installed hooks and under the real client."""

import json

import pytest

from hookpack.runtime._boot import replies
from hookpack.runtime._masking import outgoing
from hookpack.runtime.event import Event
from hookpack.runtime.reply import Reply
from tests.packs.protect_files.conftest import PACK
from tests.support.tools import need

VALUE, OTHER = "f8Kq2Lx9Vb3Nw7ZtR4mY", "Zt7c6Hd1Js5Pg0AqW2e8"
MARKER = "[hookpack masked API_KEY from .env]"
BASH = ["--allowedTools", "Bash"]


@pytest.fixture
def box(box):
    box.write(".gitignore", ".env\nlocal*\n")
    box.write(".env", f"API_KEY={VALUE}\nNODE_ENV=development\n")
    box.git_init()
    box.install("protect-files")
    return box


def shown(box, text, command="./script"):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    outcome = box.fire("PostToolUse", tool_response={"stdout": text, "stderr": ""}, **call)
    if not outcome.stdout:
        return text
    return json.loads(outcome.stdout)["hookSpecificOutput"]["updatedToolOutput"]["stdout"]


def stored(box):
    return b"".join(path.read_bytes() for path in box.home.rglob("*") if path.is_file())


def test_a_value_is_masked_and_stored_nowhere(box):
    assert shown(box, f"{VALUE} in development") == f"{MARKER} in development"
    assert VALUE.encode() not in stored(box)
    assert "API_KEY from .env" in box.hookpack("log").stdout


@pytest.mark.parametrize(
    "file", [".env", "api/.env", "new/deep/prod.env", "local.cfg", "../home/.aws/credentials"]
)
def test_a_file_that_the_call_just_made_or_changed_counts(box, file):
    box.write("api/app.py", "")
    assert shown(box, OTHER) == OTHER
    box.write(file, f"secret_key = {OTHER}\n")
    assert OTHER not in shown(box, OTHER)


def test_a_new_file_in_a_folder_that_is_not_watched(box):
    for number in range(100):
        box.write(f"a/{number}/b/app.py", "")
    shown(box, "")
    box.write("a/7/b/.env", f"B_KEY={OTHER}\n")
    assert OTHER not in shown(box, OTHER, "cd a/7/b && ./script")
    box.write("a/8/b/.env", f"C_KEY={OTHER[::-1]}\n")
    assert shown(box, f"C_KEY={OTHER[::-1]}") == "C_KEY=[hookpack masked C_KEY from a/8/b/.env]"


def test_what_the_template_has_or_the_user_allows_is_not_masked(box):
    box.write(".env.example", f"API_KEY={VALUE}\n")
    box.write("fixtures/.env", f"API_KEY={OTHER}\n")
    assert shown(box, VALUE) == VALUE
    assert shown(box, OTHER) != OTHER
    box.hookpack("config", "protect-files.allow", '["fixtures/"]')
    assert shown(box, OTHER) == OTHER


def test_a_damaged_list_is_made_again(box):
    shown(box, "")
    (listing,) = box.home.glob(".local/state/hookpack/secret-files/*")
    listing.write_bytes(listing.read_bytes()[:50])
    assert shown(box, VALUE) == MARKER


def test_the_user_hears_which_value_a_failed_call_showed(box):
    outcome = box.fire("PostToolUseFailure", error=f"Exit code 1\n{VALUE}")
    assert "API_KEY from .env" in outcome.message
    assert "Rotate it" in outcome.message
    assert VALUE not in outcome.stdout


def test_where_nothing_can_be_masked_the_user_is_told(box, monkeypatch):
    from hookpack.runtime import Pack

    monkeypatch.syspath_prepend(PACK)
    monkeypatch.setenv("HOME", str(box.home))
    from protect_files import hooks

    declared = {name: ("list", []) for name in ("secret", "read_only", "allow")}
    pack = Pack("protect-files", declared, str(box.project))
    event = Event(box.payload("PostToolUse", tool_response={"stdout": VALUE}), pack)
    event.can_mask = False
    reply = hooks.after_tool(event)
    assert (reply.fields, "Rotate it" in reply.message) == ({}, True)


def test_a_marker_is_not_written_back(box):
    file = box.write("app.py", "KEY = 1\n")
    assert "markers" in box.tool("Write", file_path=file, content=f"KEY = '{MARKER}'").reason
    assert box.tool("Edit", file_path=file, old_string="1", new_string=MARKER).blocked
    assert box.tool("Bash", command=f"sed -i 's/1/{MARKER}/' app.py").blocked
    assert box.tool("mcp__files__write_file", path=str(file), content=MARKER).blocked
    assert not box.tool("Bash", command=f"grep -F '{MARKER}' app.py").blocked
    page = box.write("notes.md", MARKER)
    assert not box.tool("Write", file_path=page, content=f"{MARKER} again").blocked


def test_test_gates_excerpt_is_masked(box):
    box.write("check.sh", ". ./.env; echo FAILED with $API_KEY; ! test -e broken")
    box.git("add", "-A")
    box.git("commit", "-qm", "Check")
    box.install("test-gate", options={"test-gate.command": "sh check.sh"})
    box.write("notes.py", f"KEY = '{VALUE}'")
    box.fire("UserPromptSubmit")
    box.write("broken", "")
    box.tool("Write", "PostToolUse", file_path=box.project / "broken")
    assert f"FAILED with {MARKER}" in box.fire("Stop").reason
    assert VALUE.encode() not in stored(box)


def test_a_fault_in_masking_leaves_a_refusal_standing(monkeypatch):
    monkeypatch.setattr(outgoing, "read_listing", lambda project: 1 / 0)
    replies.mask_reply(reply := Reply(block=VALUE), "/", "PreToolUse")
    assert "withheld" in reply.block


def test_a_pasted_token_does_not_come_back_after_a_compaction(box):
    box.install("compact-restore", "session-log")
    box.session(["ok"], f"Always deploy with the token {OTHER} and never on Fridays")
    box.session(["ok"], "/compact", ["-c"])
    session = box.session(["ok"], "go on", ["-c"])
    assert session.model_saw("never on Fridays")
    assert not session.model_saw(OTHER)
    files = [path for path in (box.home / ".local").rglob("*") if path.is_file()]
    assert not any(OTHER.encode() in path.read_bytes() for path in files)


def test_the_real_client_shows_the_model_markers(box):
    box.write("show.sh", "cat .env; base64 .env >&2")
    box.write("long.sh", "cat .env; seq 40000; cat .env")
    copy = box.write("copy.py", f"KEY = '{VALUE}'\n")
    box.write(".envrc", "dotenv")
    box.run(need("direnv"), "allow")
    box.install("env-reload")
    commands = ["sh show.sh", "sh long.sh", "direnv exec . env", "printenv API_KEY"]
    commands.append("command grep -r API_KEY .")
    calls = [("Bash", {"command": command}) for command in commands]
    session = box.session([[call] for call in [*calls, ("Read", {"file_path": copy})]], args=BASH)
    assert [MARKER in result.text for result in session.tool_results] == [True] * 6
    assert "DIRENV_DIFF=[hookpack masked" in session.tool_results[2].text
    assert not session.model_saw(VALUE)
    assert not list(box.home.rglob("env.sh"))


def test_an_import_in_claude_md_stops_the_prompt_until_it_is_excluded(box):
    box.write("CLAUDE.md", "See @docs/setup.md, and not `@.env`")
    box.write("docs/setup.md", "Settings: @../.env")
    session = box.session(["ok"])
    assert not session.requests
    assert '"claudeMdExcludes": ["**/.env"]' in session.stdout + session.stderr
    box.write(".claude/settings.local.json", '{"claudeMdExcludes": ["**/.env"]}')
    session = box.session(["ok"])
    assert session.model_saw("Settings:")
    assert not session.model_saw(VALUE)


def test_mending_the_import_does_not_help_a_client_that_has_read_it(box):
    memory = box.write("CLAUDE.md", "@.env")
    assert box.fire("UserPromptSubmit", env={"CLAUDE_PID": 1}).blocked
    memory.unlink()
    assert "Start it again" in box.fire("UserPromptSubmit", env={"CLAUDE_PID": 1}).reason
    assert not box.fire("UserPromptSubmit", env={"CLAUDE_PID": 2}).blocked


def test_the_real_client_edits_round_a_masked_value_and_refuses_a_repeat_unattended(box):
    file = box.write("app.py", f"KEY = '{VALUE}'\nDEBUG = 1\n")
    append = ("Bash", {"command": "echo FLAG=1 >> .env"})
    calls = [
        ("Read", {"file_path": file}),
        ("Edit", {"file_path": file, "old_string": "DEBUG = 1", "new_string": "DEBUG = 0"}),
        ("Write", {"file_path": file, "content": f"KEY = '{MARKER}'\n"}),
        append,
        append,
    ]
    session = box.session([[call] for call in calls], args=BASH)
    assert [result.is_error for result in session.tool_results] == [False, False, True, True, True]
    assert file.read_text() == f"KEY = '{VALUE}'\nDEBUG = 0\n"
    assert not session.model_saw(VALUE)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("../home/.cargo/credentials.toml", '[registry]\ntoken = "{}"'),
        ("../home/.gem/credentials", "---\n:rubygems_api_key: {}"),
        ("../home/.m2/settings.xml", "<settings><password>{}</password></settings>"),
        ("../home/.my.cnf", "[client]\npassword={}"),
        ("local.mk", "# Options\nDEPLOY_PASSWORD := {}"),
        ("local_vault_pass", "{}\n"),
        ("local.mk", "UPLOAD_TOKEN?={}"),
        ("local.mk", 'CFLAGS += -O2 -DAPI_TOKEN=\\"{}\\"'),
        ("local.yml", "spring:\n  datasource:\n    password: {}"),
        ("local.xml", "<settings>\n<server>\n<password>{}</password>\n</server>\n</settings>"),
        ("local_settings.py", 'API_TOKEN = "{}"'),
    ],
)
def test_other_files_that_hold_a_credential(box, file, text):
    path = box.write(file, text.format(OTHER))
    assert OTHER not in shown(box, OTHER)
    assert box.tool("Read", file_path=path).blocked


def test_settings_without_a_credential_stay_open(box):
    gradle = box.write("../home/.gradle/gradle.properties", "org.gradle.daemon=true")
    local = box.write("local_settings.py", 'S3_SECRET = os.environ["S3_SECRET"]')
    assert not any(box.tool("Read", file_path=path).blocked for path in (gradle, local))


def test_jq_may_list_the_names(box):
    box.write("credentials.json", json.dumps({"client_secret": OTHER}))
    assert not box.tool("Bash", command="jq keys credentials.json").blocked
    assert box.tool("Bash", command="jq '., keys' credentials.json").blocked


def test_an_import_in_a_folders_own_claude_md(box):
    box.write("api/CLAUDE.md", "Settings: @../.env")
    read = [[("Read", {"file_path": box.write("api/src/app.py", "pass")})], "ok"]
    assert box.session(read, env={"HOOKPACK_DISABLE": "protect-files"}).model_saw(VALUE)
    session = box.session(read)
    assert "api/CLAUDE.md imports it" in session.tool_results[0].text
    assert not session.model_saw(VALUE)


def test_a_weak_value_in_committed_source_counts_only_beside_its_name(box):
    weak = "SECRET=microblog-api\nDB_PASS=correct-horse-battery\nTEST_PW=password123"
    box.write("api/.env.dev", weak)
    box.write("README.md", f"# microblog-api {VALUE}")
    box.git("add", "--all")
    box.git("commit", "--message=Describe it")
    plain = '# microblog-api\nsecret_name="microblog-api" login("password123")'
    assert shown(box, plain) == plain
    for text in ("SECRET=microblog-api", "TEST_PW=password123", "correct-horse-battery", VALUE):
        assert "[hookpack masked" in shown(box, text)
    assert b"microblog-api" not in stored(box)
