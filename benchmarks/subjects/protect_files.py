"""The guard lets an Edit of an ordinary file through."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.cases import Case, NewBox, bare_interpreter, find, installed_hook, shell_hook
from tests.support.sandbox import Sandbox

ROUNDS = 300
TARGET = 1.3
# The same processes and tests as the example in Claude Code's hooks guide.
BASH_AND_JQ = """#!/bin/bash
event=$(cat)
path=$(echo "$event" | jq -r '.tool_input.file_path // empty')
for part in .env package-lock.json .git/; do
  if [[ $path == *"$part"* ]]; then echo "$path is protected" >&2; exit 2; fi
done
"""


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    yield guard("protect-files", new_box())

    box = new_box()
    if shims := put_pyenv_first(box):
        yield guard("protect-files, `python3` a pyenv shim", box)
        yield Case("the baseline through the shim", box, [f"{shims}/python3", "-ISc", "pass"])

    box = new_box()
    find(box, "jq")
    box.write("guard.sh", BASH_AND_JQ, mode=0o755)
    command = '"$CLAUDE_PROJECT_DIR"/guard.sh'
    yield shell_hook("the documented bash and jq snippet", box, command, edit(box))


def edit(box: Sandbox) -> dict[str, Any]:
    box.write("src/app.py", 'def greet():\n    return "hello"\n')
    payload: dict[str, Any] = box.payload("PreToolUse", tool_name="Edit")
    return payload


def guard(label: str, box: Sandbox) -> Case:
    payload = edit(box)
    box.git_init()
    box.install("protect-files")
    if not box.tool("Edit", file_path=box.project / ".env").blocked:
        raise SystemExit(f"{label} does not refuse .env")
    return installed_hook(label, box, payload, at_most=TARGET)


def put_pyenv_first(box: Sandbox) -> Path | None:
    """Make `python3` a real shim for the baseline's interpreter, if that is one of pyenv's."""
    version = box.python.parents[1]
    shims = version.parents[1] / "shims" if version.parent.name == "versions" else None
    if shims:
        box.env["PATH"] = f"{shims}{os.pathsep}{box.env['PATH']}"
        box.env["PYENV_VERSION"] = version.name
    return shims
