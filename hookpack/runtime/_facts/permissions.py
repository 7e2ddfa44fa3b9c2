"""Permission rules and settings that approve much on the user's behalf."""

from __future__ import annotations

from hookpack.runtime._facts.secrets import holds_home_secrets, is_secret_path
from hookpack.runtime._facts.tools import EDIT_TOOLS, SHELL_TOOLS

# How far an allow rule reaches. config-guard mentions all three; the audit, the first two.
EVERYTHING = "everything"
BROAD = "broad"  # A program that runs anything, or a wide folder outside the project.
WHOLE_TOOL = "whole tool"  # Usual in a team's file, but the client never saves one itself.

MODE_WITHOUT_PROMPTS = "bypassPermissions"
MODES_WITH_FEWER_PROMPTS = ("acceptEdits", "auto")
# apiKeyHelper, statusLine and the rest, and whatever a later client names like them.
COMMAND_KEY_ENDINGS = ("Helper", "Refresh", "Export", "Wrapper", "tatusLine", "fileSuggestion")
# The setting, its risky value, and the audit's rule. With no rule, only config-guard mentions it.
RISKY_SETTINGS = (
    ("disableAllHooks", True, "disables-hooks"),
    ("enableAllProjectMcpServers", True, "preapproved-server"),
    ("skipDangerousModePermissionPrompt", True, "broad-permission"),
    ("sandbox.enabled", False, "weakens-sandbox"),  # It overrides a wider scope's `true`.
    ("sandbox.allowUnsandboxedCommands", True, "weakens-sandbox"),
    ("sandbox.enableWeakerNestedSandbox", True, "weakens-sandbox"),
    ("sandbox.enableWeakerNetworkIsolation", True, "weakens-sandbox"),
    ("sandbox.network.allowAllUnixSockets", True, "weakens-sandbox"),
    ("sandbox.autoAllowBashIfSandboxed", True, None),
    ("sandbox.network.allowLocalBinding", True, None),
)

_FILE_TOOLS = ("Read", *EDIT_TOOLS)
# With free arguments, each of these runs, sends or deletes anything.
_OPEN_ENDED = """sh bash zsh dash fish pwsh powershell cmd eval exec command sudo su env xargs nohup
    timeout python node deno bun ruby perl php npx bunx uvx ssh curl wget nc rm""".split()


def reach_of(rule: str, home: str = "~") -> str | None:
    """None for a narrow rule, such as the client saves when a call is approved."""
    tool, _, argument = rule.strip().removesuffix(")").partition("(")
    if tool == "*" or (tool in SHELL_TOOLS and not argument.strip("*: ")):
        return EVERYTHING
    if tool in SHELL_TOOLS:
        return BROAD if _is_open_ended(argument) else None
    if tool in _FILE_TOOLS and is_wide_folder(argument, home):
        return BROAD if argument == "/" or argument.startswith(("~", "//")) else WHOLE_TOOL
    is_server = tool.startswith("mcp__") and tool.count("__") < 2
    is_any_site = tool == "WebFetch" and not argument.removeprefix("domain:").strip("*.")
    return WHOLE_TOOL if "*" in tool or is_server or is_any_site else None


def is_wide_folder(pattern: str, home: str = "~") -> bool:
    """Everything, the home folder or one above it, or one of its hidden folders."""
    folder = pattern.partition("*")[0].strip("/")
    home = home.replace("\\", "/").strip("/")
    if folder.startswith("~"):
        folder = home + folder[1:]
    if not folder.strip("./") or f"{home}/".startswith(f"{folder}/"):
        return True
    if not folder.startswith(f"{home}/."):
        return False
    # A part of a cache, such as ~/.cargo/registry, is an everyday approval.
    below = folder.removeprefix(f"{home}/")
    return "/" not in below or is_secret_path(below) or holds_home_secrets(f"~/{below}")


def _is_open_ended(command: str) -> bool:
    fixed, star, _ = command.partition("*")
    words = fixed.rstrip(": ").split()
    if not words:
        return True
    program = words[0].rpartition("/")[2].rstrip("0123456789.")
    only_flags = all(word.startswith("-") for word in words[1:])
    return bool(star) and only_flags and program in _OPEN_ENDED
