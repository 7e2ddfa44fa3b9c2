"""Every rule in the manual is sound, and every recipe is fired through the installed pack."""

import json
import re

from jsonschema import Draft7Validator

from hookpack.runtime._rules.examples import check_file
from hookpack.runtime._rules.keys import KEYS, editor_schema
from tests.packs.rules.conftest import as_file
from tests.support.environment import ROOT

MANUAL = (ROOT / "packs/rules/README.md").read_text()
# These stand in for the project's own programs, and only note that they were called.
PROGRAMS = ("make", "pnpm", "notify-send", "docker")


def blocks(text):
    return [json.loads(block) for block in re.findall(r"```json\n(.*?)```", text, re.S)]


def test_the_manual_names_every_key_and_its_rules_are_sound():
    assert not check_file(json.dumps(blocks(MANUAL)[0]).encode())[1]
    named = set(re.findall(r'[`"](\w+)[`"]', MANUAL))
    assert KEYS.keys() <= named


def test_the_editors_schema_takes_every_recipe_and_marks_slips():
    Draft7Validator.check_schema(editor_schema())
    validator = Draft7Validator(editor_schema())
    validator.validate({"rules": blocks((ROOT / "docs/recipes.md").read_text())})
    for slip in ({"comand": "ls", "deny": "x"}, {"command": "ls"}, {"on": "boot", "run": "x"}):
        assert not validator.is_valid({"rules": [slip]})


def test_every_recipe_works(box, ruled):
    recipes = blocks((ROOT / "docs/recipes.md").read_text())
    assert not check_file(as_file(*recipes).encode())[1]
    ruled(*recipes)
    for name in PROGRAMS:
        box.write(box.bin / name, f'#!/bin/sh\necho {name} "$@" >> "$HOME/calls"\n', 0o755)
    box.write("RELEASING.md", "Tag it.")
    assert "Start" in box.fire("SessionStart", source="compact").context
    assert "Tag it." in box.fire("UserPromptSubmit", prompt="Cut a release").context
    for command in ("npm i", "git commit -m Fix", "git commit -m WIP", "git push"):
        box.tool("Bash", command=command)
    for command in ("python app.py", "git push origin main"):
        box.tool("Bash", command=command)
    box.tool("Bash", "PostToolUse", command="gh pr create")
    box.tool("mcp__postgres__query", sql="delete from users")
    for name in ("a.pb.go", "src/a.ts"):
        box.tool("Write", file_path=box.project / name, content="debugger")
    for name in ("a.sh", "db/schema.sql", "docs/a.md"):
        box.tool("Write", "PostToolUse", file_path=box.write(name, "if"), content="if")
    for event in ("Stop", "Notification", "SessionEnd"):
        box.fire(event)
    log = box.hookpack("log", "--format", "json").stdout
    assert set(re.findall(r'Rule \\"(\w+)', log)) == {recipe["name"] for recipe in recipes}
    assert (box.home / "calls").read_text().splitlines() == [
        "pnpm install --frozen-lockfile",
        "make check",
        "make docs",
        "notify-send Claude is waiting",
        "docker compose down",
    ]
