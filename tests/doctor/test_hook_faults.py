import random

import pytest

from hookpack.lint.faults import hook_faults
from hookpack.lint.permissions import permission_faults
from hookpack.lint.rules import FAULT_RULES
from hookpack.settings.entries import Entry

ROOT = '"$CLAUDE_PROJECT_DIR"'
FILES = {
    "ok.sh": "#!/bin/sh\nexit 0\n",
    "crlf.sh": "#!/bin/sh\r\nexit 0\r\n",
    "crlf.py": "#!/usr/bin/env python3\r\npass\r\n",
    "env.sh": '#!/bin/sh\nprettier --write "$CLAUDE_FILE_PATHS"\n',
    "env.py": 'import os\nos.environ.get("CLAUDE_TOOL_INPUT")\n',
    "own.sh": '#!/bin/sh\n# $CLAUDE_FILE_PATH\nTOOL_NAME=x\necho "$TOOL_NAME"\n',
    "log.sh": '#!/bin/sh\ncat >> /tmp/log\necho "created it"\nexit 0\n',
    "log.py": "import sys\nopen('log', 'a').write(sys.stdin.read())\n",
    "make.sh": '#!/bin/sh\nd="$HOME/t/$(jq -r .name)"\ngit worktree add "$d" >&2\necho "$d"\n',
    "package.json": '{"devDependencies": {"eslint": "^9"}}',
}


@pytest.fixture
def rules(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.encode())
        (tmp_path / name).chmod(0o755)
    (tmp_path / "plain.sh").write_text("exit 0\n")

    def find(command="true", event="PostToolUse", matcher=None, **fields):
        entry = Entry(event, matcher, {"type": "command", "command": command, **fields})
        faults = hook_faults(entry, tmp_path)
        assert all(fault.rule in FAULT_RULES and fault.fix for fault in faults)
        return " ".join(fault.rule for fault in faults if fault.is_error)

    return find


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("./ok.sh", "relative-path"),
        ("bash -e ok.sh", "relative-path"),
        ("uv run crlf.py", "relative-path"),
        ("uv run https://example.invalid/hooks/check.py", ""),
        ("uv run --script https://example.invalid/check", ""),
        ("deno run https://example.invalid/check.ts", ""),
        ("sh -c 'python3 crlf.py'", "relative-path"),
        ("[ -f ok.sh ] && . ./ok.sh", "relative-path"),
        (f"cd {ROOT} && ./ok.sh", ""),
        ('"${CLAUDE_PROJECT_DIR:-.}/ok.sh"', ""),
        ("python3 -m ruff check src/a.py", ""),
        ("$CLAUDE_PROJECT_DIR/ok.sh", "unquoted-variable"),
        ("cd ${CLAUDE_PROJECT_DIR} && make", "unquoted-variable"),
        ("f=$(jq -r .tool_input.file_path); black $f", "unquoted-variable"),
        ('d=$CLAUDE_PROJECT_DIR; "$d/ok.sh"', ""),
        ("bash '$CLAUDE_PROJECT_DIR/ok.sh'", "literal-variable"),
        ("'${CLAUDE_PROJECT_DIR}/ok.sh'", "literal-variable"),
        ('bash "~/x.sh"', "literal-variable"),
        ('black "$CLAUDE_FILE_PATHS"', "unset-variable"),
        ('black "$file_path"', "unset-variable"),
        ('echo "$1" | jq .', "unset-variable"),
        ("sh -c 'black \"$CLAUDE_FILE_PATH\"'", "unset-variable"),
        (f"{ROOT}/env.sh", "unset-variable"),
        (f"python3 {ROOT}/env.py", "unset-variable"),
        (f"{ROOT}/own.sh", ""),
        ('jq -r .f | { read -r file_path; black "$file_path"; }', ""),
        ("awk '{print $1}'; echo \"$CLAUDE_CODE_SESSION_ID $CLAUDE_ENV_FILE\"", ""),
        ("'${CLAUDE_PLUGIN_ROOT}/x.sh'", "plugin-placeholder"),
        (r"pwsh -File .claude\hooks\a.ps1", "backslash-path"),
        ('echo "open', "shell-syntax"),
        ("jq -r .f | xargs npx -y prettier --write", "unpinned-runner"),
        ("uvx ruff@latest format", "unpinned-runner"),
        ("npx @scope/tool", "unpinned-runner"),
        ("npx @scope/tool@1.2.3; npx --no-install tsc; npx eslint; uvx --from=a==1.2 b", ""),
        (f"{ROOT}/gone.sh", "missing-script"),
        (f"node {ROOT}/gone.js || true", "missing-script"),
        (f"[ -x {ROOT}/gone.sh ] && {ROOT}/gone.sh", ""),
        (f"{ROOT}/plain.sh", "not-executable"),
        (f"bash {ROOT}/plain.sh", ""),
        (f"bash {ROOT}/crlf.sh", "crlf-script"),
        (f"{ROOT}/crlf.py", "crlf-script"),
        (f"python3 {ROOT}/crlf.py", ""),
    ],
)
def test_commands(rules, command, expected):
    assert rules(command) == expected


def test_exec_form_expands_only_the_braced_project_folder(rules):
    assert rules("bash", args=["${CLAUDE_PROJECT_DIR}/ok.sh"]) == ""
    assert rules("bash", args=["$CLAUDE_PROJECT_DIR/ok.sh"]) == "literal-variable"
    assert rules("${HOME}/ok.sh", args=[]) == "literal-variable"


@pytest.mark.parametrize(
    "matcher",
    ["Bash(git commit*)", "Edit|Write(*.py)", "bash", "mcp__lab", "*.py", "Edit:*.ts", "MultiEdit"],
)
def test_dead_matchers(rules, matcher):
    assert rules(matcher=matcher) == "dead-matcher"


@pytest.mark.parametrize(
    "matcher",
    ["*", "Edit|MultiEdit", "^(?:Edit|Write)$", "mcp__a__(b|c)", "Task(Create|Update)", "Bash(.*)"],
)
def test_live_matchers(rules, matcher):
    assert rules(matcher=matcher) == ""


def test_events_have_their_own_matchers_conditions_and_handlers(rules):
    assert rules(event="SessionStart", matcher="start") == "dead-matcher"
    assert rules("./ok.sh", event="SessionStart", matcher="startup") == ""
    assert rules(event="Stop", **{"if": "Bash(ls)"}) == "dead-if"
    assert rules(matcher="Edit", **{"if": "Bash(ls)"}) == "dead-if"
    assert rules(**{"if": "Bash(a) || Bash(b)"}) == "dead-if"
    assert rules(matcher="Bash", **{"if": "Bash(git push *)"}) == ""
    assert rules(event="SessionStart", type="http") == "unsupported-handler"
    assert rules(event="PreModelSwitch", type="prompt") == "unsupported-handler"
    assert rules(event="PermissionRequest", type="agent") == "unsupported-handler"
    assert rules(event="PermissionRequest", type="prompt") == ""


def test_a_timeout_in_milliseconds_shows_the_real_wait(rules):
    (fault,) = hook_faults(Entry("Stop", None, {"type": "http", "timeout": 5000}), None)
    assert "83 minutes" in fault.problem
    assert '"timeout": 5`' in fault.fix
    assert rules(timeout=600) == rules(timeout=1800) == ""


@pytest.mark.parametrize(
    ("command", "observes"),
    [
        ("cat >> ~/log", True),
        ('echo "made $(date)"', True),
        ("echo /tmp/x >&2", True),
        (f"{ROOT}/log.sh", True),
        (f"python3 {ROOT}/log.py", True),
        (f"{ROOT}/make.sh", False),
        ("mktemp -d", False),
    ],
)
def test_worktree_observers(rules, command, observes):
    assert rules(command, event="WorktreeCreate") == ("worktree-observer" if observes else "")


def test_a_write_rule_is_dead_unless_an_edit_rule_stands_beside_it():
    deny = ["Write(.env)", "Write(a)", "Edit(a)", "Write"]
    ((path, fault),) = permission_faults({"permissions": {"deny": deny}})
    assert path == ("permissions", "deny", 0)
    assert "Edit(.env)" in fault.fix


def test_no_text_makes_it_raise(rules):
    pieces = [
        *"\"'`$(){}[]|&;<>\\\n\0*~ ",
        "npx ",
        "bash ",
        ". ",
        "./a.sh",
        "\ud800",
        ROOT,
        "/é",
        "x" * 300,
    ]
    generator = random.Random(6)
    for _ in range(1500):
        text = "".join(generator.choices(pieces, k=generator.randint(0, 7)))
        found = rules(text, generator.choice(["WorktreeCreate", "PreToolUse"]), text)
        assert set(found.split()) <= FAULT_RULES.keys()


@pytest.mark.parametrize(
    ("rule", "is_dead"),
    [
        ("Bash(rm -rf /)*", True),
        ("Write(.env)*", True),
        ("WebFetch(**)", True),
        ("WebSearch(**)", True),
        ("Bash(echo (a) *)", False),
        ("WebFetch(domain:*.example.invalid)", False),
        ("WebFetch", False),
    ],
)
def test_a_rule_that_the_client_skips_is_named(rule, is_dead):
    found = [fault.problem for _, fault in permission_faults({"permissions": {"deny": [rule]}})]
    assert ["skips it" in problem for problem in found] == ([True] if is_dead else [])


@pytest.mark.parametrize(
    ("event", "command", "is_unheard"),
    [
        ("PreToolUse", "echo 'Reminder: run the tests'", True),
        ("PostToolUse", 'echo "Edited"', True),
        ("SessionStart", "echo 'Reminder'", False),
        ("PreToolUse", "echo 'No' >&2; exit 2", False),
        ("PreToolUse", """echo '{"systemMessage": "Hello"}'""", False),
    ],
)
def test_plain_output_that_nobody_sees_is_a_warning(event, command, is_unheard):
    faults = hook_faults(Entry(event, None, {"type": "command", "command": command}), None)
    assert [fault.rule for fault in faults] == (["unheard-output"] if is_unheard else [])


def test_the_advice_for_a_matcher_of_files_keeps_its_tools_and_patterns():
    entry = Entry("PreToolUse", "Edit:*.py|Write:*.py", {"type": "command", "command": "true"})
    [fault] = hook_faults(entry, None)
    assert "Edit(*.py)" in fault.fix and "Write(*.py)" in fault.fix
