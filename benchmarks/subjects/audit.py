"""A project with hooks, a server, a skill and a command is audited, alone and in a crowd."""

import json
import os
from collections.abc import Iterator

from benchmarks.cases import OFFLINE_VARIABLE, Case, NewBox, Unavailable, find
from tests.support.environment import ROOT
from tests.support.sandbox import Sandbox

ROUNDS = 30
PEER = ROOT / ".tools/audit/node_modules/.bin/agentshield"
_FORMAT = 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/format.sh'
_SETTINGS = {
    "permissions": {"allow": ["Bash(git status)"], "deny": ["Read(./.env)"]},
    "hooks": {
        "PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": _FORMAT}]}],
        "Stop": [{"hooks": [{"type": "command", "command": "npm test --silent || exit 2"}]}],
    },
}
_SERVER = {"command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory@2025.8.4"]}
_FILES = {
    ".claude/settings.json": json.dumps(_SETTINGS, indent=2),
    ".claude/hooks/format.sh": 'f=$(jq -r .tool_input.file_path)\nprettier --write "$f"\n',
    ".claude/commands/commit.md": "---\ndescription: Commit\n---\nStatus: !`git status`\n",
    ".claude/skills/notes/SKILL.md": "---\nname: notes\ndescription: Notes\n---\nBe brief.\n",
    ".mcp.json": json.dumps({"mcpServers": {"memory": _SERVER}}),
    "CLAUDE.md": "Run the tests before you stop.\n",
    "package.json": json.dumps({"scripts": {"test": "vitest run"}}),
    **{f"src/part{n // 10}/file{n}.js": "" for n in range(100)},
}


def cases(new_box: NewBox) -> Iterator[Case]:
    if OFFLINE_VARIABLE not in os.environ or not PEER.exists():
        raise Unavailable("agentshield (.ci/tools installs it) is only run in a network namespace")
    box = project(new_box())
    # Its exit status says that it has findings, which is no failure here.
    peer = ["/bin/sh", "-c", '"$0" "$1" scan || :', find(box, "node"), str(PEER)]
    yield Case("`agentshield scan`", box, peer, worked=lambda output: "Grade" in output)
    yield audit("`hookpack audit`", project(new_box()))
    yield audit("with 100,000 unrelated files", crowd(project(new_box()), "data", 100_000))
    yield audit("with a `node_modules`", crowd(project(new_box()), "node_modules", 20_000))


def project(box: Sandbox) -> Sandbox:
    for name, text in _FILES.items():
        box.write(name, text)
    box.git_init()
    return box


def crowd(box: Sandbox, top: str, count: int) -> Sandbox:
    for number in range(count // 100):
        folder = box.project / top / f"folder{number}"
        folder.mkdir(parents=True)
        for name in range(100):
            (folder / f"file{name}.js").touch()
    if top != "node_modules":
        box.git("add", top)
    return box


def audit(label: str, box: Sandbox) -> Case:
    argv = [str(ROOT / "bin/hookpack"), "audit"]
    return Case(label, box, argv, at_most=0.5, worked=lambda output: "format.sh" in output)
