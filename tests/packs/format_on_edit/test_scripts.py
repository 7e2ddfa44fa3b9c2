"""Scripts with no extension, and what the user hears of files that are left alone."""

import pytest

from tests.support.tools import need

PYTHON = "#!/usr/bin/env python3\nx = 1\n"
SHELL = "#!/bin/bash\necho a\n"
NODE = "#!/usr/bin/env node\nf(1);\n"


@pytest.mark.parametrize(
    ("tool", "config", "was", "untidy", "tidy"),
    [
        ("ruff", {"ruff.toml": "[format]"}, PYTHON, "y=2\n", "y = 2\n"),
        ("shfmt", {"Makefile": "fmt:\n\tshfmt -w .\n"}, SHELL, "echo   b\n", "echo b\n"),
        ("prettier", {".prettierrc": "{}"}, NODE, "g( 2 )\n", "g(2);\n"),
    ],
)
def test_a_script_is_formatted_by_its_first_line(editor, tool, config, was, untidy, tidy):
    need(tool)
    editor.given(config)
    assert editor.edit("bin/run", was + untidy, was) == was + tidy
    assert editor.edit("bin/old", was + untidy * 2, was + untidy) == was + untidy * 2
    assert editor.edit("NOTES", untidy, "") == untidy


@pytest.mark.parametrize(("call", "added"), [("bin/run", "y = 2\n"), (".", "y=2\n")])
def test_a_new_script_is_formatted_if_the_projects_call_would_find_it(editor, call, added):
    editor.given({"Makefile": f"fmt:\n\truff format {call}\n"})
    assert editor.edit("bin/run", PYTHON + "y=2\n") == PYTHON + added


def test_a_file_that_one_command_writes_and_stages_is_new(editor, box):
    editor.given({"ruff.toml": "[format]"})
    box.git_init()
    assert editor.shell("echo x=1 >a.py && git add a.py", "a.py") == "x = 1\n"


def test_each_reason_to_stand_aside_is_told_once(editor, box):
    editor.given({"ruff.toml": "[format]", ".gitignore": "out/"})
    for told in (True, False):
        editor.edit("out/a.py", "x=1\n")
        assert ("ruff ignores it" in editor.outcome.message) == told
        editor.edit("big.py", "x=1\n" * 600_000)
        assert ("larger than 2 MB" in editor.outcome.message) == told
        editor.shell("; ".join(f"echo x=1 >a{n}.py" for n in range(12)), "a0.py")
        assert editor.outcome.message.count("only 10 files") == told
