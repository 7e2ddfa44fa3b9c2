"""What an edit replaces, or a command of the agent's made, can be brought back."""

import json
import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from protect_work.signs import may_format

from tests.packs.protect_work.agent import call, copies, refusal


@pytest.fixture
def box(box, monkeypatch):
    monkeypatch.setattr("protect_work.runs._FRESH_NS", 0)
    box.write("app.py", "one\n")
    box.write("lib/a.txt", "a\n")
    box.git_init()
    return box


def newest(box):
    return {
        copy.path.rpartition("/")[2]: copy.content() for copy in copies.kept(str(box.project))[0]
    }


def ran(box, command, judged=False, **more):
    """Run a command, and add it to the transcript. Returns the event's fields."""
    rows, identifier = [], f"toolu_{time.time_ns()}"

    def add(block):
        time.sleep(0.02)  # The disk's clock is coarser than this one.
        rows.append({"timestamp": datetime.now(UTC).isoformat(), "message": {"content": [block]}})
        time.sleep(0.02)

    add({"id": identifier, "name": "Bash", "input": {"command": command, **more}})
    if judged:
        assert refusal(box.project, command, tool_use_id=identifier) == ""
    box.run("sh", "-ec", command)
    add({"tool_use_id": identifier})
    with open(transcript := box.root / "transcript.jsonl", "a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return {"transcript_path": str(transcript)}


def test_a_write_keeps_a_private_copy_of_what_it_replaces(box):
    path = box.write("notes.txt", "the user's\n")
    assert call(box.project, "Write", {"file_path": str(path), "content": "new\n"}) is None
    assert newest(box) == {"notes.txt": b"the user's\n"}
    store = box.home / ".local/state/hookpack/protect-work"
    modes = {each.stat().st_mode & 0o777 for each in [store, *store.rglob("*")]}
    assert modes == {0o700, 0o600}


def test_the_user_is_told_of_an_edit_that_has_no_copy(box, monkeypatch):
    monkeypatch.setattr(copies, "MAX_BYTES", 2)
    reply = call(box.project, "Write", {"file_path": str(box.project / "app.py"), "content": ""})
    assert "cannot be undone" in reply.message and not (reply.block or reply.ask)


@pytest.mark.parametrize(
    "command",
    [
        "sed -i '2,$d' app.py",
        "sed --in-place s/o/x/ app.py",
        "perl -pi -e 's/.*//' app.py",
        "ruby -pi -e 'next' app.py",
        "awk -i inplace 'NR>5' app.py",
        "yq -i .a app.py",
        "unknown-lister | xargs sed -i s/a/b/",
        "sort -o app.py app.py; rm -f x",
        "head -1 app.py > t && mv t app.py",
        "grep -rl user . | xargs sed -i s/a/b/",
        "find . -name '*.py' -exec sed -i s/a/b/ {} +",
        "python3 -c \"t = open('app.py').read(); open('app.py', 'w').write(t[:1])\"",
    ],
)
def test_an_edit_in_place_passes_with_a_copy(box, command):
    box.write("app.py", "the user's\n")
    assert refusal(box.project, command) == ""
    assert newest(box) == {"app.py": b"the user's\n"}


def test_of_many_files_only_those_with_work_are_copied(box):
    for number in range(30):
        box.write(f"many/{number}.txt", "x\n")
    box.git("add", "many")
    box.git("commit", "-m", "Many")
    box.write("many/7.txt", "the user's\n")
    assert refusal(box.project, "sed -i s/x/y/ many/*.txt") == ""
    assert list(newest(box)) == ["7.txt"]


def test_a_folder_that_the_agent_filled_may_go_by_name(box):
    fields = ran(box, "mkdir sdk; git archive HEAD | tar x -C sdk; git init -q sdk/clone")
    assert refusal(box.project, "rm -rf sdk", **fields) == ""
    assert newest(box) == {"app.py": b"one\n", "a.txt": b"a\n"}
    assert refusal(box.project, "rm -rf sdk")
    assert refusal(box.project, "git clean -fd", **fields)
    box.git("commit", "--allow-empty", "-m", "The user's", cwd="sdk/clone")
    box.write("sdk/app.py", "the user's\n")
    box.write("sdk/mine.txt", "the user's\n")
    ran(box, "chmod 600 sdk/mine.txt")
    lost = refusal(box.project, "rm -rf sdk", **fields)
    assert "app.py" in lost and "mine.txt" in lost and "clone/.git" in lost and "a.txt" not in lost


def test_the_agents_build_folder_may_go_in_a_sweep_too(box):
    fields = ran(box, "mkdir build; date > build/rules.ninja")
    assert refusal(box.project, "git clean -fd", **fields) == ""


def test_a_single_file_must_be_named_by_the_command_that_made_it(box):
    fields = ran(box, "date > named.txt; date > lib/$(echo other).txt")
    assert refusal(box.project, "rm named.txt", **fields) == ""
    assert refusal(box.project, "rm lib/other.txt", **fields)


def test_a_generated_file_stays_the_agents_through_an_edit(box):
    fields = ran(box, "mkdir made; echo one > made/a.txt")
    edit = {"file_path": str(box.project / "made/a.txt"), "old_string": "one", "new_string": "two"}
    call(box.project, "Edit", edit)
    box.write("made/a.txt", "two\n")
    assert refusal(box.project, "rm -r made", **fields) == ""


@pytest.mark.parametrize(
    "command",
    [
        "git stash -qu; git stash pop -q",
        "cp -r notes ../n; rm -r notes; cp -r ../n notes",
        "tar cf ../n notes; rm -r notes; tar xf ../n",
        "sed -i s/x/y/ notes/*",
    ],
)
def test_the_users_work_is_not_the_agents_for_being_made_anew(box, command):
    box.write("notes/plan.md", "the user's\n")
    assert "plan.md" in refusal(box.project, "rm -r notes", **ran(box, command))


def test_the_real_client_deletes_a_folder_that_it_unpacked_and_the_user_restores_it(box):
    box.install("protect-work")
    box.git("archive", "--prefix=sdk/", "-o", box.root / "sdk.tar", "HEAD")
    commands = [f"tar xf {box.root}/sdk.tar", "rm -rf sdk"]
    turns = [[("Bash", {"command": command})] for command in commands]
    box.session(turns, args=["--allowedTools", "Bash"])
    assert not (box.project / "sdk").exists()
    box.hookpack("run", "protect-work", "restore", "sdk")
    assert (box.project / "sdk/lib/a.txt").read_text() == "a\n"


def test_compiled_files_and_a_configured_build_folder_may_go_in_any_session(box):
    (box.project / "program").write_bytes(b"\x7fELF\2\1")
    assert "program" in refusal(box.project, "rm program")  # As an upload or a core dump is.
    (box.project / "program").chmod(0o755)
    box.write("asan/CMakeCache.txt", "x\n")
    box.write("asan/sub/Makefile", "x\n")
    assert refusal(box.project, "rm -rf program asan/*; git clean -fd") == ""
    assert set(newest(box)) == {"program", "CMakeCache.txt", "Makefile"}
    box.write("asan/CMakeLists.txt", "the user's\n")
    assert "Makefile" in refusal(box.project, "rm -rf asan")


def test_restore_passes_over_a_copy_of_what_is_there_already(box):
    box.install("protect-work")
    for text in ("draft\n", "present\n"):
        copies.keep([str(box.write("d.txt", text))], str(box.project), copies.REPLACED)
    box.hookpack("run", "protect-work", "restore", "d.txt")
    assert (box.project / "d.txt").read_text() == "draft\n"


def test_the_log_of_a_command_in_the_background_stays_the_agents(box):
    fields = ran(box, "true", run_in_background=True)
    first_row = json.loads((box.root / "transcript.jsonl").read_text().splitlines()[0])
    identifier = first_row["message"]["content"][0]["id"]
    assert refusal(box.project, "serve > server.out", tool_use_id=identifier) == ""
    box.write("server.out", "listening\n")
    assert refusal(box.project, "rm server.out", **fields) == ""


def test_the_agent_may_undo_its_formatter_on_a_file_that_was_clean(box):
    box.write("tool", "echo >> app.py; echo >> lib/a.txt\n")
    box.write("lib/a.txt", "the user's\n")
    ran(box, "sh tool fmt", judged=True)
    fields = ran(box, "sh tool fmt", judged=True)
    assert refusal(box.project, "git checkout app.py", **fields) == ""
    assert newest(box) == {"app.py": b"one\n\n\n"}
    assert refusal(box.project, "git checkout lib/a.txt", **fields)
    assert "if you name it" in refusal(box.project, "git checkout .", **fields)
    box.write("app.py", "the user's\n")
    assert refusal(box.project, "git checkout app.py", **fields)


def test_a_formatter_that_is_given_files_accounts_for_those_alone(box):
    box.write("tool", "echo >> app.py\n")
    box.write("lib/a.txt", "the user's\n")
    fields = ran(box, "sh tool fmt -q app.py 2>&1 | cat", judged=True)
    assert refusal(box.project, "git checkout app.py", **fields) == ""
    assert refusal(box.project, "git checkout HEAD -- lib/a.txt", **fields)


def test_the_backup_of_an_edit_in_place_is_the_agents(box):
    fields = ran(box, "sed -i.bak s/one/two/ app.py", judged=True)
    assert refusal(box.project, "rm app.py.bak", **fields) == ""


def test_what_mercurial_sets_aside_is_whose_the_edit_was(box):
    box.project = box.root / "clone"
    for name in "abc":
        box.write(name, "one\n")
    ran(box, "hg init; hg commit -qAm one -u a")
    box.write("b", "the user's\n")
    ran(box, "sed -i s/one/two/ a", judged=True)
    fields = ran(box, "hg revert a b")
    assert refusal(box.project, "rm a.orig", **fields) == ""
    assert refusal(box.project, "rm b.orig", **fields)
    ran(box, "echo 2 > c; hg commit -m 2 -u a; hg up -q 0; echo 3 > c; hg commit -qm 3 -u a")
    ran(box, "hg merge --tool :merge || true")
    assert (box.project / "c.orig").exists()
    assert refusal(box.project, "rm c.orig", **fields) == ""


def test_a_folder_with_only_an_ignored_file_of_the_agents_may_go(box):
    box.write(".git/info/exclude", "*.tfvars\n")
    call(box.project, "Write", {"file_path": str(box.project / "new/a.tfvars"), "content": "a\n"})
    box.write("new/a.tfvars", "a\n")
    assert refusal(box.project, "rm -r new") == ""
    box.write("new/b.tfvars", "the user's\n")
    box.write("new/c.tf", "the user's\n")
    assert refusal(box.project, "rm -r new").count("To be safe") == 1


@pytest.mark.parametrize("word", ["d", "1"])
@pytest.mark.parametrize("damage", ["echo bad | tee d/*", "truncate -s0 d/*", "rm d/*"])
def test_a_second_restore_finishes_an_interrupted_one(box, monkeypatch, word, damage):
    for text in ("older\n", "good\n"):
        files = [box.write(f"d/{name}", text) for name in "abc"]
        copies.keep([*map(str, files)], str(box.project), copies.REPLACED)
    box.run("sh", "-c", damage)
    box.install("protect-work")
    from protect_work import commands

    def write_one(path, *more, **options):
        if path.endswith("/b"):
            raise KeyboardInterrupt
        box.write(path, "good\n")

    monkeypatch.setattr(commands, "write_atomically", write_one)
    with pytest.raises(KeyboardInterrupt):
        commands.restore(SimpleNamespace(project=str(box.project), cwd=str(box.project)), [word])
    for _ in range(2):
        box.hookpack("run", "protect-work", "restore", word)
        assert [file.read_text() for file in files] == ["good\n"] * 3


def test_a_folder_gets_each_files_newest_copy(box):
    box.install("protect-work")
    for name, text in (("a", "older"), ("a", "A"), ("b", "B"), ("c", "C")):
        copies.keep([str(box.write(f"d/{name}", text))], str(box.project), copies.REPLACED)
        box.write(f"d/{name}", "the agent's")
    done = box.hookpack("run", "protect-work", "restore", "d")
    assert done.stdout == "Restored d/a, d/b, d/c. What was there is now copy number 5.\n"
    assert box.run("cat", "d/a", "d/b", "d/c").stdout == "ABC"


def test_the_agents_new_folder_may_go_once_it_holds_ignored_output(box):
    box.write(".git/info/exclude", "target\n")
    fields = ran(box, "mkdir -p s/src s/target; date | tee s/a.toml s/src/a.rs s/target/a")
    assert refusal(box.project, "rm -rf s", **fields) == ""
    box.write("s/src/mine.rs", "the user's\n")
    assert "mine.rs" in refusal(box.project, "rm -rf s", **fields)


def test_a_package_is_the_agents_though_the_packer_named_it(box):
    box.write("tool", 'date > "$2-1.0.tgz"; date > "$2.txt"\n')
    ran(box, "sh tool fetch other")
    fields = ran(box, "sh tool package chart")
    assert refusal(box.project, "rm chart-*.tgz", **fields) == ""
    assert list(newest(box)) == ["chart-1.0.tgz"]
    assert refusal(box.project, "rm chart.txt", **fields)
    assert refusal(box.project, "rm other-1.0.tgz", **fields)


def test_what_gcov_writes_may_go(box):
    box.write("a.gcno", "oncg*22B")
    box.write("a.gcda", "adcg*22B")
    box.write("a.c.gcov", "        -:    0:Source:a.c\n")
    assert refusal(box.project, "rm *.gcda *.gcno *.gcov") == ""
    box.write("notes.gcov", "the user's\n")
    assert "notes.gcov" in refusal(box.project, "rm *.gcov")


def test_only_checking_the_format_is_no_formatting():
    assert not may_format("cargo fmt --check && mix format --check-formatted")
    assert may_format("cargo fmt --check || cargo fmt")


@pytest.mark.parametrize(
    "command",
    [
        "grep -rl one app.py lib | xargs sed -i s/one/two/",
        "git grep -l one | xargs perl -pi -e s/one/two/",
        "find . -name '*.py' -exec sed -i s/one/two/ {} +",
    ],
)
def test_the_agent_may_undo_its_bulk_edit_of_a_file_that_was_clean(box, command):
    box.write("lib/a.txt", "the user's one\n")
    fields = ran(box, command, judged=True)
    assert refusal(box.project, "git checkout -- app.py", **fields) == ""
    assert newest(box) == {"app.py": b"two\n"}
    assert refusal(box.project, "git checkout -- lib/a.txt", **fields)
    box.write("app.py", "the user's\n")
    assert refusal(box.project, "git checkout -- app.py", **fields)


def test_a_bulk_edit_does_not_make_the_users_text_the_agents(box):
    box.write("mine.txt", "the user's\n")
    command = "cat mine.txt > app.py; rm mine.txt; git ls-files | xargs sed -i s/one/two/"
    assert refusal(box.project, "git checkout app.py", **ran(box, command, judged=True))


@pytest.mark.parametrize("folder", [".tap", ".nyc_output"])
def test_a_test_runners_cache_may_go_if_it_is_ignored(box, folder):
    box.write(f"{folder}/processinfo/1.json", "{}")
    assert refusal(box.project, f"rm -rf {folder}")
    box.write(".git/info/exclude", folder)
    assert refusal(box.project, f"rm -rf {folder}") == ""


def test_a_restore_that_changes_nothing_says_so_and_names_the_other_versions(box):
    box.install("protect-work")
    for text in ("first", "second"):
        copies.keep([str(box.write("app.py", text))], str(box.project), copies.REPLACED)
    path = box.write("app.py", "third")
    box.hookpack("run", "protect-work", "restore", "app.py")
    assert box.hookpack("run", "protect-work", "restore", "app.py").stdout == (
        "Nothing changed: the copy of app.py is already in place.\n"
        "For another version, restore one of these numbers: 2, 3.\n"
    )
    assert path.read_text() == "second"
    box.hookpack("run", "protect-work", "restore", "2")
    assert path.read_text() == "first"
