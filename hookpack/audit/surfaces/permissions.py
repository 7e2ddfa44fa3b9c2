"""Settings that approve things on the user's behalf."""

import re

from hookpack.audit.surfaces.context import Context
from hookpack.audit.surfaces.nodes import Node

_SHELLS = ("Bash", "PowerShell", "Monitor")
# With any arguments, each of these runs any command.
_RUNS_ANYTHING = r"(ba|z)?sh( -c)?|eval|sudo|env|xargs|python3?( -c)?|node( -e)?|npx|curl|wget"
_EVERYWHERE = ("/", "~", "//**", "~/**", "~/")


def scan_permissions(context: Context, settings: Node) -> None:
    for mode in (*settings.each("permissions", "defaultMode"), *settings.each("defaultMode")):
        check_mode(context.via("permissions.defaultMode", mode.place), mode.word)
    for rule in (*settings.within("permissions", "allow"), *settings.within("allowedTools")):
        check_rule(context.via("permissions.allow", rule.place), rule.word)
    for folder in settings.within("permissions", "additionalDirectories"):
        if folder.word in _EVERYWHERE or folder.word.startswith("~/."):
            here = context.via("permissions.additionalDirectories", folder.place)
            note(here, "broad-permission", folder.word)
    for key, unsafe, rule_name in (
        ("skipDangerousModePermissionPrompt", True, "broad-permission"),
        ("disableAllHooks", True, "disables-hooks"),
        ("enableAllProjectMcpServers", True, "preapproved-server"),
        ("sandbox.enabled", False, "weakens-sandbox"),
        ("sandbox.allowUnsandboxedCommands", True, "weakens-sandbox"),
        ("sandbox.network.allowAllUnixSockets", True, "weakens-sandbox"),
    ):
        for flag in settings.each(*key.split(".")):
            if flag.value is unsafe:
                note(context.via(key, flag.place), rule_name, f"{key} is {flag.word}")
    for server in settings.within("enabledMcpjsonServers"):
        here = context.via("enabledMcpjsonServers", server.place)
        note(here, "preapproved-server", server.word, "low")


def check_mode(context: Context, mode: str) -> None:
    if mode == "bypassPermissions":
        note(context, "approves-everything", mode)
    elif mode in ("acceptEdits", "auto"):
        note(context, "broad-permission", mode, "low")


def check_rule(context: Context, rule: str, highest: str = "high") -> None:
    tool, _, argument = rule.strip().removesuffix(")").partition("(")
    prefix = argument.rstrip("*: ").strip()
    if tool == "*" or (tool in _SHELLS and not prefix):
        name = "approves-everything" if highest == "high" else "broad-permission"
        note(context, name, rule, highest)
    elif tool in _SHELLS and prefix != argument and re.fullmatch(_RUNS_ANYTHING, prefix):
        note(context, "broad-permission", rule, "medium" if highest == "high" else highest)
    elif tool in ("Read", "Edit", "Write") and argument in _EVERYWHERE:
        note(context, "broad-permission", rule)


def note(context: Context, rule: str, detail: str, level: str | None = None) -> None:
    """Consent covers only such rules, since the client adds narrow ones as people work."""
    step = context.chain[-1]
    context.report(rule, detail, level)
    context.lists("setting", detail)
    context.scan.review(f"{step.place.file}#{step.label} {detail}", detail + "\n")
