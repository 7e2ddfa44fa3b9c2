"""The installed hook: where it acts, what it survives, and what it says."""

import pytest

from tests.support.environment import ROOT
from tests.support.tools import need

SQUEEZE = "exec tr -s ' '"
MESSY, TIDY = "alpha   beta\n", "alpha beta\n"


@pytest.fixture
def prettier(editor):
    """Puts a script in the place of the project's prettier."""
    editor.given({".prettierrc": ""})
    return lambda script: editor.program("node_modules/.bin/prettier", script)


def test_the_project_install_beats_path_and_the_mode_stays(editor, box):
    editor.given({"api/ruff.toml": ""})
    editor.program("api/.venv/bin/ruff", SQUEEZE)
    editor.program(box.bin / "ruff", "exit 3")
    path = box.write("api/src/a.py", "", 0o750)
    assert editor.edit(path, MESSY) == TIDY
    assert path.stat().st_mode & 0o777 == 0o750


def test_a_missing_formatter_is_told_to_the_user_once_and_never_fetched(editor, box):
    editor.given({"gleam.toml": "", ".prettierrc": ""})
    editor.program(box.bin / "npx", f"echo >'{box.root}/fetched'")
    env = {"PATH": box.bin}
    assert editor.edit("a.js", MESSY, env=env) == MESSY
    assert "prettier is not installed" in editor.outcome.message
    assert not editor.outcome.context
    editor.edit("b.js", MESSY, env=env)
    assert editor.silent
    editor.edit("a.gleam", MESSY, env=env)
    assert "gleam is not installed" in editor.outcome.message
    assert not (box.root / "fetched").exists()


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo alpha; exit 1", "could not format"),
        ("echo alpha; kill -9 $$", "failed with status"),
        ("echo alpha; sleep 60 & wait", "was stopped"),
        ("echo ok", "printed something other"),
        ("echo 'pyenv: command not found' >&2; exit 127", "not installed"),
        ("exit 0", ""),
    ],
)
def test_a_failing_formatter_leaves_the_file(editor, prettier, script, said):
    prettier(script)
    editor.options(timeout=0.5 if "sleep" in script else 20)
    assert editor.edit("a.js", MESSY) == MESSY
    assert said in editor.outcome.stdout if said else editor.silent


def test_a_change_made_meanwhile_is_kept(editor, prettier):
    prettier(f"echo newer >a.js; {SQUEEZE}")
    assert editor.edit("a.js", MESSY) == "newer\n"


def test_nothing_outside_the_project_changes(editor, box, prettier):
    prettier(SQUEEZE)
    outside = box.write(box.root / "project2/a.js", MESSY)
    box.write(outside.with_name(".prettierrc"), "")
    (box.project / "link.js").symlink_to(outside)
    assert editor.edit(outside, MESSY) == MESSY
    assert editor.edit("link.js", MESSY) == MESSY


def test_a_link_inside_the_project_stays_a_link(editor, box, prettier):
    prettier(SQUEEZE)
    (box.project / "link.js").symlink_to("a.js")
    assert editor.edit("link.js", MESSY) == TIDY
    assert (box.project / "link.js").is_symlink()


@pytest.mark.parametrize("place", ["../tree", ".claude/worktrees/tree"])
def test_a_worktree_is_formatted_with_the_main_install(editor, box, prettier, place):
    prettier(SQUEEZE)
    editor.given({".gitignore": "node_modules\n.claude/worktrees\n"})
    box.git_init()
    box.git("worktree", "add", place)
    assert editor.edit(f"{place}/a.js", MESSY, cwd=place) == TIDY


def test_a_huge_or_deleted_file_is_passed_over(editor, box, prettier):
    prettier(SQUEEZE)
    assert editor.edit("a.js", MESSY * 200_000).startswith(MESSY)
    assert not box.tool("Edit", "PostToolUse", file_path=str(box.project / "gone.js")).stdout


def test_options_exclude_disable_and_enable(editor, prettier):
    prettier(SQUEEZE)
    editor.program(".venv/bin/black", SQUEEZE)
    editor.options(exclude=["/old"], enable=["black"])
    assert [editor.edit(name, MESSY) for name in ("old/a.js", "a.py")] == [MESSY, TIDY]
    editor.options(disable=["prettier"])
    assert editor.edit("a.js", MESSY) == MESSY


def test_options_add_and_change_formatters(editor, box, prettier):
    prettier(SQUEEZE)
    editor.program("tools/fix", 'echo alpha beta >"$1"; echo done; test ! -e fail')
    editor.options(
        formatters={
            "piped": {"files": ["*.one"], "command": ["tr", "-s", " "], "configs": [".piped"]},
            "fix": {"files": [".two"], "command": ["tools/fix", "{file}"]},
            "prettier": {"files": [".php"]},
        }
    )
    assert editor.edit("a.one", MESSY) == MESSY
    editor.given({".piped": ""})
    assert [editor.edit(name, MESSY) for name in ("a.one", "a.two", "a.php")] == [TIDY] * 3
    editor.given({"fail": ""})
    assert editor.edit("a.two", MESSY) == MESSY
    assert not list(box.project.glob(".hookpack*"))


@pytest.mark.parametrize(
    "options",
    [
        {"formatters": {"x": []}},
        {"formatters": {"x": {"files": [".x"]}}},
        {"formatters": {"ruff": {"comand": ["x"]}}},
        {"disable": ["pretier"]},
        {"timeout": 0},
    ],
)
def test_a_bad_option_is_named_to_the_user(editor, prettier, options):
    prettier(SQUEEZE)
    editor.options(**options)
    assert editor.edit("a.js", MESSY) == MESSY
    assert f"format-on-edit.{next(iter(options))}" in editor.outcome.message


def test_explain_says_what_and_why_and_runs_nothing(editor, box, prettier):
    program = prettier("echo >ran")
    editor.given({"a.js": MESSY, ".prettierignore": "gen"})
    said = editor.explain("a.js", "gen/a.js", "a.py")
    assert f"{program} --ignore-unknown" in said
    assert "why:     .prettierrc" in said
    assert "gen/a.js: not formatted: prettier ignores it" in said
    assert "a.py: not formatted: there is no sign" in said
    assert not (box.project / "ran").exists()


def test_the_manual_names_every_formatter(editor, box):
    listed = box.hookpack("run", "format-on-edit", "list").stdout.splitlines()
    manual = (ROOT / "packs/format-on-edit/README.md").read_text()
    assert len(listed) >= 25
    assert [line for line in listed if f"| {line.split()[0]} " not in manual] == []


def test_a_session_under_the_real_client(editor, box):
    need("ruff")
    editor.given({"ruff.toml": "", "src/.keep": ""})
    good, bad = box.project / "a.py", box.project / "bad.py"
    session = box.session(
        [
            [("Bash", {"command": "cd src"})],
            [("Write", {"file_path": good, "content": "import os\nx=1\n"})],
            [("Edit", {"file_path": good, "old_string": "x = 1", "new_string": "x=os.sep"})],
            [("Write", {"file_path": bad, "content": "def f(:\n"})],
            "done",
        ],
        args=("--allowedTools", "Bash"),
    )
    assert not any(result.is_error for result in session.tool_results)
    assert good.read_text() == "import os\n\nx = os.sep\n"
    assert bad.read_text() == "def f(:\n"
    assert session.model_saw("ruff could not format")


def test_a_formatter_that_looks_no_higher_starts_beside_its_configuration(editor):
    editor.given({".perltidyrc": "-i=2\n"})
    editor.program("vendor/bin/perltidy", "cat; cat .perltidyrc")
    assert editor.edit("lib/deep/a.pl", "print 1;\n") == "print 1;\n-i=2\n"


def test_a_fresh_clone_is_told_to_install_its_dependencies(box):
    box.write("package.json", '{"scripts": {"f": "vp fmt"}, "devDependencies": {"vite-plus": "1"}}')
    box.install("format-on-edit")
    shown = box.hookpack("run", "format-on-edit", "explain", "a.ts").stdout
    assert "Install the project's dependencies." in shown
