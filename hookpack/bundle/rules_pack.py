"""A pack that is only a rules.json. Its hooks, capabilities and code all follow from the rules."""

import json
from collections.abc import Mapping
from typing import Any

from hookpack.bundle.documents import read_document
from hookpack.bundle.errors import CannotAssemble
from hookpack.bundle.metadata import HOOKS_FILE, LAUNCHER_COMMAND, PACK_FILE, PLUGIN_FILE
from hookpack.runtime._facts.tools import SHELL_TOOLS
from hookpack.runtime._rules.index import FILE_NAME
from hookpack.runtime._rules.moments import MOMENTS, SEEN_AFTER, SPARE_SECONDS, WRITING_TOOLS

_BLOCKS = {"before": "blocks-tools", "prompt": "blocks-prompts", "stop": "blocks-stop"}
_JOURNAL_SECONDS = 30
WIRING_MODULES = {
    "hooks.py": "from hookpack.runtime.rules import ASKS_CONSENT, HOOKS\n",
    "commands.py": "from hookpack.runtime.rules import COMMANDS\n",
}


def is_rules_source(files: Mapping[str, bytes]) -> bool:
    if FILE_NAME not in files or PLUGIN_FILE not in files or HOOKS_FILE in files:
        return False
    return "hooks" not in read_document(files, PLUGIN_FILE).table


def wiring_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A pack.toml of the author's own is kept, for capabilities such as `network`."""
    from hookpack.runtime._rules.examples import check_file
    from hookpack.settings.rule_faults import located

    rules, faults = check_file(files[FILE_NAME])
    if faults:
        raise CannotAssemble("\n".join(located(FILE_NAME, files[FILE_NAME], faults)))
    if not rules:
        raise CannotAssemble(f"{FILE_NAME} has no rule")
    package = read_document(files, PLUGIN_FILE).required("name", str).replace("-", "_")
    made = {
        HOOKS_FILE: json.dumps(hooks_document(rules), indent=2) + "\n",
        PACK_FILE: f"format = 1\ncapabilities = {json.dumps(_capabilities(rules))}\n\n"
        '[commands]\nexplain = "List the rules, or show which would fire"\n',
        f"{package}/__init__.py": "",
        **{f"{package}/{name}": text for name, text in WIRING_MODULES.items()},
    }
    return {name: text.encode() for name, text in made.items() if name not in files}


def hooks_document(rules: list[dict[str, Any]]) -> dict[str, Any]:
    """Only the events and the tools that these rules need."""
    moments = {rule["on"] for rule in rules}
    seconds = {m.event: m.seconds + SPARE_SECONDS for on, m in MOMENTS.items() if on in moments}
    before = [rule for rule in rules if rule["on"] == "before"]
    matchers = {
        "PostToolUse": _matcher(*SEEN_AFTER, "mcp__.*"),
        "PostToolUseFailure": _matcher(*SHELL_TOOLS, "mcp__.*"),
    }
    if all(rule.keys() & {"command", "edit", "adds"} for rule in before):
        only_commands = all("command" in rule for rule in before)
        matchers["PreToolUse"] = _matcher(*(SHELL_TOOLS if only_commands else WRITING_TOOLS))
    if "start" not in moments and any("remind" in rule and rule["on"] != "stop" for rule in rules):
        seconds["SessionStart"], matchers["SessionStart"] = SPARE_SECONDS, "compact"
    if "stop" in moments:
        for event in ("UserPromptSubmit", "PostToolUse", "PostToolUseFailure"):
            seconds.setdefault(event, _JOURNAL_SECONDS)
    hooks = {}
    for event, timeout in seconds.items():
        group = {"matcher": matchers[event]} if event in matchers else {}
        handler = {"type": "command", "command": LAUNCHER_COMMAND, "shell": "bash"}
        hooks[event] = [{**group, "hooks": [{**handler, "timeout": timeout}]}]
    return {"hooks": hooks}


def _matcher(*names: str) -> str:
    return f"^({'|'.join(names)})$"


def _capabilities(rules: list[dict[str, Any]]) -> list[str]:
    found = set()
    for rule in rules:
        is_gate = "run" in rule and "remind" not in rule and rule["on"] == "before"
        if is_gate or "deny" in rule or "ask" in rule or rule["on"] == "stop":
            found.add(_BLOCKS[rule["on"]])
        if "remind" in rule or ("run" in rule and rule["on"] in ("start", "prompt", "after")):
            found.add("adds-context")
        if "run" in rule:
            found.add("runs-project-code")
    return sorted(found)
