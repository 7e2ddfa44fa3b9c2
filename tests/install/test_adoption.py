import json

import pytest

GUARD = '"$CLAUDE_PROJECT_DIR"/guard.sh'
SECRETS = "case $(jq .tool_input.file_path) in *.env*) exit 2;; esac\n"


def with_hooks(box, script):
    box.write("guard.sh", script)
    handlers = [{"type": "command", "command": each} for each in (GUARD, "./count-calls")]
    document = {"hooks": {"PreToolUse": [{"matcher": "Edit", "hooks": handlers}]}}
    return box.write(".claude/settings.json", json.dumps(document, indent=2))


def words(done):
    return " ".join(done.stdout.split())


def test_yes_tells_of_a_double_and_never_removes_it(box):
    settings = with_hooks(box, SECRETS)
    assert "same job as protect-files" in words(box.install("protect-files"))
    assert "guard.sh" in settings.read_text()


@pytest.mark.parametrize("answer", ["y", "n"])
def test_the_users_answer_decides_and_other_hooks_stay(box, answer):
    settings = with_hooks(box, SECRETS)
    done = box.hookpack_tty("install", "protect-files", answers=["y", answer], check=True)
    assert SECRETS.strip() in done.stdout
    assert ("guard.sh" in settings.read_text()) == (answer == "n")
    assert "count-calls" in settings.read_text() and (box.project / "guard.sh").exists()
    copies = list(box.home.glob(".local/state/hookpack/replaced/*"))
    assert ["guard.sh" in copy.read_text() for copy in copies] == ([True] if answer == "y" else [])
    box.hookpack("verify")


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ("grep -q 'reset --hard' && exit 2", "the job of protect-work"),
        ('[ "$(git branch --show-current)" = main ] && exit 2', "which git branch is checked out"),
        ("npx eslint --fix .", "a linter's own fixes"),
        (r"grep -E 'git\s+commit' && exit 2", "commits"),
        ("grep npm && echo 'Use pnpm' && exit 2", "package managers"),
        ("./scripts/check-owners", "`check-owners`"),
        ('if [ -n "$CI" ]; then docker compose restart; fi', "`docker`"),
        ("python3 tools/licence.py", "`$PWD/tools/licence.py`"),
    ],
)
def test_a_hook_with_another_job_is_not_offered(box, more, named):
    settings = with_hooks(box, SECRETS + more)
    done = box.hookpack_tty("install", "protect-files", answers=["y"], check=True)
    assert f"also deals with {named}." in words(done) and "guard.sh" in settings.read_text()


def test_a_pack_that_has_nothing_to_do_here_replaces_nothing(box):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "eslint ."}]}]}
    box.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    assert "same job" not in words(box.install("lint-gate"))


@pytest.mark.parametrize(
    ("command", "is_double"),
    [
        ("jq -r .tool_input.file_path | xargs npx prettier --write", True),
        ('f=$(jq -r .tool_input.file_path); node_modules/.bin/prettier -w "$f" || true', True),
        ("npx prettier --write . && make docs", False),
    ],
)
def test_a_formatting_hook_is_a_double_only_if_it_runs_nothing_else(box, command, is_double):
    box.write(".prettierrc", "{}")
    box.write("a.ts", "")
    hooks = {"PostToolUse": [{"hooks": [{"type": "command", "command": command}]}]}
    box.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    said = words(box.install("format-on-edit"))
    assert ("same job" in said, "also deals with `make`" in said) == (is_double, not is_double)
