"""What could hide a new failure, or pass for one: early exits and stale builds."""

import json

import pytest
from test_gate.failures import failures_in
from test_gate.output import excerpt
from test_gate.steps import make_past_failures, without_first_check

from tests.packs.test_gate.test_gate_evidence import edit
from tests.packs.test_gate.test_gate_hooks import PYTEST, runs, start
from tests.support.tools import need

STEPS = {
    "test_old.sh": "echo 'not ok 1 - old'; exit 1\n",
    "test_new.sh": "grep -q 2 app.c || { echo wrong answer; exit 1; }\n",
    "app.c": "2\n",
}
BOTH = "sh test_old.sh && sh test_new.sh"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Makefile", "test: a b\na:\n\tsh test_old.sh\nb:\n\tsh test_new.sh\n"),
        ("Makefile", "test: lint\n\tsh test_new.sh\nlint:\n\tsh test_old.sh\n"),
        ("Makefile", "test:\n\tsh test_old.sh\n\tsh test_new.sh\n"),
        ("package.json", json.dumps({"scripts": {"test": f"true && {BOTH}"}})),
    ],
)
def test_the_steps_after_an_old_failure_are_run(box, name, text):
    need("make" if name == "Makefile" else "npm")
    start(box, {**STEPS, name: text})
    assert not edit(box, "app.c", "2 \n").blocked
    assert "wrong answer" in edit(box, "app.c", "3\n").reason


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({"Makefile": "test:\n\ttest -f guard\n\ttouch $$HOME/harm\n"}, {}),
        ({"Makefile": "test: a\n\tsh test_new.sh\na:\n\tsh test_old.sh\n"}, {}),
        ({"all.sh": BOTH}, {"command": "sh all.sh"}),
        ({}, {"command": BOTH}),
    ],
)
def test_the_user_is_told_of_steps_that_cannot_be_reached(box, files, options):
    start(box, {**STEPS, **files}, **options)
    stop = edit(box, "app.c", "3\n")
    assert (stop.blocked, "the changes may be untested" in stop.message) == (False, True)
    assert not (box.home / "harm").exists()


COUNTED_FAILURE = "echo run >>$HOME/runs; echo 'not ok 1 - old'; exit 1\n"
LINT_THEN_TEST = {"lint": "true", "test": "npm run lint && env sh suite"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Makefile", "test: lint\n\tenv sh suite\nlint:\n\ttrue\n"),
        ("Makefile", "test:\n\tshellcheck --version\n\tenv sh suite\n"),
        ("package.json", json.dumps({"scripts": LINT_THEN_TEST})),
    ],
)
def test_an_old_failure_that_held_nothing_back_is_not_run_again(box, name, text):
    need("shellcheck" if name == "Makefile" else "npm")
    start(box, {name: text, "suite": COUNTED_FAILURE})
    assert "no new failure" in edit(box, "app.c", "2").message
    assert runs(box) == 2  # Once on the tree, and once on its starting content.


@pytest.mark.parametrize("step", ["test -n $DB", "./check-env", "tsc", "cd tests", "rm -r test_db"])
def test_only_a_check_is_passed_over(step):
    assert without_first_check(f"{step} && jest") == f"{step} && jest"
    assert not make_past_failures(f"test:\n\t{step}\n\tjest\n", "test")


def test_a_go_package_is_no_failure_beside_its_tests():
    text = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tus/a\t0.1s\nFAIL\tus/b [build failed]\nFAIL"
    assert list(failures_in(text, "/app")) == ["TestA", "us/b [build failed]"]


def test_a_test_that_fails_only_after_another_is_new(box):
    start(box, PYTEST)
    spoiler = "import app\ndef test_spoils():\n    app.two.__code__ = (lambda: 3).__code__\n"
    assert "- test_app.py::test_two" in edit(box, "test_aa.py", spoiler).reason
    assert "1 new" in (log := box.hookpack("log").stdout)
    assert "test_app.py::test_two" in log


def test_a_dependent_is_tested_against_a_fresh_build(box):
    need("npm")
    build = {"build": "mkdir -p dist && cp src.js dist/index.js"}
    files = {
        ".gitignore": "node_modules\ndist\n",
        "package.json": '{"workspaces": ["lib", "app"]}',
        "lib/package.json": json.dumps({"name": "lib", "main": "dist/index.js", "scripts": build}),
        "lib/src.js": "exports.two = 2",
        "lib/dist/index.js": "exports.two = 2",
        "app/package.json": '{"scripts": {"test": "node a.js"}, "dependencies": {"lib": "*"}}',
        "app/a.js": "require('lib').two.toFixed()",
    }
    (box.project / "node_modules").mkdir()
    (box.project / "node_modules/lib").symlink_to("../lib")
    start(box, files)
    assert "toFixed" in edit(box, "lib/src.js", "exports.deux = 2").reason


@pytest.mark.parametrize("system", ["git", "svn"])
def test_what_the_tests_leave_is_named_and_kept(box, system):
    if system == "svn":
        box.run(need("svnadmin"), "create", box.root / "server")
        box.run("svn", "checkout", (box.root / "server").as_uri(), ".")
    recipe = "test:\n\tdate | tee mine >report.txt\n"
    start(box, {"Makefile": recipe, "mine": ""}, git=system == "git")
    assert not edit(box, "a.c", "x").stdout
    assert "wrote report.txt, not ignored" in box.hookpack("log").stdout
    assert (box.project / "report.txt").exists()


def test_a_new_build_folder_is_no_change(box):
    start(box, {"CMakeLists.txt": "", "Makefile": "test:\n\ttouch $$HOME/runs; false\n"})
    box.write("b2/CMakeCache.txt", "")
    assert not edit(box, "b2/Makefile", "test:\n\tfalse\n").stdout


CMAKE = """\
cmake_minimum_required(VERSION 3.14)
project(a NONE)
enable_testing()
if(RED)
  add_test(NAME red COMMAND false)
endif()
add_test(NAME two COMMAND grep -q 2 ${CMAKE_SOURCE_DIR}/app.c)
"""


@pytest.mark.parametrize("ignored", ["build", ""])
def test_an_old_ctest_failure_is_found_in_a_copy_configured_alike(box, ignored):
    start(box, {"CMakeLists.txt": CMAKE, "app.c": "2", ".gitignore": ignored})
    assert "cmake -B build" in edit(box, "app.c", "2 ").message
    box.run(need("cmake"), "-B", "build", "-DRED=ON")
    assert not edit(box, "app.c", "2  ").blocked
    assert edit(box, "app.c", "3").reason.split("\n")[1] == "- two"


def test_a_path_in_an_old_error_does_not_make_it_new(box):
    start(box, {**PYTEST, "test_where.py": "def test_where():\n    assert __file__ == ''\n"})
    assert not edit(box, "app.py", PYTEST["app.py"] + "# A comment\n").blocked


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("[fail] Parse an entity", "Parse an entity"),
        ("FAILED: an object (at line 18)", "an object"),
        ("[  FAILED  ] Sum.Adds (0 ms)\n[  FAILED  ] 1 test, listed below:", "Sum.Adds"),
        ("test/a.c:12:test_adds:FAIL: Expected 1 Was 2", "test_adds"),
    ],
)
def test_a_c_programs_failure_is_named_and_shown_among_passes_and_warnings(line, name):
    noise = f"warning: unused\n --> a.rs:1:1\n1 | {name}\n\n[pass] ParseError {name}\n" * 200
    text = f"{noise}{line}\n{noise}done"
    assert list(failures_in(text, "/app")) == [name]
    assert excerpt(text, 300, [name]) == f"{line}\ndone"


def test_an_open_conflict_is_left_to_the_user_and_its_resolution_is_checked(box):
    need("ruff")
    box.install("lint-gate")
    start(box, {**PYTEST, "ruff.toml": ""})
    for branch, value in (("theirs", "1 + 1"), ("ours", "4 - 2")):
        box.git("checkout", "-qb", branch, "main")
        box.write("app.py", f"def two():\n    return {value}\n")
        box.git("commit", "-qam", branch)
    box.git("rebase", "theirs", check=False)
    stop = box.fire("Stop")
    assert (stop.blocked, stop.message.count("app.py holds a merge conflict")) == (False, 2)
    assert "assert 3 == 2" in edit(box, "app.py", "def two():\n    return 3\n").reason


@pytest.mark.parametrize("report", [" FAIL  {}a.test.js > {}", "FAIL {}a.test.js\n  ● {}"])
def test_failures_in_another_agents_worktree_do_not_count(report):
    theirs, ours = report.format(".claude/worktrees/w/", "theirs"), report.format("", "ours")
    assert failures_in(theirs, "/app") == {}
    assert failures_in(f"{theirs}\n{ours}", "/app") == failures_in(ours, "/app") != {}


def test_a_list_of_requirements_does_not_make_the_tests_a_project(box):
    passing = "import app\ndef test_two():\n    assert app.two() == 2\n"
    start(box, {**PYTEST, "tests/requirements.txt": "pytest\n", "tests/test_more.py": passing})
    stop = edit(box, "tests/test_more.py", passing.replace("== 2", "== 3"))
    assert "- tests/test_more.py::test_two" in stop.reason


def test_an_env_file_that_the_tests_delete_is_put_back(box):
    recipe = "test:\n\trm .env; echo B=2 >>.env.local\n"
    start(box, {"Makefile": recipe, ".gitignore": ".env*\n"})
    secret, local = box.write(".env", "A=1\n", 0o600), box.write(".env.local", "")
    message = edit(box, "a.c", "x").message
    assert f"deleted {secret}, and it was put back" in message
    assert f"{local} changed" in message
    assert (secret.read_text(), secret.stat().st_mode & 0o777) == ("A=1\n", 0o600)
    assert local.read_text() == "B=2\n"
