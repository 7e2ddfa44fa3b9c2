"""The fixes that are certain. Each is kept only if the fault is then gone and no other has come."""

import posixpath
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from hookpack.lint.calls import CWD, PROJECT, calls_of, inside
from hookpack.lint.commands import WINDOWS_PATH
from hookpack.lint.faults import hook_faults
from hookpack.lint.matchers import exact_names, matcher_faults
from hookpack.lint.variables import READS_INPUT, variable_faults
from hookpack.runtime._facts.events import event_info
from hookpack.runtime._facts.tools import TOOL_NAMES
from hookpack.settings.entries import Entry

Handler = dict[str, Any]

_FOLDER = r"\$(?:CLAUDE_PROJECT_DIR|PWD)\b|\$\{(?:CLAUDE_PROJECT_DIR|PWD)(?::-[\w.$/]*)?\}"
_PRINTED_FOLDER = r"\$\((?:pwd|git rev-parse --show-toplevel(?: 2>/dev/null)?)\)"
_RENAMED = {
    "CLAUDE_PROJECT_ROOT": "CLAUDE_PROJECT_DIR",
    "CLAUDE_PROJECT_PATH": "CLAUDE_PROJECT_DIR",
    "CLAUDE_SESSION_ID": "CLAUDE_CODE_SESSION_ID",
}
_EDITED_FILE = r"CLAUDE_FILE_?PATHS?|(?:CLAUDE_)?TOOL_(?:INPUT|ARG)_(?i:file_path)"
_FILE_FROM_INPUT = "$(jq -r .tool_input.file_path)"
_FILE_TOOLS = {"Read", "Write", "Edit", "MultiEdit"}
_MAX_COMMAND = 4000


def mended_handler(entry: Entry, project: Path | None, env: Collection[str]) -> Handler:
    """`project` is None for a user's hook, whose relative paths may be meant for any project."""
    handler = entry.handler

    def faults(candidate: Handler) -> list[str]:
        return [f.rule for f in hook_faults(entry._replace(handler=candidate), None, env)]

    if "timeout-in-milliseconds" in faults(handler) and handler["timeout"] % 500 == 0:
        seconds = handler["timeout"] / 1000
        handler = {**handler, "timeout": int(seconds) if seconds.is_integer() else seconds}
    if handler["type"] != "command" or len(handler["command"]) > _MAX_COMMAND:
        return handler
    fixes: dict[str, Callable[[Handler], Handler]] = {
        "backslash-path": _with_slashes,
        "unset-variable": lambda each: _with_file(_with_real_variables(each), entry, env),
        "literal-variable": _with_expansion,
        "unquoted-variable": _with_quotes,
        "relative-path": lambda each: _anchored(each, project) if project else each,
    }
    # What a fix uncovers, the fixes after it mend.
    for position, (rule, fix) in enumerate(fixes.items()):
        if rule in (before := faults(handler)):
            after = faults(candidate := fix(handler))
            if set(after) <= {*before, *list(fixes)[position + 1 :]}:
                handler = candidate
    return handler


def mended_matcher(entry: Entry) -> tuple[str | None, str | None]:
    """The matcher, and the `if` that the group's handlers then need."""
    matcher = entry.matcher
    is_dead = any(f.rule == "dead-matcher" and f.is_error for f in matcher_faults(entry))
    if not (matcher and is_dead and event_info(entry.event).matcher_field == "tool_name"):
        return matcher, None
    if (rule := re.fullmatch(r"(\w+)\([^()|\\]+\)", matcher)) and rule[1] in TOOL_NAMES.values():
        return (matcher, None) if ".*" in matcher else (rule[1], matcher)
    names = [TOOL_NAMES.get(name.lower(), name) for name in exact_names(matcher) or ()]
    if len(names) == 1 and re.fullmatch(r"mcp__[\w-]+", names[0]):
        names = [names[0].rstrip("_") + "__.*"]
    mended = "|".join(dict.fromkeys(names))
    is_sound = mended and not any(matcher_faults(entry._replace(matcher=mended)))
    return mended if is_sound else matcher, None


def _rewritten(handler: Handler, pattern: str, replacement: Any) -> Handler:
    changed = {**handler, "command": re.sub(pattern, replacement, handler["command"])}
    if "args" in handler:
        changed["args"] = [re.sub(pattern, replacement, word) for word in handler["args"]]
    return changed


def _with_slashes(handler: Handler) -> Handler:
    return _rewritten(handler, WINDOWS_PATH, lambda match: match[0].replace("\\", "/"))


def _with_real_variables(handler: Handler) -> Handler:
    pattern = rf"(\$\{{?)({'|'.join(_RENAMED)})\b"
    return _rewritten(handler, pattern, lambda match: match[1] + _RENAMED[match[2]])


def _with_file(handler: Handler, entry: Entry, env: Collection[str]) -> Handler:
    """Set the variable from the event, if that always has a file and nothing else reads it."""
    command = handler["command"]
    tools = set(exact_names(mended_matcher(entry)[0] or "") or ())
    has_file = entry.event in ("PreToolUse", "PostToolUse") and tools and tools <= _FILE_TOOLS
    names = set(re.findall(rf"\$\{{?({_EDITED_FILE})\b", command))
    if not has_file or len(names) != 1 or re.search(READS_INPUT, command):
        return handler
    if "args" in handler or handler.get("shell") == "powershell":
        return handler
    [name] = names
    if name in env or f"{name}=" in command or calls_of(handler, None).scripts:
        return handler
    return {**handler, "command": f'export {name}="{_FILE_FROM_INPUT}"; {command}'}


def _with_expansion(handler: Handler) -> Handler:
    if "args" in handler:
        return _rewritten(handler, r"[$%]CLAUDE_PROJECT_DIR\b%?", "${CLAUDE_PROJECT_DIR}")
    handler = _rewritten(handler, r"'(\$\{?CLAUDE_PROJECT_DIR\}?[\w./-]*)'", r'"\1"')
    return _rewritten(handler, "%CLAUDE_PROJECT_DIR%(?=/)", "$CLAUDE_PROJECT_DIR")


def _with_quotes(handler: Handler) -> Handler:
    """Only the shell's parser can tell which of the places is outside quotes, so each is tried."""

    def unquoted(text: str) -> int:
        rules = [fault.rule for fault in variable_faults(text, (), plugin=False)]
        return len(text) if "shell-syntax" in rules else rules.count("unquoted-variable")

    command = handler["command"]
    paths = rf"{_FOLDER}|{_PRINTED_FOLDER}|\$(?:{_EDITED_FILE})\b|\$\{{(?:{_EDITED_FILE})\}}"
    for match in reversed(list(re.finditer(paths, command))):
        quoted = f'{command[: match.start()]}"{match[0]}"{command[match.end() :]}'
        if unquoted(quoted) < unquoted(command):
            command = quoted
    return {**handler, "command": command}


def _anchored(handler: Handler, project: Path) -> Handler:
    """A script that is not in the project, or that follows a `cd`, may be meant elsewhere."""
    for script in dict.fromkeys(calls_of(handler, project).scripts):
        relative = script.relative or ""
        is_plain = posixpath.normpath(script.written) == relative and script.path.startswith(CWD)
        if not (is_plain and (path := inside(project, relative)) and path.is_file()):
            continue
        if set(relative) & set('"$`\\'):
            continue
        written = re.escape(script.written)
        if "args" in handler:
            candidate = _rewritten(handler, f"^{written}$", f"${{CLAUDE_PROJECT_DIR}}/{relative}")
        else:
            word = rf"""(?<![^\s;&|(])(["']?){written}\1(?![^\s;&|)])"""
            candidate = _rewritten(handler, word, f'"$CLAUDE_PROJECT_DIR/{relative}"')
        if _paths(candidate, project) == _paths(handler, project):
            handler = candidate
    return handler


def _paths(handler: Handler, project: Path) -> list[str]:
    """The scripts that it starts in a session that has not changed directory."""
    return [script.path.replace(CWD, PROJECT) for script in calls_of(handler, project).scripts]
