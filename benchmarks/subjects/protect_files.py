"""The guard lets an Edit of an ordinary file through."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.cases import (
    Case,
    Failed,
    NewBox,
    bare_interpreter,
    find,
    installed_hook,
    shell_hook,
)
from tests.support.sandbox import Sandbox

SECONDS = 10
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
    ours = guard("Edit", new_box())
    yield ours

    box = new_box()
    if put_pyenv_first(box):
        yield guard("Edit, `python3` a pyenv shim", box)

    box = new_box()
    find(box, "jq")
    box.write("guard.sh", BASH_AND_JQ, mode=0o755)
    command = '"$CLAUDE_PROJECT_DIR"/guard.sh'
    snippet = shell_hook("the guide's bash and jq", box, command, edit(box))
    yield snippet
    yield replace(ours, versus=snippet, at_most=0.5)
    for lines in (100, 1000):
        call = {
            "file_path": ours.box.project / "src/new.py",
            "content": "value = compute(a, b)\n" * lines,
        }
        payload = ours.box.payload("PreToolUse", tool_name="Write", tool_input=call)
        yield installed_hook(f"Write, {lines:,} lines", ours.box, payload, at_most=TARGET)
    yield installed_hook("a prompt", ours.box, ours.box.payload("UserPromptSubmit"), at_most=1.6)


def edit(box: Sandbox) -> dict[str, Any]:
    box.write("src/app.py", 'def greet():\n    return "hello"\n')
    payload: dict[str, Any] = box.payload("PreToolUse", tool_name="Edit")
    return payload


def guard(label: str, box: Sandbox) -> Case:
    payload = edit(box)
    box.git_init()
    box.install("protect-files")
    if not box.tool("Edit", file_path=box.project / ".env").blocked:
        raise Failed(f"{label} does not refuse .env")
    return installed_hook(label, box, payload, at_most=TARGET)


def put_pyenv_first(box: Sandbox) -> Path | None:
    """Make `python3` a real shim for the baseline's interpreter, if that is one of pyenv's."""
    version = box.python.parents[1]
    shims = version.parents[1] / "shims" if version.parent.name == "versions" else None
    if shims:
        box.env["PATH"] = f"{shims}{os.pathsep}{box.env['PATH']}"
        box.env["PYENV_VERSION"] = version.name
    return shims
