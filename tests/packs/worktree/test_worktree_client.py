"""The pack under the real client."""

import pytest

from tests.support.worktrees import command, vanishes, working_copy

LEAVE = [("ExitWorktree", {"action": "remove", "discard_changes": True})]
# The client asks before it removes a tree that a hook made.
APPROVED = ["--allowedTools", "ExitWorktree"]


@pytest.mark.parametrize("system", ["git", "hg"])
@pytest.mark.parametrize("scope", ["project", "local"])
def test_edits_land_in_a_guarded_tree_and_survive_its_removal(box, system, scope):
    working_copy(box, system, "protect-files", scope=scope)
    tree = box.root / "project.worktrees/one"
    writes = [
        [("Write", {"file_path": str(tree / name), "content": "x"})] for name in ("new", ".env")
    ]
    session = box.session([*writes, LEAVE, "done"], args=["--worktree", "one", *APPROVED])
    assert [result.is_error for result in session.tool_results] == [False, True, False], session
    assert "protect-files" in session.tool_results[1].text
    assert not tree.exists()
    assert not (box.project / "new").exists()
    assert box.session(["hello"]).model_saw("hookpack run worktree restore one")
    command(box, "restore", "one")
    assert (tree / "new").read_text() == "x"


@pytest.mark.parametrize("system", ["git", "hg"])
def test_a_clean_tree_is_deleted(box, system):
    working_copy(box, system)
    session = box.session([[("EnterWorktree", {"name": "one"})], LEAVE, "done"], args=APPROVED)
    assert [result.is_error for result in session.tool_results] == [False, False], session
    assert not (box.root / "project.worktrees").exists()


def test_a_project_in_a_subfolder_is_guarded_and_its_leftover_pruned(box):
    working_copy(box, "hg")
    box.hookpack("uninstall", "--all")
    box.project /= "src"
    box.install("worktree", "protect-files")
    tree = box.root / "project.worktrees/one"
    write = [("Write", {"file_path": str(tree / "src/.env"), "content": "x"})]
    session = box.session([write, "done"], args=["--worktree", "one"])
    assert "protect-files" in session.tool_results[0].text
    assert "one  removed" in command(box, "prune").stdout


def test_a_subagents_clean_tree_is_cleared_at_a_later_start(box):
    working_copy(box, "hg")
    task = {"description": "Look", "prompt": "Look", "isolation": "worktree"}
    box.session([[("Agent", task)], "done", "done"])
    (tree,) = (box.root / "project.worktrees").iterdir()
    assert tree.name.startswith("agent-")
    box.session(["hello"])
    assert vanishes(tree)
