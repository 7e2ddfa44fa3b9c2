"""Formatters as Windows installs them."""

import runpy
from types import SimpleNamespace

import pytest

from tests.support.environment import ROOT
from tests.support.windows import windows_paths


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("prettier", r"C:\p\node_modules\.bin\prettier.cmd"),
        ("ruff", r"C:\p\.venv\Scripts\ruff.exe"),
    ],
)
def test_the_windows_program_is_chosen(tmp_path, monkeypatch, name, found):
    # npm leaves a shell script beside each `.cmd`, which Windows cannot start.
    for path in (
        "node_modules/.bin/prettier",
        "node_modules/.bin/prettier.cmd",
        ".venv/scripts/ruff.exe",
    ):
        (file := tmp_path / "p" / path).parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o755)
    with monkeypatch.context() as patch:
        patch.setattr("os.name", "nt")
        programs = runpy.run_path(f"{ROOT}/packs/format-on-edit/format_on_edit/programs.py")
    choice = SimpleNamespace(
        formatter=SimpleNamespace(name=name, command=[name]), folders=[], hook=None
    )
    with windows_paths(tmp_path):
        program, _ = programs["find_program"](choice, r"C:\p")
    assert program == found


def test_a_batch_file_gets_no_name_that_cmd_would_run(editor):
    editor.program("fmt.cmd", "exec tr -s ' '")
    editor.options(formatters={"fmt": {"files": [".txt"], "command": ["./fmt.cmd", "{path}"]}})
    assert editor.edit("a.txt", "alpha   beta\n") == "alpha beta\n"
    assert editor.edit("a&calc.txt", "alpha   beta\n") == "alpha   beta\n"
    assert "batch file" in editor.outcome.message
