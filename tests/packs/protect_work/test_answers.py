"""What the pack says, its options, what it asks of version control, and the other systems."""

import pytest

from tests.packs.protect_work.agent import call, refusal
from tests.support.fake_p4.workspace import Workspace


def decision(outcome):
    return outcome.replies[0]["hookSpecificOutput"]["permissionDecision"]


def test_a_refusal_lists_the_risk_and_a_repeat_asks(box):
    box.write("app.py", "one\n")
    box.install("protect-work")
    box.git_init()
    assert not box.tool("Bash", command="git reset --hard").replies
    box.write("app.py", "two\n")
    first = box.tool("Bash", command="git reset --hard")
    assert "- app.py (uncommitted edit)" in first.reason and "`git stash -u`" in first.reason
    assert decision(first) == "deny"
    again = box.tool("Bash", command="git reset --hard")
    assert decision(again) == "ask"
    assert again.runs[0].specific["permissionDecisionReason"].endswith("app.py (uncommitted edit)")
    assert "app.py" in box.hookpack("run", "protect-work", "explain", "git reset --hard").stdout
    assert "Allowed" in box.hookpack("run", "protect-work", "explain", "git clean -fd").stdout


def test_a_long_list_is_cut_and_names_stay_text(box):
    box.git_init()
    for number in range(30):
        box.write(f"new/{number}\x1b[2J\n.txt", "x")
    lines = refusal(box.project, "git clean -fd").splitlines()
    assert lines[1] == r"- new/0\x1b[2J\n.txt (never committed)"
    assert lines[11:-1] == ["- and more"]


def test_options_protect_branches_and_change_the_table(judge):
    options = {
        "protected": ["release/*"],
        "destructive": ["acme db scrub|nuke !--plan"],
        "allow": ["docker compose down"],
    }
    for command in ("git push -f origin HEAD:release/1", "acme --region eu db scrub"):
        assert judge("clean", command, options=options) and not judge("clean", command)
    assert not judge("clean", "acme db scrub --plan", options=options)
    assert not judge("clean", "docker compose down -v", options=options)


def test_every_row_of_the_table_stops_its_own_example(judge):
    from protect_work.programs import table

    for row in filter(None, (table.DATABASES + table.INFRASTRUCTURE).splitlines()):
        terms = [term.split("|") for term in row.split() if term[0] != "!" and term != "..."]
        for at in range(max(map(len, terms))):
            command = " ".join(term[at % len(term)].replace("*", "") or "x" for term in terms)
            assert judge("clean", command), command


def test_a_refusal_shows_no_password(judge):
    assert "hunter2" not in judge("clean", "redis-cli -a hunter2 -u redis://:hunter2@db flushall")


@pytest.mark.parametrize(
    "command",
    [
        "Remove-Item -Recurse -Force .\\src",
        "Get-ChildItem src -Recurse -Filter *.py | Remove-Item",
        "cd src; ri app.py",
        "Set-Content src/app.py ''",
        "git reset --hard; npm test",
        "cmd /c rmdir /s /q src",
    ],
)
def test_the_powershell_tool(judge, command):
    assert "src/app.py" in judge("dirty", command, tool="PowerShell")
    assert not judge("clean", command, tool="PowerShell")


def test_version_control_is_asked_only_after_a_risky_verb(box, monkeypatch):
    box.git_init()
    box.write(box.bin / "git", f"#!/bin/sh\ntouch '{box.root}/asked'\nexit 1\n", 0o755)
    monkeypatch.setenv("PATH", box.env["PATH"])
    harmless = "git add -A && git commit -m 'Remove it' && git checkout -b x && git push > new.log"
    assert refusal(box.project, harmless) == ""
    assert not (box.root / "asked").exists()
    assert "cannot read" in call(box.project, "Bash", {"command": "git reset --hard"}).ask


def test_it_asks_when_version_control_is_too_slow(box, monkeypatch):
    box.git_init()
    box.write(box.bin / "git", "#!/bin/sh\nexec sleep 60\n", 0o755)
    monkeypatch.setenv("PATH", box.env["PATH"])
    monkeypatch.setattr("protect_work.judge.TIME_LIMIT_S", 0.2)
    assert "time" in call(box.project, "Bash", {"command": "git reset --hard"}).ask


def test_without_version_control_only_output_may_go(box):
    box.write("notes.txt", "x")
    box.write("dist/app.js", "x")
    assert refusal(box.project, "rm -rf dist") == ""
    assert "notes.txt" in refusal(box.project, "rm -rf dist notes.txt")


def test_links_submodules_and_detached_worktrees(box):
    box.write("lib/a.txt", "a\n")
    box.write(box.home / "papers/thesis.md", "x")
    box.run("sh", "-ec", "git init -q; git add .; git commit -qm x", cwd="lib")
    (box.project / "link").symlink_to(box.home / "papers")
    box.git_init()
    assert refusal(box.project, "rm link") == ""
    assert "thesis.md" in refusal(box.project, "rm link/*")
    box.write("lib/a.txt", "b\n")
    assert refusal(box.project, "git reset --hard") == ""
    assert "lib/a.txt" in refusal(box.project, "git submodule foreach git reset --hard")
    assert "lib" in refusal(box.project, "rm -rf lib")
    box.git("worktree", "add", "--detach", "../side")
    box.git("commit", "--allow-empty", "-m", "Only here", cwd="../side")
    assert "Only here" in refusal(box.project, "git worktree remove ../side")


def test_mercurial_shelves_and_draft_commits(box, monkeypatch):
    box.write("a.txt", "a\n")
    script = "hg init; hg commit -qAm x; echo b > a.txt; hg shelve -q --name idea"
    box.run("sh", "-ec", script, env={"HGUSER": "dev"})
    assert "idea" in refusal(box.project, "hg shelve --delete idea")
    assert "never pushed" in refusal(box.project, "hg strip --no-backup -r .")
    assert refusal(box.project, "hg strip -r .") == ""


SETUPS = {
    "svn": "svnadmin create ../server; svn co -q file://$PWD/../server .; svn add *; svn ci -m x",
    "hg": "hg init; hg commit -qAm x -u dev",
}


@pytest.mark.parametrize(
    ("system", "losing", "saving"),
    [
        (
            "svn",
            [
                "svn st | grep '^?' | awk '{print $2}' | xargs rm -rf",
                "cd src; svn st --no-ignore | grep '^[I?]' | cut -c9- | xargs rm -rf",
                "svn revert $(svn st -q | awk '/^M/{print $2}')",
                "svn diff | patch -R -p0",
                "svn diff --summarize > wip.patch && svn revert -R .",
            ],
            "svn diff > wip.patch && svn revert -R .",
        ),
        (
            "hg",
            ["hg status -un0 | xargs -0 rm", "hg diff | patch -R -p1"],
            "hg diff > wip.patch && hg revert -C --all",
        ),
    ],
    ids=["svn", "hg"],
)
def test_what_other_systems_list_and_print_is_followed(box, system, losing, saving):
    box.write("src/a.txt", "a\n")
    box.run("sh", "-ec", SETUPS[system].replace("$PWD/..", str(box.project.parent)))
    assert refusal(box.project, "; ".join(losing[:-1])) == ""
    box.write("src/a.txt", "the user's\n")
    box.write("src/notes.txt", "the user's\n")
    assert [command for command in losing if "src/" not in refusal(box.project, command)] == []
    assert refusal(box.project, saving) == ""


def test_perforce_is_judged_without_its_server(box, monkeypatch):
    workspace = Workspace(box)
    workspace.submit({"src/a.c": "a\n", "src/b.c": "b\n"})
    monkeypatch.setenv("PATH", box.env["PATH"])
    risky = ["p4 revert //...", "p4 revert src/a.c", "p4 revert //depot/src/...", "rm -rf src"]
    assert [refusal(box.project, command) for command in (*risky, "p4 clean")] == [""] * 5
    workspace.p4("edit", "//mine/src/a.c")
    box.write("src/a.c", "changed\n")
    box.write("new.c", "new\n")
    workspace.take_log()
    assert all("src/a.c" in refusal(box.project, command) for command in risky)
    assert "new.c" in refusal(box.project, "p4 clean")
    for safe in ("p4 revert -a", "p4 revert -k //...", "p4 revert src/b.c", "p4 clean -n"):
        assert refusal(box.project, safe) == ""
    assert refusal(box.project, "p4 shelve -c 7 && p4 revert //...") == ""
    assert workspace.take_log() == []


def test_set_e_has_no_effect_in_the_clients_own_shell(box):
    commands = ["set -e; false; echo went on", "bash -ec 'false; echo went on'"]
    turns = [[("Bash", {"command": command})] for command in commands]
    session = box.session(turns, args=["--allowedTools", "Bash"])
    assert ["went on" in result.text for result in session.tool_results] == [True, False]
