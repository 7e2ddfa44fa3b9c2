"""A project with hooks, a server, a skill and a command is audited, alone and in a crowd."""

import json
from collections.abc import Iterator

from benchmarks.cases import Case, NewBox, command, find, peer
from benchmarks.projects import bring_crowd
from tests.support.sandbox import Sandbox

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
    box = project(new_box())
    # Its exit status says that it has findings, which is no failure here.
    scan = [
        "/bin/sh",
        "-c",
        '"$0" "$1" scan || :',
        find(box, "node"),
        peer("node_modules/.bin/agentshield"),
    ]
    yield Case("`agentshield scan`", box, scan, worked=lambda output: "Grade" in output)
    yield audit("`audit`", project(new_box()))
    box = project(new_box())
    for number in range(9):
        for name in (".claude/commands/commit.md", ".claude/skills/notes/SKILL.md"):
            box.write(
                name.replace("commit", f"c{number}").replace("notes", f"s{number}"), _FILES[name]
            )
    yield audit("ten times the skills and commands", box)
    box = project(new_box())
    bring_crowd(box, "data")
    box.git("add", "data")
    yield audit("100,000 other files", box)


def project(box: Sandbox) -> Sandbox:
    for name, text in _FILES.items():
        box.write(name, text)
    box.git_init()
    return box


def audit(label: str, box: Sandbox) -> Case:
    return command(box, "audit", label=label, at_most=0.5, says="format.sh")
