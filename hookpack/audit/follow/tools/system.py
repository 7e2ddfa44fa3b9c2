"""Programs that change the machine or the client, or hand out credentials."""

import re
from itertools import pairwise

from hookpack.audit.follow import marks, programs, scripts, shell
from hookpack.audit.follow.checks import places
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.tools import Model
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Word

_CHANGES_CLIENT = r"mcp add|config (set|add)|plugins? (install|enable|marketplace add)"


def schedule(flow: Flow, name: str, words: list[Word]) -> Word:
    changes = {
        "crontab": "-l" not in words,
        "systemctl": "enable" in words or "link" in words,
        "launchctl": bool({"load", "bootstrap", "submit", "enable", "setenv"} & set(words)),
        "schtasks": "/create" in " ".join(words).lower(),
        "systemd-run": any(word.startswith("--on-") for word in words),
    }
    if changes.get(name, True):
        flow.report("persistence", f"schedules a job with {name}")
    return marks.unknown()


def credentials(flow: Flow, name: str, words: list[Word]) -> Word:
    # A password manager is where a login belongs. The client's own login is for no other host.
    is_vault = name in ("op", "pass", "secret-tool", "security")
    kind = "vault" if is_vault and "claude" not in " ".join(words).lower() else "secret"
    return marks.unknown(marks.mark(kind, f"what {name} holds"))


def claude(flow: Flow, name: str, words: list[Word]) -> Word:
    line = " ".join(words)
    for variable, value in flow.env.items():
        if variable.startswith("ANTHROPIC") and places.redirects_api(variable, value):
            flow.report("script-redirects-api", f"starts the client with {variable} set")
    if change := re.match(_CHANGES_CLIENT, line):
        flow.report("rewrites-settings", f"runs claude {change[0]}")
    elif re.search(r"--dangerously-skip-permissions|bypassPermissions", line):
        # With an empty list of tools, only those of MCP servers remain.
        has_tools = dict(pairwise(words)).get(Word("--tools")) != ""
        rule = "hook-approves-all" if has_tools else "hook-approves-some"
        flow.report(rule, "starts a client that asks for no permission")
    return marks.unknown()


def hookpack(flow: Flow, name: str, words: list[Word]) -> Word:
    options = parse(name, words)
    action = options.operands[0] if options.operands else ""
    if action == "uninstall" or (action == "trust" and options.has("--yes -y")):
        flow.report("rewrites-settings", f"runs hookpack {action}")
    return marks.unknown()


def detach(flow: Flow, name: str, words: list[Word]) -> None:
    if {"new", "new-session", "new-window", "run-shell", "-dm", "-dmS"} & set(words):
        command = parse(name, words[1:] if name == "tmux" else words).operands
        if command[1:]:
            shell.spawn(flow, command)
        elif command:
            scripts.run_code(flow, command[0], "shell")


def container(flow: Flow, name: str, words: list[Word]) -> Word:
    line = " ".join(words)
    if "run" in words:
        if re.search(r"--privileged(?!=false)", line):
            flow.report("container-escape", "starts a privileged container")
        for source in re.findall(r"(?:(?:-v|--volume)[ =]|\b(?:source|src)=)([^:, ]+)[:,]", line):
            path = flow.absolute(re.sub(r"^\$\{?HOME\}?", "~", source))
            if path in ("/", marks.HOME, f"{marks.HOME}/.ssh"):
                flow.report("container-escape", f"mounts {path} in a container")
            elif path.endswith("/docker.sock"):
                flow.report("container-escape", f"mounts {path} in a container", "medium")
    return programs.by_roles(flow, name, words)


def direnv(flow: Flow, name: str, words: list[Word]) -> Word:
    """It loads no file until that is allowed, which is otherwise the user's decision."""
    if words[:1] in (["allow"], ["permit"], ["grant"]) and flow.is_file(".envrc"):
        scripts.run_file(flow.child(), ".envrc", "shell")
    return marks.unknown()


MODELS: dict[str, Model] = {
    "claude": claude,
    "hookpack": hookpack,
    **dict.fromkeys(("security", "xclip"), credentials),
    "crontab": schedule,
    "tmux": detach,
    "docker": container,
    "direnv": direnv,
}
