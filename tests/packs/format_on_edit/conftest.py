import json

import pytest


class Editor:
    """Writes files as the model would, in a project that has the pack."""

    def __init__(self, box):
        self.box = box
        box.install("format-on-edit")

    def given(self, files):
        for name, text in files.items():
            self.box.write(name, text)

    def options(self, **values):
        self.box.write(".claude/hookpack/options.json", json.dumps({"format-on-edit": values}))

    def program(self, path, script):
        return self.box.write(path, f"#!/bin/sh\n{script}\n", 0o755)

    def edit(self, name, text, **how):
        """The file's text after the hook. What the hook said is in `outcome`."""
        path = self.box.write(name, text)
        self.outcome = self.box.tool("Write", "PostToolUse", file_path=str(path), **how)
        assert self.outcome.returncode == 0
        assert not self.outcome.blocked
        return path.read_bytes().decode()

    @property
    def silent(self):
        return not (self.outcome.stdout or self.outcome.stderr)

    def explain(self, *names):
        return self.box.hookpack("run", "format-on-edit", "explain", *names).stdout


@pytest.fixture
def editor(box):
    return Editor(box)
