import json

import pytest

VALUE = "hunter2-value"


@pytest.fixture
def box(box):
    box.write(".env", f"KEY={VALUE}\n")
    box.write("my dir/.env", f"KEY={VALUE}\n")
    box.write("notes.txt", "ordinary-text\n")
    return box


def leaked(session):
    return VALUE in json.dumps(session.requests)


def test_tools_are_refused_in_a_moved_project_with_an_awkward_path_after_a_cd(box):
    box.install("protect-files")
    box.project = box.project.rename(box.root / 'it\'s "my" $HOME `x` проект')
    calls = [
        ("Bash", {"command": "cd 'my dir'"}),
        ("Read", {"file_path": str(box.project / ".env")}),
        ("Grep", {"pattern": "KEY", "output_mode": "content"}),
        ("Write", {"file_path": str(box.project / "uv.lock"), "content": "x"}),
        ("Read", {"file_path": str(box.project / "notes.txt")}),
    ]
    session = box.session([[call] for call in calls], args=["--allowedTools", "Bash,Grep"])
    assert [result.is_error for result in session.tool_results] == [False, True, True, True, False]
    assert "rule: .env" in session.tool_results[1].text
    assert not leaked(session)


@pytest.mark.parametrize(
    "prompt",
    [
        "see @.env",
        '@"my dir/.env"',
        "@.env#L1-2",
        "is @.env?",
        "看。@.env。",
        "/fixed",
        "/show .env",
    ],
)
def test_a_mention_that_would_leak_is_stopped(box, prompt):
    box.write(".claude/commands/fixed.md", "Check @.env for typos")
    box.write(".claude/skills/show/SKILL.md", "---\ndescription: x\n---\nLook at @$ARGUMENTS")
    assert leaked(box.session(["ok"], prompt))
    box.install("protect-files")
    session = box.session(["ok"], prompt)
    assert not leaked(session)
    assert "is secret" in session.stdout + session.stderr


def test_a_skill_that_the_model_calls_is_checked_too(box):
    box.write(".claude/skills/check/SKILL.md", "---\ndescription: x\n---\nLook at @.env")
    turns, args = [[("Skill", {"skill": "check"})]], ["--allowedTools", "Skill"]
    assert leaked(box.session(turns, args=args))
    box.install("protect-files")
    assert not leaked(box.session(turns, args=args))


def test_a_prompt_that_only_names_a_secret_goes_through(box):
    box.install("protect-files")
    session = box.session(["ok"], "mail me@.env about .env and `@.env`, see @notes.txt")
    assert "ordinary-text" in json.dumps(session.requests)
    assert not leaked(session)
