"""Block for what the turn caused, and run no more than that takes."""

import json
import sys
import sysconfig

import pytest
from test_gate.failures import failures_in

from tests.packs.test_gate.test_gate_hooks import CHECK, PYTEST, runs, start, write_app
from tests.support.tools import need

COUNTED = "import os\nopen(os.environ['HOME'] + '/runs', 'a').write('run ')\n"
OFFLINE = "def test_offline():\n    raise OSError('no network')\n"
SUITE = {**PYTEST, "conftest.py": COUNTED, "test_net.py": OFFLINE}


def edit(box, path, text, **fields):
    box.fire("UserPromptSubmit", **fields)
    box.write(path, text)
    return box.fire("Stop", **fields)


def test_an_old_failure_never_blocks_and_a_new_one_leads(box):
    start(box, SUITE)
    stop = edit(box, "app.py", PYTEST["app.py"] + "# A comment\n")
    assert (stop.blocked, "test_offline" in stop.message, runs(box)) == (False, True, 2)
    reason = edit(box, "app.py", "def two():\n    return 3\n").reason
    assert reason.split("\n")[1] == "- test_app.py::test_two"
    assert "no network" not in reason
    assert "assert 3 == 2" in reason
    assert runs(box) == 3
    logged = "".join(path.read_text() for path in box.home.glob(".local/state/hookpack/log/*"))
    assert logged.count('"tests-failed"') == 2


def test_the_starting_content_is_run_once_in_a_turn(box):
    start(box, SUITE)
    for count, value in enumerate((3, 4, 2), start=2):
        box.write("app.py", f"def two():\n    return {value}  # Edited\n")
        assert (box.fire("Stop").blocked, runs(box)) == (value != 2, count)


def editable_project(box):
    """A virtualenv that borrows this one's pytest, with `src` installed as pip does it."""
    box.run(sys.executable, "-m", "venv", "--without-pip", ".venv")
    [packages] = box.project.glob(".venv/lib/*/site-packages")
    (packages / "app.pth").write_text(f"{box.project}/src\n{sysconfig.get_path('purelib')}\n")
    files = {"src/app.py": PYTEST["app.py"], "tests/test_app.py": PYTEST["test_app.py"]}
    return {**files, "pytest.ini": "", ".gitignore": ".venv\n"}


def test_an_editable_install_does_not_make_a_break_look_old(box):
    start(box, editable_project(box))
    assert edit(box, "src/app.py", "def two():\n    return 3\n").blocked


@pytest.mark.parametrize("options", [{}, {"command": ".venv/bin/python -m pytest tests"}])
def test_a_worktrees_own_code_is_tested_with_the_main_virtualenv(box, options):
    start(box, editable_project(box), **options)
    tree = box.project / ".claude/worktrees/w"
    box.git("worktree", "add", "-q", "--detach", tree)
    stop = edit(box, tree / "src/app.py", "def two():\n    return 3\n", cwd=tree)
    assert "assert 3 == 2" in stop.reason


def test_a_copy_that_may_run_the_new_code_proves_nothing(box):
    start(box, {"src/a": "fine", "Makefile": f"test:\n\t! grep -q broken {box.project}/src/a\n"})
    stop = edit(box, "src/a", "broken")
    assert "may be older than this turn" in stop.reason
    assert "by its full path" in stop.message


def test_a_copy_that_a_killed_hook_left_is_deleted(box):
    start(box)
    [folder] = box.home.glob(".local/state/hookpack/sessions/*/_turns")
    (folder / f"copy-{box.run('sh', '-c', 'echo $$').stdout.strip()}-0").mkdir()
    assert edit(box, "src/a", "broken").blocked
    assert not list(folder.glob("copy-*"))


def test_the_tests_get_the_users_terminal_type(box):
    start(box, {"a": ""}, command='echo "$TERM$NO_COLOR" >>$HOME/runs')
    edit(box, "a", "x", env={"TERM": "xterm", "NO_COLOR": None})
    assert (box.home / "runs").read_text() == "xterm\n"


def test_npm_gets_no_setting_that_it_would_warn_of(box):
    need("npm")
    start(box, {"package.json": json.dumps({"scripts": {"test": "env >$HOME/env"}})})
    edit(box, "a.js", "x")
    assert "npm_config_verify_deps_before_run=false" not in (box.home / "env").read_text().split()


def test_a_renamed_export_breaks_a_dependent(box):
    need("npm")
    test = {"test": "node --test"}
    files = {
        ".gitignore": "node_modules\n",
        "package.json": '{"workspaces": ["lib", "app"]}',
        "lib/package.json": json.dumps({"name": "lib", "scripts": {"test": "true"}}),
        "lib/index.js": "exports.two = 2",
        "app/package.json": json.dumps({"scripts": test, "dependencies": {"lib": "*"}}),
        "app/a.test.js": "require('node:test')('uses two', () => require('lib').two.toFixed())",
    }
    (box.project / "node_modules").mkdir()
    (box.project / "node_modules/lib").symlink_to("../lib")
    start(box, files)
    assert "- uses two" in edit(box, "lib/index.js", "exports.deux = 2").reason


@pytest.mark.parametrize(
    ("path", "options", "count"),
    [
        ("PLAN.md", {}, 0),
        ("docs/usage.md", {}, 1),
        ("tests/expected.md", {}, 1),
        ("requirements.txt", {}, 1),
        ("design/a.fig", {"ignore": ["design/"]}, 0),
        ("PLAN.md", {"ignore": ["!PLAN.md"]}, 1),
    ],
)
def test_prose_runs_nothing_unless_it_is_tested(box, path, options, count):
    start(box, {"src/test_docs.py": "check('docs/usage.md')"}, command=CHECK, **options)
    assert not edit(box, path, "words").stdout
    assert runs(box) == count


def test_a_server_does_not_turn_the_gate_off(box):
    start(box)
    server = {"id": "a", "type": "shell", "status": "running", "command": "npm run dev"}
    assert edit(box, "src/a", "broken", background_tasks=[server]).blocked


@pytest.mark.parametrize(
    ("command", "said", "is_credited"),
    [
        ("python -m pytest -x 2>&1 | tail -3", "1 passed in 0.01s", True),
        ("pytest | tail -1", "1 failed, 1 passed in 0.01s", False),
        ("pytest | tail -1", "", False),
        ("pytest | head", "1 passed in 0.01s", False),
        ("pytest -k two", "1 passed in 0.01s", False),
        ("pytest; sed -i s/2/3/ app.py", "1 passed in 0.01s", False),
    ],
)
def test_the_agents_own_pass_counts(box, command, said, is_credited):
    start(box, {**PYTEST, "conftest.py": COUNTED})
    box.write("app.py", PYTEST["app.py"] + "\n")
    call = {"tool_input": {"command": command}, "tool_response": {"stdout": said}}
    box.fire("PostToolUse", tool_name="Bash", **call)
    box.write("README.md", "words")
    box.git("commit", "-qam", "Same content")
    assert not box.fire("Stop").stdout
    assert runs(box) == (0 if is_credited else 1)


@pytest.mark.parametrize(
    ("command", "is_credited"),
    [
        ("git commit -qam Done", True),
        ("git checkout -q lib/b.py", False),
        ("rm lib/c.py", False),
        ("echo 3 >lib/c.py", False),
    ],
)
def test_a_pass_counts_only_while_the_code_stays_as_it_was(box, command, is_credited):
    start(box, {**PYTEST, "conftest.py": COUNTED, "lib/b.py": "1"})
    for name in ("lib/b.py", "lib/c.py", "lib/d.py"):
        box.write(name, "2")
    call = {"tool_input": {"command": "pytest"}, "tool_response": {"stdout": "1 passed"}}
    box.fire("PostToolUse", tool_name="Bash", **call)
    box.run("sh", "-c", command)
    box.tool("Bash", "PostToolUse", command=command)
    assert not box.fire("Stop").stdout
    assert runs(box) == (0 if is_credited else 1)


def test_uv_without_a_virtualenv_installs_nothing(box):
    start(box, {**PYTEST, "uv.lock": ""})
    assert "uv sync" in edit(box, "app.py", "x = 1\n").message
    assert not (box.project / ".venv").exists()


def test_real_client_gives_the_tests_its_shells_environment(box):
    export = {"type": "command", "command": 'echo "export ANSWER=hunter2" >>"$CLAUDE_ENV_FILE"'}
    box.write(
        ".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [export]}]}})
    )
    start(box, {"a": ""}, command='echo "$ANSWER" >>$HOME/runs')
    box.session([[("Bash", {"command": "echo x >a"})], "done"], args=["--allowedTools", "Bash"])
    assert (box.home / "runs").read_text() == "hunter2\n"
    stored = [path for path in (box.home / ".local/state").rglob("*") if path.is_file()]
    assert not [path for path in stored if b"hunter2" in path.read_bytes()]


def test_real_client_is_credited_until_it_edits_again(box):
    start(box, {**PYTEST, "conftest.py": COUNTED})
    read = [("Read", {"file_path": str(box.project / "app.py")})]
    test = [("Bash", {"command": "pytest -q 2>&1 | tail -5"})]
    allow = ["--allowedTools", "Bash"]
    box.session([read, write_app(box, "1 + 1"), test, "done"], args=allow)
    assert runs(box) == 1
    box.session([read, write_app(box, "2 * 1"), test, write_app(box, "3 - 1"), "done"], args=allow)
    assert runs(box) == 3


def test_real_client_gives_the_tests_what_env_reload_loaded(box):
    need("direnv")
    box.write(".envrc", "export ANSWER=42")
    box.run("direnv", "allow")
    box.install("env-reload")
    start(box, {"a": ""}, command='echo "$ANSWER" >>$HOME/runs')
    box.session([[("Bash", {"command": "echo x >a"})], "done"], args=["--allowedTools", "Bash"])
    assert (box.home / "runs").read_text() == "42\n"


def test_both_gates_share_one_process_and_one_budget(box):
    need("ruff")
    box.install("lint-gate")
    start(box, {**PYTEST, "ruff.toml": ""})
    for event in ("UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"):
        assert len(box.handlers(box.payload(event, tool_name="Bash"))) == 1
    reason = edit(box, "app.py", "def two():\n    return undefined\n").reason
    assert "F821" in reason
    assert "test_app.py::test_two" in reason
    assert [box.fire("Stop").blocked for _ in range(3)] == [True, True, False]


# Like Mocha, it stops at the first failure if told to.
TAP_RUNNER = """\
echo 'not ok 1 - old'
[ "$1" = --bail ] || grep -q 2 app.js || echo 'not ok 2 - two'
exit 1
"""


@pytest.mark.parametrize("script", ["sh run.sh --bail", "npm run lint && sh run.sh"])
def test_an_old_failure_that_ends_a_script_early_hides_no_new_one(box, script):
    need("npm")
    manifest = json.dumps({"scripts": {"test": script, "lint": "echo untidy; exit 1"}})
    start(box, {"package.json": manifest, "run.sh": TAP_RUNNER, "app.js": "2\n"})
    stop = edit(box, "app.js", "3\n")
    assert (stop.reason.split("\n")[1], "no new failure" in stop.message) == ("- two", False)


def test_an_old_failure_stays_old_when_its_file_is_moved(box):
    start(box, SUITE)
    box.fire("UserPromptSubmit")
    box.git("mv", "test_net.py", "test_network.py")
    stop = box.fire("Stop")
    assert (stop.blocked, "test_network.py::test_offline" in stop.message) == (False, True)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("  Sum\n    1) adds\n\n  1 failing\n\n  1) Sum\n       adds:\n     Error: no\n", ["adds"]),
        ("---- adds stdout ----\nerror: test failed, to rerun pass `--lib`\n", ["adds"]),
        ("signal: 11\nerror: test failed, to rerun pass `--lib`\n", ["`--lib`"]),
    ],
)
def test_a_failure_that_is_reported_twice_is_named_once(text, names):
    assert list(failures_in(text, "/app")) == names


SUBTESTS = """\
import unittest, app
class Cases(unittest.TestCase):
    def test_all(self):
        for number in (1, 2):
            with self.subTest("a case", number=number):
                self.assertEqual(number, app.two())
"""


def test_a_subtest_that_newly_fails_beside_old_failures_blocks(box):
    start(box, {**SUITE, "test_app.py": SUBTESTS})
    assert not edit(box, "app.py", PYTEST["app.py"] + "# A comment\n").blocked
    reason = edit(box, "app.py", "def two():\n    return 3\n").reason
    assert reason.split("\n")[1] == "- test_app.py::Cases::test_all"


@pytest.mark.parametrize("file", ["conftest.py", "test_app.py"])
def test_a_suite_that_cannot_start_is_explained_at_each_turn(box, file):
    needy = "import os\nos.environ['SECRET_KEY']\n"
    files = {**PYTEST, "conftest.py": COUNTED}
    start(box, {**files, file: files[file] + needy})
    for value in (3, 4):
        stop = edit(box, "app.py", f"def two():\n    return {value}\n")
        assert (stop.blocked, "the changes may be untested" in stop.message) == (False, True)
        assert "The error: KeyError: 'SECRET_KEY'\n" in stop.message
        assert stop.message.endswith("hookpack config test-gate.command COMMAND")
    assert (box.fire("Stop").message, runs(box)) == ("", 3)
    box.fire("UserPromptSubmit")
    assert (box.fire("Stop").message, runs(box)) == ("", 3)
