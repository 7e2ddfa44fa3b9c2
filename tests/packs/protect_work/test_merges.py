"""Conflicts, and worktrees inside the project."""

import pytest

from tests.packs.protect_work.agent import call, refusal

TAKING_A_SIDE = ["git checkout --theirs a.txt", "git restore --ours .", "git checkout -m a.txt"]


@pytest.fixture
def box(box):
    for name in ("a.txt", "b.txt", "other.txt"):
        box.write(name, "start\n")
    box.git_init()
    script = """git checkout -qb side; echo side | tee a.txt b.txt; git commit -qam Side
        git checkout -q -; echo ours > a.txt; git commit -qam Ours"""
    box.run("sh", "-ec", script)
    return box


@pytest.mark.parametrize("verb", ["merge", "rebase", "cherry-pick"])
def test_only_a_resolution_by_hand_is_work(box, verb):
    assert refusal(box.project, f"git {verb} side || git {verb} --abort") == ""
    box.git(verb, "side", check=False)
    commands = [*TAKING_A_SIDE, f"git {verb} --abort", "git reset --hard", "git reset --merge"]
    assert [command for command in commands if refusal(box.project, command)] == []
    box.git("checkout", "--theirs", "a.txt")
    assert refusal(box.project, f"git {verb} --abort") == ""
    box.write("a.txt", "the user's\n")
    assert [command for command in commands if "a.txt" not in refusal(box.project, command)] == []
    box.git("add", "a.txt")
    assert "a.txt" in refusal(box.project, f"git {verb} --abort")


@pytest.mark.parametrize("verb", ["merge", "rebase"])
def test_only_a_rebase_takes_an_unrelated_edit_with_it(box, verb):
    box.git(verb, "side", check=False)
    box.write("other.txt", "the user's\n")
    assert bool(refusal(box.project, f"git {verb} --abort")) == (verb == "rebase")


def test_the_agent_may_give_up_its_own_resolution(box):
    box.git("merge", "side", check=False)
    call(box.project, "Write", {"file_path": str(box.project / "a.txt"), "content": "both\n"})
    box.write("a.txt", "both\n")
    assert refusal(box.project, "git checkout --ours a.txt") == ""
    box.git("add", "a.txt")
    assert refusal(box.project, "git merge --abort") == ""


def test_a_git_that_records_no_merged_tree_is_judged_by_time(box):
    box.git("merge", "side", check=False)
    (box.project / ".git/AUTO_MERGE").unlink()
    assert refusal(box.project, TAKING_A_SIDE[0]) == ""
    box.run("touch", "-d", "tomorrow", "a.txt")
    assert refusal(box.project, TAKING_A_SIDE[0])


@pytest.mark.parametrize("ignored", ["", ".worktrees/"])
@pytest.mark.parametrize("before", ["", "rm other.txt; ", "git -C .worktrees/w checkout b.txt; "])
def test_a_worktree_inside_the_project_is_judged_by_its_own_status(box, ignored, before):
    box.write(".git/info/exclude", ignored)
    box.git("worktree", "add", ".worktrees/w")
    commands = ["git worktree remove --force .worktrees/w", "rm -rf .worktrees/w; rm b.txt"]
    assert [refusal(box.project, before + command) for command in commands] == ["", ""]
    box.write(".worktrees/w/a.txt", "the user's\n")
    for command in commands:
        lost = refusal(box.project, before + command)
        assert "w/a.txt" in lost and "other.txt" not in lost


def test_a_squash_merged_branch_may_go_until_it_gains_a_commit(box):
    script = """git checkout -qb feat; echo 1 > b.txt; git commit -qam 1; echo 2 > other.txt
        git commit -qam 2; git checkout -q -; echo later > a.txt; git commit -qam Later"""
    box.run("sh", "-ec", script)
    assert refusal(box.project, "git branch -D feat")
    box.run("sh", "-ec", "git merge --squash feat; git commit -m S; date > b.txt; git commit -am T")
    assert refusal(box.project, "git branch -D feat") == ""
    assert refusal(box.project, "git branch -D side")
    box.run("sh", "-ec", "git checkout feat; date > a.txt; git commit -am More; git checkout -")
    assert "More" in refusal(box.project, "git branch -D feat")


def test_a_reworded_commit_is_not_merged_for_having_a_twin_on_the_remote(box):
    box.git("update-ref", "refs/remotes/origin/side", "side")
    box.run("sh", "-ec", "git checkout side; git commit --amend -m Reworded; git checkout -")
    assert "Reworded" in refusal(box.project, "git branch -D side")
