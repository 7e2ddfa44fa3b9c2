"""Tell a blanket permission from the kind that the client saves when a call is approved."""

from __future__ import annotations

from hookpack.runtime.paths import home

_SHELLS = ("Bash", "PowerShell", "Monitor")
_FILE_TOOLS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit")
_HOLD_KEYS = (".ssh", ".aws", ".gnupg", ".kube", ".docker")
# With free arguments, each of these runs, sends or deletes anything.
_OPEN_ENDED = (
    "sh bash zsh dash fish pwsh powershell cmd eval exec command sudo su env xargs nohup timeout "
    "python node deno bun ruby perl php npx bunx uvx ssh curl wget nc rm"
)


def is_blanket(rule: str) -> bool:
    tool, _, argument = rule.strip().removesuffix(")").partition("(")
    if "*" in tool:
        return True
    if tool.startswith("mcp__"):
        return tool.count("__") < 2
    if tool in _SHELLS:
        return _runs_anything(argument)
    if tool in _FILE_TOOLS:
        return is_wide_folder(argument)
    return tool == "WebFetch" and not argument.removeprefix("domain:").strip("*.")


def is_wide_folder(pattern: str) -> bool:
    """Everything, the home folder or one above it, or one of its hidden folders."""
    folder = pattern.partition("*")[0].strip("/")
    own = home().replace("\\", "/").strip("/")
    if folder.startswith("~"):
        folder = own + folder[1:]
    if not folder.strip("./") or f"{own}/".startswith(f"{folder}/"):
        return True
    # A part of a cache, such as ~/.cargo/registry, is an everyday approval.
    hidden, _, below = folder.removeprefix(f"{own}/").partition("/")
    return folder.startswith(f"{own}/.") and (not below or hidden in _HOLD_KEYS)


def _runs_anything(argument: str) -> bool:
    fixed, star, _ = argument.partition("*")
    words = fixed.rstrip(": ").split()
    if not words:
        return True
    program = words[0].rpartition("/")[2].rstrip("0123456789.")
    only_flags = all(word.startswith("-") for word in words[1:])
    return bool(star) and only_flags and program in _OPEN_ENDED.split()
