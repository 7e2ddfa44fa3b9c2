"""Working copies of git and Mercurial, and the worktree pack's events."""

import time
from pathlib import Path

from tests.support.tools import need


def commit(box, system, cwd=None):
    if system == "git":
        box.git("add", "--all", cwd=cwd)
        box.git("commit", "-qm", "Work", cwd=cwd)
    else:
        box.run("hg", "commit", "-Aqm", "Work", "-u", "test", cwd=cwd)


def working_copy(box, system, *packs, **how):
    """Committed sources, and an install that is not committed."""
    need(system)
    box.write("a.txt", "one\n")
    box.write("src/b.txt", "two\n")
    box.write("bin/tool", "three\n")
    rules = ".env\nbuild\n*.o\n*.private\n"
    box.write(f".{system}ignore", rules if system == "git" else f"syntax: glob\n{rules}")
    box.run(system, "init")
    commit(box, system)
    box.install("worktree", *packs, **how)


def create(box, name="one", **how):
    outcome = box.fire("WorktreeCreate", name=name, **how)
    assert outcome.returncode == 0, outcome.stderr
    assert outcome.stdout.count("\n") == 1
    return Path(outcome.stdout[:-1])


def remove(box, tree):
    """As the client does it: from the tree's own copy of the pack."""
    env = {"CLAUDE_PROJECT_DIR": tree}
    outcome = box.fire("WorktreeRemove", cwd=tree, env=env, worktree_path=tree)
    assert outcome.runs
    return outcome


def notice(box):
    return box.fire("SessionStart", source="startup").message


def command(box, *words, **how):
    return box.hookpack("run", "worktree", *words, **how)


def vanishes(tree):
    """Wait for the clearing that runs in the background."""
    deadline = time.monotonic() + 20
    while tree.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return not tree.exists()
