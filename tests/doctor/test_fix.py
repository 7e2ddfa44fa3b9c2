import json
import os

import pytest

from hookpack.lint.mending import mended_handler, mended_matcher
from hookpack.settings.entries import Entry

ANCHORED = '"$CLAUDE_PROJECT_DIR/hooks/a.sh"'
SETTINGS = ".claude/settings.json"


@pytest.mark.parametrize(
    ("command", "mended"),
    [
        ("bash hooks/a.sh --x", f"bash {ANCHORED} --x"),
        ("'./hooks/a.sh' && echo hooks/a.shx", f"{ANCHORED} && echo hooks/a.shx"),
        (r"bash hooks\a.sh", f"bash {ANCHORED}"),
        ("'$CLAUDE_PROJECT_DIR/hooks/a.sh'", ANCHORED),
        ("$CLAUDE_PROJECT_ROOT/hooks/a.sh", '"$CLAUDE_PROJECT_DIR"/hooks/a.sh'),
        ('cd ${CLAUDE_PROJECT_DIR} && ls "in $PWD"', 'cd "${CLAUDE_PROJECT_DIR}" && ls "in $PWD"'),
        ("cd $(git rev-parse --show-toplevel)", 'cd "$(git rev-parse --show-toplevel)"'),
        ("bash hooks/absent.sh", None),
        ("cd hooks && ./a.sh", None),
        ("prettier $CLAUDE_FILE_PATHS", None),
        ('sh -c "bash hooks/a.sh now"', None),
    ],
)
def test_only_certain_faults_of_a_command_are_mended(tmp_path, command, mended):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks/a.sh").write_text("")
    entry = Entry("Stop", None, {"type": "command", "command": command})
    assert mended_handler(entry, tmp_path, ())["command"] == (mended or command)


@pytest.mark.parametrize(
    ("matcher", "mended"),
    [
        ("bash|edit", ("Bash|Edit", None)),
        ("mcp__db", ("mcp__db__.*", None)),
        ("Bash(git commit:*)", ("Bash", "Bash(git commit:*)")),
        ("*.ts", ("*.ts", None)),
        ("Edit|Write", ("Edit|Write", None)),
    ],
)
def test_matchers(matcher, mended):
    assert mended_matcher(Entry("PreToolUse", matcher, {"type": "command"})) == mended


def faulty(box):
    handler = {"type": "command", "command": "hooks/a.sh", "timeout": 5000}
    document = {
        "permissions": {"deny": ["Write(.env)"]},
        "hooks": {"PreToolUse": [{"matcher": "bash", "hooks": [handler]}]},
    }
    text = json.dumps(document, indent="\t").replace("\n", "\r\n")
    box.write(SETTINGS, text)
    box.write("hooks/a.sh", "#!/bin/sh\r\necho no >&2\r\nexit 2\r\n", 0o644)
    return text


def test_fix_shows_the_diff_splices_and_leaves_a_hook_that_works(box):
    text = faulty(box)
    refused = box.hookpack("doctor", "--fix", check=False)
    assert refused.returncode == 1 and '"timeout": 5\n' in refused.stdout
    assert (box.project / SETTINGS).read_bytes().decode() == text
    box.hookpack("doctor", "--fix", "--yes")
    for old, new in (
        ("5000", "5"),
        ('"bash"', '"Bash"'),
        ("Write(", "Edit("),
        ('"hooks/a.sh"', json.dumps(ANCHORED)),
    ):
        text = text.replace(old, new)
    assert (box.project / SETTINGS).read_bytes().decode() == text
    assert box.tool("Bash", cwd="hooks", command="ls").reason == "no\n"
    assert "No fault here" in box.hookpack("doctor", "--fix").stdout


def test_a_no_or_a_read_only_file_changes_nothing(box):
    text = faulty(box)
    assert box.hookpack_tty("doctor", "--fix", answers=["n"]).returncode == 1
    (box.project / SETTINGS).chmod(0o444)
    assert "read-only" in box.hookpack("doctor", "--fix", "--yes", check=False).stderr
    assert (box.project / SETTINGS).read_bytes().decode() == text
    assert not os.access(box.project / "hooks/a.sh", os.X_OK)


@pytest.mark.parametrize(
    ("matcher", "command"),
    [
        ("Bash", "prettier $CLAUDE_FILE_PATHS"),
        (None, "prettier $CLAUDE_FILE_PATHS"),
        ("Edit", 'jq .cwd; prettier "$CLAUDE_FILE_PATHS"'),
        ("Edit", 'bash a.sh "$CLAUDE_FILE_PATHS"'),
    ],
)
def test_the_file_is_not_taken_from_an_event_that_lacks_it_or_is_read_again(matcher, command):
    entry = Entry("PostToolUse", matcher, {"type": "command", "command": command})
    assert mended_handler(entry, None, ())["command"] == command


def test_a_hook_that_expects_the_file_in_a_variable_gets_it(box):
    handler = {"type": "command", "command": "cp $CLAUDE_FILE_PATHS ${CLAUDE_FILE_PATHS}.bak"}
    hooks = {"PostToolUse": [{"matcher": "Edit|Write", "hooks": [handler]}]}
    box.write(SETTINGS, json.dumps({"hooks": hooks}))
    box.hookpack("doctor", "--fix", "--yes")
    box.tool("Write", "PostToolUse", file_path=box.write("a b.txt", "text"))
    assert (box.project / "a b.txt.bak").read_text() == "text"


def test_a_script_that_reads_only_other_files_is_seen_to_lack_the_event(box):
    box.write("a.sh", 'old="$(cat "$HOME/a")"\nruff format "$CLAUDE_TOOL_ARG_file_path"\n')
    handler = {"type": "command", "command": 'sh "$CLAUDE_PROJECT_DIR/a.sh"'}
    box.write(SETTINGS, json.dumps({"hooks": {"PostToolUse": [{"hooks": [handler]}]}}))
    assert "unset-variable" in box.hookpack("doctor", check=False).stdout


def test_a_script_that_does_not_parse_is_named_and_is_not_brought_to_life(box, doctor):
    handler = {"type": "command", "command": ANCHORED}
    box.write(SETTINGS, json.dumps({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}))
    script = box.write("hooks/a.sh", "#!/bin/bash\ntouch ran\nif true; then\n", 0o644)
    box.hookpack("doctor", "--fix", "--yes", check=False)
    assert not os.access(script, os.X_OK) and not (box.project / "ran").exists()
    assert {each["rule"] for each in doctor()} == {"not-executable", "shell-syntax"}


def test_a_faulty_rule_is_not_called_damage_and_an_empty_file_keeps_consent(box, doctor):
    box.install("rules")
    box.hookpack("trust", "--yes")
    box.hookpack("run", "rules", "init")
    box.hookpack("trust", "--check")
    box.write(".claude/hookpack/rules.json", '{"rules": [{"name": "a"}]}')
    assert {each["rule"] for each in doctor()} == {"faulty-rule"}
