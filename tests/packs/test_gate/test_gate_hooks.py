import time

import pytest

from tests.support.environment import ROOT
from tests.support.tools import need

CHECK = "echo run >>$HOME/runs; date +%N >report.out; ! grep -r broken src"
PYTEST = {
    "app.py": "def two():\n    return 2\n",
    "test_app.py": "from app import two\ndef test_two():\n    assert two() == 2\n",
}


def start(box, files=None, git=True, **options):
    if files is None:
        files, options = {"src/a": "fine"}, {"command": CHECK, **options}
    for name, text in files.items():
        box.write(name, text)
    shown = box.install("test-gate", options={f"test-gate.{k}": v for k, v in options.items()})
    if git:
        box.git_init()
    box.fire("UserPromptSubmit")
    return shown.stdout + shown.stderr


def runs(box):
    log = box.home / "runs"
    return len(log.read_text().split()) if log.exists() else 0


@pytest.mark.parametrize("git", [True, False])
def test_the_budget_is_spent_once(box, git):
    start(box, git=git)
    assert not box.fire("Stop").stdout
    assert runs(box) == 0
    box.write("src/a", "broken")
    stops = [box.fire("Stop", stop_hook_active=n > 0) for n in range(4)]
    assert [stop.blocked for stop in stops] == [True, True, True, False]
    assert "still fail" in stops[-1].message
    assert runs(box) == 2  # Once on the tree, and once on its starting content.
    box.fire("UserPromptSubmit")
    assert not box.fire("Stop").stdout
    box.fire("UserPromptSubmit")
    box.write("src/other", "fine")
    assert "as they did before" in box.fire("Stop").message
    box.fire("UserPromptSubmit")
    box.write("src/new", "broken")
    assert box.fire("Stop").blocked
    assert runs(box) == 4


def test_content_counts_and_commits_do_not(box):
    start(box)
    box.write("src/a", "good")
    box.fire("Stop")
    box.fire("UserPromptSubmit")
    box.write("src/a", "good")
    box.git("commit", "-qam", "Same content")
    box.fire("Stop")
    assert runs(box) == 1
    box.write("src/a", "broken")
    box.git("commit", "-qam", "Break")
    assert box.fire("Stop").blocked


def test_unborn_branch_and_nested_repository(box):
    box.git("init", "-q")
    box.git("init", "-q", "src/lib")
    box.write("src/lib/b", "fine")
    start(box, git=False)
    box.write("src/lib/b", "broken")
    assert box.fire("Stop").blocked


def test_a_worktree_entered_during_the_turn(box):
    start(box)
    tree = box.root / "work tree"
    box.git("worktree", "add", "-q", "--detach", tree)
    (tree / "src/a").write_text("broken")
    assert str(tree) in box.fire("Stop", cwd=tree).reason


def test_changes_outlast_background_tasks_queued_prompts_and_other_sessions(box):
    start(box)
    box.write("src/a", "broken")
    task = {"type": "subagent", "status": "running", "description": "Review"}
    waiting = box.fire("Stop", background_tasks=[task])
    assert (waiting.blocked, "Review" in waiting.message) == (False, True)
    box.fire("UserPromptSubmit", prompt="<task-notification>")
    box.fire("UserPromptSubmit", prompt="also this")
    box.fire("UserPromptSubmit", session_id="other")
    assert not box.fire("Stop", session_id="other").stdout
    assert not box.fire("Stop", permission_mode="plan").stdout
    assert box.fire("Stop").blocked


@pytest.mark.parametrize("on", [True, False])
def test_subagents_and_tasks_by_option(box, on):
    start(box, subagents=on, tasks=on)
    box.fire("SubagentStart")
    box.write("src/a", "broken")
    assert not box.fire("SubagentStop", agent_type="").blocked
    assert box.fire("SubagentStop").blocked == box.fire("TaskCompleted").blocked == on


def test_a_timeout_ends_workers_and_stands_down(box):
    start(box, command="(sleep 1; touch survived) & wait", timeout=0.2)
    box.write("src/a", "x")
    assert "timed out" in box.fire("Stop").message
    box.write("src/a", "y")
    assert not box.fire("Stop").stdout
    time.sleep(1)
    assert not (box.project / "survived").exists()


def test_the_failure_is_found_in_long_output(box):
    noise = "seq 9999; echo FAILED needle $CI; cat; seq 500000; sleep 3 & exit 1"
    start(box, command=f"grep -q x src/a || exit 0; {noise}")
    box.write("src/a", "x")
    reason = box.fire("Stop").reason
    assert "FAILED needle true" in reason
    assert len(reason) <= 4000


@pytest.mark.parametrize(
    ("files", "edit", "blocks"),
    [
        (PYTEST, "import typo_of_mine\n", True),
        ({**PYTEST, "app.py": "import absent_dep\n"}, "import absent_dep\nx = 1\n", False),
        ({"pytest.ini": ""}, "x = 1\n", False),
        ({"package.json": '{"scripts": {"test": "absent-runner"}}'}, "x", False),
        ({"package.json": '{"scripts": {"test": "echo no test specified; exit 1"}}'}, "x", False),
    ],
)
def test_could_not_run_is_not_a_failure(box, files, edit, blocks):
    start(box, files)
    box.write("app.py", edit)
    stop = box.fire("Stop")
    assert (stop.blocked, "could not run" in stop.message) == (blocks, not blocks)


RUNNERS = {
    "npm": ("a.js", "process.exit(N)", {"package.json": '{"scripts": {"test": "node a.js"}}'}),
    "make": ("a.sh", "exit N", {"Makefile": "test:\n\tfalse\ntest-unit:\n\tsh a.sh\n"}),
    "cargo": (
        "src/lib.rs",
        "#[test] fn t() { assert_eq!(N, 0); }",
        {"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n'},
    ),
    "go": (
        "a_test.go",
        'package a\nimport "testing"\nfunc TestA(t *testing.T) { if N > 0 { t.Fail() } }\n',
        {"go.mod": "module a\n"},
    ),
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_real_runner_in_a_monorepo(box, runner):
    need(runner)
    box.env["GOCACHE"] = str(ROOT / ".tools/go-cache")  # An empty one takes long to fill.
    name, source, files = RUNNERS[runner]
    parts = {f"part/{path}": text for path, text in files.items()}
    start(box, {**parts, "other/Makefile": "test:\n\tfalse\n"})
    box.write(f"part/{name}", source.replace("N", "1"))
    assert box.fire("Stop").blocked
    box.write(f"part/{name}", source.replace("N", "0"))
    assert not box.fire("Stop").stdout


def test_explain(box):
    expected = {
        "a/uv.lock": ("", ""),
        "a/pytest.ini": ("", "Run `uv sync`"),
        "b/yarn.lock": ("", ""),
        "b/package.json": (
            '\ufeff{"scripts": {"test": "x", "test:unit": "y"}}',
            "yarn run test:unit",
        ),
        "c/package.json": ('{"scripts": {"test": "jest --watchAll"}}', "; jest`"),
        "d/pom.xml": ("", "mvn -B -o test"),
        "e/src/A.java": ("", ""),
        "e/build.gradle": ("", "gradle test"),
        "f/App.sln": ("App.csproj", "dotnet test ./App.sln"),
        "g/justfile": ("test *args:\r\n  x\r\n", "just test"),
    }
    start(box, {name: text for name, (text, _) in expected.items()})
    shown = box.hookpack("run", "test-gate", "explain").stdout
    assert [command for _, command in expected.values() if command not in shown] == []


def write_app(box, value):
    content = f"def two():\n    return {value}\n"
    return [("Write", {"file_path": str(box.project / "app.py"), "content": content})]


def test_real_client_is_blocked_and_fixes_it(box):
    start(box, PYTEST)
    read = [("Read", {"file_path": str(box.project / "app.py")})]
    session = box.session([read, write_app(box, 3), "done", write_app(box, "1 + 1"), "fixed"])
    assert session.model_saw("assert 3 == 2")
    assert not session.model_saw("attempt 2 of 3")
    assert session.stdout.strip() == "fixed"


def test_real_client_is_let_go_after_three_blocks(box):
    start(box, PYTEST)
    read = [("Read", {"file_path": str(box.project / "app.py")})]
    session = box.session([read, write_app(box, 3), "a", read, "b", read, "c", "last", "extra"])
    assert session.model_saw("attempt 3 of 3")
    assert session.stdout.strip() == "last"


def test_only_the_changed_member_of_a_cargo_workspace_is_tested(box):
    need("cargo")
    files = {"Cargo.toml": '[workspace]\nmembers = ["a", "b"]\nresolver = "2"\n'}
    for name, value in (("a", 0), ("b", 1)):
        files[f"{name}/Cargo.toml"] = RUNNERS["cargo"][2]["Cargo.toml"].replace('"a"', f'"{name}"')
        files[f"{name}/src/lib.rs"] = RUNNERS["cargo"][1].replace("N", str(value))
    start(box, files)
    box.write("a/src/lib.rs", files["a/src/lib.rs"] + "\n")
    assert not box.fire("Stop").stdout
    box.write("b/src/lib.rs", files["b/src/lib.rs"] + "\n")
    assert "project/b.\n- t" in box.fire("Stop").message


def test_a_virtualenv_without_pytest_is_reported_as_that(box):
    box.run(box.python, "-m", "venv", "--without-pip", ".venv")
    start(box, PYTEST)
    box.write("app.py", "x = 1\n")
    stop = box.fire("Stop")
    assert (stop.blocked, "could not run" in stop.message) == (False, True)


@pytest.mark.parametrize("tool", ["Write", "Bash"])
def test_a_recorded_edit_counts_beyond_the_bounded_walk(box, tool):
    for number in range(5100):
        box.write(f"many/{number}", "")
    deep = box.write("src/x/y/z/a.c", "fine")
    start(box, git=False)
    deep.write_text("broken")
    call = {"file_path": deep} if tool == "Write" else {"command": f"echo broken >{deep}"}
    box.tool(tool, "PostToolUse", **call)
    assert box.fire("Stop").blocked


def test_a_turn_whose_start_was_not_seen_is_still_tested(box):
    start(box)
    box.write("src/a", "broken")
    assert box.fire("Stop", session_id="installed-mid-turn").blocked


def test_an_edit_inside_a_submodule_counts(box):
    library = box.root / "library"
    box.write(library / "b", "fine")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        box.git(*words, cwd=library)
    box.git("init", "-q")
    box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "src/lib")
    start(box)
    box.write("src/lib/b", "broken")
    assert box.fire("Stop").blocked


@pytest.mark.parametrize(
    "said",
    [
        "Unchecked dependencies for environment test:",
        "** (Mix) Could not find an SCM for dependency :x",
        "Could not find gem 'x' in locally installed gems. (Bundler::GemNotFound)",
    ],
)
def test_unfetched_gems_and_hex_packages_do_not_block(box, said):
    start(box, command=f'echo "{said}"; exit 1')
    box.write("src/a", "changed")
    stop = box.fire("Stop")
    assert not stop.blocked
    assert "dependencies are not installed" in stop.message
