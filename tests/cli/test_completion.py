import pytest

from tests.install.plugins import install, plugin
from tests.support.terminal import run_in_terminal
from tests.support.tools import need

# What is typed before Tab, and what the line then holds.
LINES = {
    "unins": "uninstall",
    "install protect-f": "install protect-files",
    "install --set test-gate.max": "install --set test-gate.max_blocks=",
    "uninstall te": "uninstall team",
    "config team.li": "config team.limit",
    "run protect-files exp": "run protect-files explain",
    "install a-bun": "install a-bundle.zip",
}


@pytest.fixture
def project(box):
    install(box, plugin())
    box.install("protect-files")
    box.write("a-bundle.zip", "")
    return box


def init_file(box, shell):
    return box.write(box.root / "init", box.hookpack("shell-init", shell).stdout)


@pytest.mark.parametrize("shell", [("bash", "--norc"), ("zsh", "-f")], ids=["bash", "zsh"])
def test_tab_at_a_real_prompt(project, shell):
    box, log = project, project.root / "log"
    # The command of that name only records its words: completion calls hookpack by its full path.
    box.write(box.bin / "hookpack", f'#!/bin/sh\necho "$@" >> "{log}"\n', 0o755)
    typed = [
        f"source {init_file(box, shell[0])}",
        *(f"hookpack {each}\t" for each in LINES),
        "exit",
    ]
    argv = [need(shell[0]), shell[1], "-i"]
    run_in_terminal(argv, ["\n".join(typed)], box.project, box.environment({"TERM": "xterm"}))
    assert log.read_text().splitlines() == list(LINES.values())


def test_fish(project):
    asks = "; ".join(f"complete -C 'hookpack {each}'" for each in LINES)
    done = project.run(need("fish"), "-c", f"source {init_file(project, 'fish')}; {asks}")
    offered = [line.split("\t")[0] for line in done.stdout.splitlines()]
    assert offered == [each.split()[-1] for each in LINES.values()]


def test_another_project_is_read_and_a_broken_one_offers_nothing(project):
    words = ("shell-init", "bash", "--complete", "--", "-C", project.project, "uninstall", "")
    assert project.hookpack(*words, cwd=project.root).stdout == "protect-files\nteam\n"
    project.write(".claude/hookpack/lock.toml", "<<<")
    assert project.hookpack(*words).stdout == ""
