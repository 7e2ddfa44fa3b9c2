"""What a skill, slash command or agent runs or permits. Its prose is not judged."""

from __future__ import annotations

from config_guard.facts import Facts

_KEYS = {
    "hooks": "adds or changes hooks",
    "mcpServers": "adds or changes MCP servers",
    "allowed-tools": "sets allowed-tools, which then run without asking",
    "permissionMode": "sets permissionMode",
}


def read_skill(text: str, facts: Facts) -> None:
    text = text.replace("\r\n", "\n")
    for key, lines in _frontmatter(text).items():
        if key in _KEYS and lines not in (["plan"], ["default"]):
            facts.power(_KEYS[key], lines)
        if key == "hooks":
            facts.guard("removes or changes hooks", lines)
        elif key == "disallowedTools":
            for tool in " ".join(lines).replace(",", " ").split():
                facts.guard("removes a tool from disallowedTools", tool.strip("[]\"'"))
        elif key.startswith("{") and any(name in key + "".join(lines) for name in _KEYS):
            facts.power("changes hooks or permissions", [key, lines])
    pieces = text.split("!`")
    for before, after in zip(pieces, pieces[1:]):
        if not before or before[-1].isspace():
            facts.power("adds or changes inline shell", after.partition("`")[0])
    for after in text.split("```!")[1:]:
        facts.power("adds or changes inline shell", after.partition("```")[0])


def _frontmatter(text: str) -> dict[str, list[str]]:
    """The lines under each top-level key. Seeing a change needs no more of YAML than that."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    if text.lstrip().startswith("---"):
        for line in text.lstrip()[3:].partition("\n---")[0].splitlines():
            if (line and line[0] not in " \t-#") or (line.strip() and not found):
                key, _, line = line.partition(":")
                lines = found.setdefault(key.strip("\"' \t"), [])
            if line.strip() and not line.startswith("#"):
                lines.append(line.strip())
    return found
