"""The settings entries that run a pack from its installed folder.

This text is committed in every project that uses a pack, and `verify` compares it, so a change
here makes every install out of date.
"""

import json
import re
from pathlib import Path
from typing import Any

from hookpack.bundle.metadata import LAUNCHER_COMMAND, NAME_PATTERN, Metadata
from hookpack.errors import HookpackError
from hookpack.project.placeholders import from_arguments, from_shell, has_placeholder, quote
from hookpack.project.scopes import Scope
from hookpack.runtime.paths import home
from hookpack.settings.entries import Entry, same_entry

_DISABLE_TEST = "case ,$HOOKPACK_DISABLE, in"
# The client reads a path, not a reply, from these, and only a failure reaches the user.
_WORKTREE_EVENTS = ("WorktreeCreate", "WorktreeRemove")
_STATE = "$HOME/.local/state/hookpack"
# One copy for each place and version, renamed in whole. Of two racing hooks, one `mv` fails.
_PRIVATE_COPY = (
    f'w="{_STATE}/copies/$({{ echo "$p"; cat "$p/SHA256SUMS"; }} | cksum | tr " " -)"; '
    '[ -d "$w/$n" ] || (umask 77; t="$w/.$$"; mkdir -p "$t" && cp -R "$p" "$t/$n" && '
    'find "$t" -name __pycache__ -prune -exec rm -rf {} + && mv "$t/$n" "$w"; rm -rf "$t") '
    '2>/dev/null; p="$w/$n"'
)


class UnsupportedHandler(HookpackError):
    """The handler works only when the client loads the plugin itself."""


def settings_entries(metadata: Metadata, scope: Scope) -> list[Entry]:
    check_installable(metadata)
    return [entry._replace(handler=_handler(metadata, entry, scope)) for entry in metadata.entries]


def check_installable(metadata: Metadata) -> None:
    reasons = [
        f"its {entry.event} hook {reason}"
        for entry in metadata.entries
        if (reason := _obstacle(entry.handler))
    ] + [
        f"it requires {variable} from its userConfig, which the client asks for only in a plugin"
        for variable, required in metadata.user_config.items()
        if required
    ]
    if reasons:
        raise UnsupportedHandler(
            f"{metadata.name} cannot be installed: {reasons[0]}. "
            "Load it as a plugin instead, with `claude --plugin-dir`."
        )


def owner(entry: Entry) -> str | None:
    """The pack that a command entry runs, even if someone has since changed its timeout."""
    pattern = rf"n=({NAME_PATTERN}); {re.escape(_DISABLE_TEST)} "
    match = re.match(pattern, str(entry.handler.get("command")))
    return match[1] if match else None


def among(entry: Entry, entries: list[Entry]) -> bool:
    return any(same_entry(entry, other) for other in entries)


def _handler(metadata: Metadata, entry: Entry, scope: Scope) -> dict[str, Any]:
    handler = dict(entry.handler)
    if handler["type"] != "command":
        return handler
    launched = handler["command"] == LAUNCHER_COMMAND
    blocks = handler.get("onFailure") == "block" and (metadata.guard or not launched)
    failure = _failure(entry.event, blocks, scope)
    if launched:
        body = _launch(scope, failure)
    elif "args" in handler:
        body = _wrap(metadata, scope, failure) + from_arguments(
            [handler["command"], *handler.pop("args")]
        )
    else:
        body = _wrap(metadata, scope, failure) + from_shell(handler["command"])
    # With a WorktreeCreate hook in place the client never falls back to git: say why it failed.
    off = 'echo "$n is disabled" >&2; exit 1' if entry.event == "WorktreeCreate" else "exit 0"
    command = (
        f"n={metadata.name}; {_DISABLE_TEST} *[,\\ ]$n,*) {off};; esac; "
        f"p={_folder(scope)}/$n; {body}"
    )
    return {**handler, "command": command, "shell": "bash"}


def _obstacle(handler: dict[str, Any]) -> str | None:
    text = json.dumps(handler)
    if "${user_config." in text:
        return "uses ${user_config.*}, which a settings file cannot"
    if handler["type"] != "command" and has_placeholder(text):
        return "uses ${CLAUDE_PLUGIN_*} outside a command, which a settings file cannot"
    if handler["type"] == "mcp_tool" and handler["server"].startswith("plugin:"):
        return f"calls {handler['server']}, a plugin's MCP server, which hookpack does not start"
    if handler.get("shell", "bash") != "bash":
        return f"needs {handler['shell']}, and hookpack starts hooks with sh"
    if _holds_null(handler):
        return "holds a null, which the lock cannot record"
    return None


def _holds_null(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return any(map(_holds_null, value)) if isinstance(value, list) else value is None


def _folder(scope: Scope) -> str:
    if scope.kind.in_project and not scope.kind.private:
        return _in_project(scope)
    # Local settings also load in subfolders and worktrees, where CLAUDE_PROJECT_DIR differs.
    if not scope.kind.in_project and scope.folder.is_relative_to(Path(home())):
        return '"$HOME"/' + quote(scope.folder.relative_to(Path(home())).as_posix())
    if re.search("[\ud800-\udfff]", str(scope.folder)):
        raise HookpackError(
            f"{scope.folder} is not a UTF-8 path, so settings cannot name it. Rename the folder."
        )
    return quote(scope.folder.as_posix())


def _in_project(scope: Scope) -> str:
    return f'"$CLAUDE_PROJECT_DIR"/{scope.label(scope.folder)}'


def _places(scope: Scope) -> list[str]:
    """Where to look: NAME~ is the whole old pack during an upgrade; a project may have moved."""
    moved = [f"{_in_project(scope)}/$n"] if scope.kind.in_project and scope.kind.private else []
    return ['"$p"', '"$p~"', *moved]


def _launch(scope: Scope, failure: str) -> str:
    # run.sh ends in exec, so what follows it runs only on failure. A plain `.` would exit 2.
    enter = " || ".join(f"cd {place}" for place in _places(scope))
    return f"CDPATH=; {enter} && command . ./run.sh; {failure}"


def _wrap(metadata: Metadata, scope: Scope, failure: str) -> str:
    """What comes before another plugin's command.

    With PYTHONPYCACHEPREFIX, Python neither writes a __pycache__ in the pack nor loads one.
    """
    copy = f'{_PRIVATE_COPY}; [ -d "$p" ] || {{ {failure}; }}; ' if metadata.private_copy else ""
    return (
        f'for p in {" ".join(_places(scope))}; do [ -d "$p" ] && break; done || {{ {failure}; }}; '
        f'{copy}export CLAUDE_PLUGIN_ROOT="$p" CLAUDE_PLUGIN_DATA="{_STATE}/data/$n" '
        f'PYTHONPYCACHEPREFIX="{_STATE}/pycache"; '
        '[ -d "$CLAUDE_PLUGIN_DATA" ] || (umask 77; mkdir -p "$CLAUDE_PLUGIN_DATA"); '
    )


def _failure(event: str, blocks: bool, scope: Scope) -> str:
    advice = f"cannot start: it needs python3 and its files. Run {scope.command('install')}"
    if blocks:
        return f'echo "$n {advice}, or set HOOKPACK_DISABLE=$n" >&2; exit 2'
    if event in _WORKTREE_EVENTS:
        return f'echo "$n {advice}" >&2; exit 1'
    return f"""echo '{{"systemMessage":"'$n' {advice}"}}'; exit 0"""
