"""When the gate blocks, and what it says when it cannot judge."""

import pytest

from tests.support.environment import ROOT
from tests.support.tools import need

RUFF = {"ruff.toml": 'line-length = 30\nlint.select = ["F", "E501"]\n'}
OLD = "def f():\n    print(gone)\n"
FILLER = "".join(f"a{n} = {n}\n" for n in range(9))


@pytest.fixture(autouse=True)
def ruff():
    return need("ruff")


def places(outcome):
    return [line.partition(": ")[0] for line in outcome.reason.splitlines()[1:-1]]


@pytest.mark.parametrize(
    ("was", "now", "expected"),
    [
        pytest.param(OLD + FILLER, {"a.py": FILLER + OLD}, [], id="moved"),
        pytest.param(OLD, {"a.py": "def f():\n  if f:\n    return gone\n"}, [], id="line edited"),
        pytest.param(OLD + FILLER, {"a.py": None, "s/b.py": OLD + FILLER}, [], id="renamed"),
        pytest.param(OLD + FILLER, {"a.py": FILLER, "b.py": OLD}, [], id="moved to another file"),
        pytest.param(f"a = {'1 + ' * 9}1\n", {"a.py": f"a = {'1 + ' * 12}1\n"}, [], id="longer"),
        pytest.param(OLD + "(\n", {"a.py": OLD}, [], id="hidden by a syntax error"),
        pytest.param(OLD, {"a.py": "\ufeff" + OLD.replace("\n", "\r\n")}, [], id="saved as CRLF"),
        pytest.param(OLD, {"a.py": "print(gone)\n" + OLD}, ["a.py:1"], id="repeated"),
        pytest.param(OLD, {"-b.py": OLD}, ["-b.py:2"], id="copied"),
        pytest.param(OLD, {"a.py": OLD.replace("gone", "lost")}, ["a.py:2"], id="another name"),
        pytest.param(
            "import os\nos.sep\n", {"a.py": "import os\n"}, ["a.py:1"], id="at a distance"
        ),
        pytest.param(
            OLD + FILLER, {"a.py": FILLER + "b = gone\n"}, ["a.py:10"], id="one fixed, one made"
        ),
    ],
)
def test_only_new_findings_block(project, was, now, expected):
    project.start({**RUFF, "a.py": was})
    outcome = project.stop_after(now)
    assert (places(outcome), outcome.message) == (expected, "")


def test_what_was_uncommitted_at_the_start_of_the_turn_is_old(project, box):
    project.start(RUFF)
    assert project.stop_after({"a.py": OLD}).blocked
    assert not project.stop_after({"a.py": FILLER}).blocked
    box.write("a.py", OLD)
    box.fire("UserPromptSubmit")
    assert not project.stop_after({"a.py": OLD + FILLER}).stdout


def test_the_budget_ends_the_blocks_and_an_unchanged_tree_is_not_linted_again(project, box, ruff):
    project.program(box.bin / "ruff", f'echo >>"{box.root}/runs"; exec "{ruff}" "$@"')
    project.start(RUFF, max_blocks=2)
    outcomes = [project.stop_after({"a.py": OLD}) for _ in range(3)]
    assert [outcome.blocked for outcome in outcomes] == [True, True, False]
    assert "the turn ends with 1 new lint finding:\na.py:2: F821" in outcomes[2].message
    assert (box.root / "runs").read_text() == "\n"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (None, "ruff is not installed"),
        ("echo 'bad settings' >&2; exit 2", "ruff could not run (status 2).\n  bad settings"),
        ("sleep 60", "ran out of time"),
    ],
)
def test_a_linter_that_cannot_run_is_told_once_and_never_fetched(project, box, script, said):
    for runner in ("uvx", "uv", "pipx"):
        project.program(box.bin / runner, f"echo >'{box.root}/fetched'")
    if script:
        project.program(box.bin / "ruff", script)
    project.start(RUFF, timeout=0.3 if script == "sleep 60" else 100)
    env = {"PATH": f"{box.bin}:/usr/bin:/bin"}
    first, second = (project.stop_after({name: OLD}, env=env) for name in ("a.py", "b.py"))
    assert (said in first.message, first.blocked, second.stdout) == (True, False, "")
    assert said.partition("\n")[0] in project.log()
    assert not (box.root / "fetched").exists()


def test_without_a_baseline_only_changed_lines_count_and_the_user_is_told(project, box, ruff):
    project.program(box.bin / "ruff", f'case $* in *stdin*) exit 2;; esac; exec "{ruff}" "$@"')
    project.start({**RUFF, "a.py": OLD})
    outcome = project.stop_after({"a.py": OLD + "lost\n"})
    assert places(outcome) == ["a.py:3"]
    assert "only findings on changed lines count" in outcome.message


def test_an_old_error_that_stops_the_linter_is_told(project):
    project.start({**RUFF, "a.py": "1 +* 2\n"})
    outcome = project.stop_after({"a.py": FILLER + "1 +* 2\n"})
    assert not outcome.blocked
    assert "an older error in a.py keeps ruff" in outcome.message


def test_the_projects_own_flags_and_the_options_hold(project):
    files = {**RUFF, "Makefile": "lint:\n\truff check --fix --ignore F821 --novel .\n"}
    project.start(files, exclude=["old/"])
    changes = {"a.py": OLD + "import os\n", "old/a.py": "import os\n"}
    assert places(project.stop_after(changes)) == ["a.py:3"]
    said = project.box.hookpack("run", "lint-gate", "explain", "a.py", "old/a.py").stdout
    assert "--ignore F821 a.py" in said
    assert "without: --novel, from Makefile" in said
    assert "old/a.py is excluded" in said


def test_at_user_scope_it_waits_for_trust(box):
    box.write("ruff.toml", RUFF["ruff.toml"])
    box.git_init()
    box.install("lint-gate", scope="user")
    assert "is not trusted" in box.fire("UserPromptSubmit").message
    box.write("a.py", OLD)
    assert not box.fire("Stop").blocked
    box.hookpack("trust", "--yes")
    box.fire("UserPromptSubmit")
    box.write("b.py", OLD)
    assert box.fire("Stop").blocked


@pytest.mark.parametrize("settings", ["[tool.ruff]\n", "[project]\n"])
def test_a_bare_install_offers_it_where_a_linter_is_configured(box, settings):
    box.write("pyproject.toml", settings)
    box.write("a.py", "")
    box.git_init()
    box.hookpack("install", "--yes")
    assert ("lint-gate" in box.hookpack("list").stdout) == ("ruff" in settings)


def test_the_manual_names_every_linter(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packs/lint-gate")
    from lint_gate.table import LINTERS

    manual = (ROOT / "packs/lint-gate/README.md").read_text()
    assert [row.name for row in LINTERS if f"| {row.name} |" not in manual] == []


def test_under_the_real_client_both_gates_answer_in_one_block(project, box):
    file = box.write("a.py", OLD)
    box.write("ruff.toml", RUFF["ruff.toml"])
    tests = "if grep -q lost a.py; then echo 'FAILED test_a'; exit 1; fi"
    box.install("lint-gate", "test-gate", options={"test-gate.command": tests})
    box.git_init()
    edit = {"file_path": file, "old_string": "def", "new_string": "print(lost)\ndef"}
    undo = {"file_path": file, "old_string": "print(lost)", "new_string": "# Harmless."}
    turns = [[("Read", {"file_path": file})], [("Edit", edit)], "done", [("Edit", undo)], "fixed"]
    session = box.session(turns)
    assert (session.stdout.strip(), len(session.requests)) == ("fixed", 5)
    blocks = [str(m) for m in session.requests[-1]["messages"] if "a.py:1: F821" in str(m)]
    assert "FAILED test_a" in blocks[0]
    assert not session.model_saw("`gone`")


SETTINGS = '[project]\nversion = "1"\n[tool.ruff.lint]\nselect = ["F821"]\n'


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"F821"', '"F821", "F401"', ["src/a.py:1"]),
        ('"F821"', '"NO-SUCH-RULE"', ["pyproject.toml:1"]),
        ('"F821"', '"F821", "F811"', []),
        ('"1"', '"2"', None),
    ],
)
def test_a_change_to_the_configuration_alone_is_checked(project, old, new, expected):
    project.start({"pyproject.toml": SETTINGS, "src/a.py": "import os\n" + OLD})
    outcome = project.stop_after({"pyproject.toml": SETTINGS.replace(old, new)})
    assert (places(outcome), outcome.message) == (expected or [], "")
    assert ("nothing new" in project.log()) == (expected == [])


def test_a_large_file_with_many_old_findings_passes_through_the_pipes(project):
    text = "".join(f"gone{n}\n" for n in range(12_000))
    project.start({**RUFF, "a.py": text})
    assert places(project.stop_after({"a.py": text + "lost\n"})) == ["a.py:12001"]


def test_a_full_disk_is_reported_with_the_file(project, box):
    project.start({"ruff.toml": ""})
    [folder] = box.home.glob(".local/state/hookpack/sessions/*/_turns")
    (folder / "calls").symlink_to("/dev/full")
    outcome = box.tool("Bash", "PostToolUse", command="touch a.py")
    assert f"{folder}/calls: No space left on device" in outcome.stdout + outcome.stderr
