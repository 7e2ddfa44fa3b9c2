"""What only the agent wrote may go, by name, and a copy is kept."""

import json

import pytest

from hookpack.runtime._authorship import note_rewrite
from tests.packs.protect_work.agent import call, refusal


@pytest.fixture
def box(box):
    box.write("app.py", "one\n")
    box.git_init()
    return box


def write(box, name, text):
    call(box.project, "Write", {"file_path": str(box.project / name), "content": text})
    return box.write(name, text)


def edit(box, name, old, new):
    path = box.project / name
    call(box.project, "Edit", {"file_path": str(path), "old_string": old, "new_string": new})
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def run(box, command):
    assert refusal(box.project, command) == ""
    box.run("sh", "-c", command)


@pytest.mark.parametrize(
    "command", ["rm new/draft.py", "rm -r new", "git clean -f new/draft.py", ": > new/draft.py"]
)
def test_a_new_file_may_go_in_this_session_alone(box, command):
    write(box, "new/draft.py", "a\n")
    edit(box, "new/draft.py", "a", "b")
    assert refusal(box.project, command) == ""
    assert "draft.py" in refusal(box.project, command, session_id="another")


@pytest.mark.parametrize("command", ["git checkout -- app.py", "git restore -SW app.py"])
def test_an_edit_of_a_clean_file_may_be_reverted(box, command):
    edit(box, "app.py", "one", "two")
    assert refusal(box.project, command) == ""
    box.git("add", "app.py")
    assert refusal(box.project, command) == ""


@pytest.mark.parametrize(
    "command", ["git reset --hard", "git checkout .", "git clean -fd", "rm -rf *", "find . -delete"]
)
def test_a_whole_tree_is_stopped_whoever_wrote_it(box, command):
    edit(box, "app.py", "one", "two")
    write(box, "draft.py", "a\n")
    assert refusal(box.project, command)


def test_a_file_that_held_the_users_work_is_never_the_agents(box):
    box.write("app.py", "one\nthe user's\n")
    box.write("notes.txt", "the user's\n")
    edit(box, "app.py", "one", "two")
    write(box, "notes.txt", "the user's\nand the agent's\n")
    assert refusal(box.project, "git checkout app.py")
    assert refusal(box.project, "rm notes.txt")


def test_nor_is_one_that_the_user_changed_since(box):
    write(box, "draft.py", "a\n")
    box.write("draft.py", "a\nthe user's\n")
    assert refusal(box.project, "rm draft.py")
    edit(box, "draft.py", "a\n", "b\n")
    assert refusal(box.project, "rm draft.py")


def test_nor_is_one_whose_write_was_refused(box):
    call(box.project, "Write", {"file_path": str(box.project / "draft.py"), "content": "a\n"})
    assert refusal(box.project, "date > made.txt") == ""
    box.write("draft.py", "the user's\n")
    box.write("made.txt", "the user's\n")
    assert refusal(box.project, "rm draft.py")
    assert refusal(box.project, "rm made.txt")


def test_nor_is_the_users_staged_version_under_the_agents(box):
    box.write("app.py", "the user's\n")
    box.git("add", "app.py")
    box.write("app.py", "one\n")
    edit(box, "app.py", "one", "two")
    assert "staged" in refusal(box.project, "git checkout HEAD -- app.py")


def test_nor_is_the_users_file_under_a_new_name(box):
    box.write("notes.txt", "the user's\n")
    run(box, "cp notes.txt copy.txt")
    assert refusal(box.project, "rm copy.txt") == ""
    assert refusal(box.project, "rm copy.txt notes.txt")
    run(box, "mv notes.txt moved.txt")
    assert refusal(box.project, "rm copy.txt")
    assert refusal(box.project, "rm moved.txt")


@pytest.mark.parametrize(
    "saving",
    [
        "git diff > kept && git checkout app.py",
        "cat app.py > kept && echo more >> kept && git checkout app.py",
        "cp -b app.py kept && git checkout app.py",
    ],
)
def test_nor_is_a_file_in_which_the_agent_saved_the_users_work(box, saving):
    box.write("app.py", "the user's\n")
    result = {"message": {"content": [{"tool_use_id": "t"}]}, "timestamp": "2999-01-01T00:00:00Z"}
    transcript = box.write(box.root / "transcript.jsonl", json.dumps(result) + "\n")
    fields = {"tool_use_id": "t", "transcript_path": str(transcript)}
    assert refusal(box.project, f"{saving}; date > made", **fields) == ""
    box.run("sh", "-c", f"{saving}; date > made")
    assert refusal(box.project, "rm made", **fields) == ""
    assert refusal(box.project, "rm kept", **fields)


def test_a_file_from_a_here_document_stays_the_agents_through_a_move(box):
    run(box, "cat > try.py <<'X'\nprint(1)\nX")
    run(box, "mv try.py trial.py")
    assert refusal(box.project, "rm trial.py") == ""


def test_a_formatter_and_windows_line_endings_do_not_change_the_author(box):
    path = write(box, "draft.py", "a\r\nb\r\n")
    call(box.project, "Edit", {"file_path": str(path), "old_string": "a\nb", "new_string": "c\nd"})
    note_rewrite("s", str(path), b"c\r\nd\r\n", b"tidy\n")
    box.write("draft.py", "tidy\n")
    assert refusal(box.project, "rm draft.py") == ""


def test_a_result_that_reaches_the_transcript_late_is_waited_for(box, monkeypatch):
    transcript = box.write(box.root / "transcript.jsonl", "")
    fields = {"tool_use_id": "t", "transcript_path": str(transcript)}
    assert refusal(box.project, "date > made", **fields) == ""
    box.write("made", "today\n")
    result = {"message": {"content": [{"tool_use_id": "t"}]}, "timestamp": "2200-01-01T00:00:00Z"}
    monkeypatch.setattr("time.sleep", lambda _: transcript.write_text(json.dumps(result) + "\n"))
    monkeypatch.setattr("protect_work.runs._FRESH_NS", 1 << 62)
    assert refusal(box.project, "rm made", **fields) == ""


def test_a_new_folder_may_go_in_mercurial_too(box):
    box.project = box.root / "clone"
    box.write("x.egg-info/PKG-INFO", "Name: x\n")
    box.write("uv.lock", "version = 1\n")
    box.write("other.txt", "kept\n")
    box.run("hg", "init")
    write(box, "new/draft.py", "a\n")
    assert refusal(box.project, "rm -r new x.egg-info uv.lock") == ""
    box.write("new/mine.txt", "the user's\n")
    assert "mine.txt" in refusal(box.project, "hg purge -I '**.txt'")


def test_both_guards_judge_a_clean_by_one_call_of_git(box):
    box.install("protect-files", "protect-work")
    box.git("add", "--all")
    box.write("mine.txt", "the user's\n")
    trace = box.root / "trace"
    outcome = box.tool("Bash", env={"GIT_TRACE": trace}, command="git clean -fd")
    assert "mine.txt" in outcome.reason
    assert trace.read_text().count("built-in: git") == 1


def test_the_oldest_copies_make_room(box, monkeypatch):
    from protect_work import copies

    monkeypatch.setattr(copies, "MAX_BYTES", 25)
    for name in "abc":
        write(box, name, "0123456789")
        run(box, f"rm {name}")
    assert [call[0].path[-1] for call in copies.kept(str(box.project))] == ["c", "b"]
    write(box, "large", "x" * 26)
    assert "too large" in call(box.project, "Bash", {"command": "rm large"}).ask


def test_the_real_client_deletes_its_own_files_and_the_user_restores_one(box):
    box.install("protect-work")
    box.write("mine.txt", "the user's\n")
    calls = [
        ("Write", {"file_path": str(box.project / "draft é.py"), "content": "draft\n"}),
        ("Bash", {"command": "ls > out.txt; sed -i s/one/two/ app.py"}),
        ("Bash", {"command": "rm 'draft é.py' out.txt && git checkout app.py"}),
        ("Bash", {"command": "rm mine.txt"}),
    ]
    session = box.session([[each] for each in calls], args=["--allowedTools", "Bash,Write"])
    assert [result.is_error for result in session.tool_results] == [False] * 3 + [True]
    assert "mine.txt (never committed)" in session.tool_results[3].text
    assert "out.txt" in box.hookpack("run", "protect-work", "restore").stdout
    done = box.hookpack("run", "protect-work", "restore", "draft é.py", "app.py")
    assert (box.project / "draft é.py").read_text() == "draft\n"
    assert (box.project / "app.py").read_text() == "two\n"
    box.hookpack("run", "protect-work", "restore", done.stdout.split()[-1].rstrip("."))
    assert (box.project / "app.py").read_text() == "one\n"
    missing = box.hookpack("run", "protect-work", "restore", "mine.txt", check=False)
    assert missing.returncode == 1 and "no copy of mine.txt" in missing.stderr


@pytest.mark.parametrize("name", ["app.py", "new/deep/[a].txt", "data/deep/only.db"])
@pytest.mark.parametrize("then", ["", "; rm -rf lib", "; git add -A; git commit -m x"])
def test_git_is_asked_about_a_named_file_alone(box, monkeypatch, name, then):
    box.write(".git/info/exclude", "data/\n")
    box.write(name, "the user's\n")
    monkeypatch.setenv("GIT_TRACE", str(trace := box.root / "trace"))
    assert name in refusal(box.project, f"rm -f '{name}' missing{then}")
    assert ("--untracked-files=normal" in trace.read_text()) == bool(then)
