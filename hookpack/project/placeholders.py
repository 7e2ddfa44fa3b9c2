"""Turning a plugin's `${CLAUDE_PLUGIN_*}` placeholders into shell expansions.

The client will not start a hook from a settings file if its text holds such a placeholder, even
in quotes. Each becomes an expansion that stays one word whatever the project's path holds.
"""

import re

_PLUGIN = r"\$\{(CLAUDE_PLUGIN_(?:ROOT|DATA))\}"
_IN_ARGUMENT = r"\$\{(CLAUDE_PLUGIN_(?:ROOT|DATA)|CLAUDE_PROJECT_DIR)\}"
_TOKEN = rf"{_PLUGIN}|\$(CLAUDE_PLUGIN_(?:ROOT|DATA))\b|\\[^$]|\\\$(?!\{{)|\$\(|[()'\"`]"
_CLOSERS = {"'": "'", '"': '"', "`": "`", "(": ")", "$(": ")"}


def has_placeholder(text: str) -> bool:
    return re.search(_PLUGIN, text) is not None


def quote(text: str) -> str:
    """One shell word for that text, in which the client finds no placeholder."""
    if re.fullmatch(r"[A-Za-z0-9_@%+:,./-]+", text):
        return text
    return "'" + text.replace("'", "'\\''").replace("${", "$''{") + "'"


def from_arguments(words: list[str]) -> str:
    """An exec-form handler as a shell command."""
    return "exec " + " ".join(map(_argument, words))


def from_shell(command: str) -> str:
    """A shell-form command, with each placeholder quoted to suit the place where it stands."""
    awaited = [""]  # What closes each open quote or subshell, innermost last.
    pieces = []
    position = 0
    tokens = re.compile(_TOKEN, re.DOTALL)
    while match := tokens.search(command, position):
        token, inside = match[0], awaited[-1]
        if inside == "'" and token[0] == "\\":
            token = "\\"  # In single quotes a backslash escapes nothing.
        pieces.append(command[position : match.start()])
        position = match.start() + len(token)
        if match[1] or (match[2] and inside not in ("'", '"')):
            token = _expansion(match[1] or match[2], inside)
        elif token == inside:
            awaited.pop()
        elif token in _CLOSERS and inside != "'" and (inside != '"' or token in ("$(", "`")):
            awaited.append(_CLOSERS[token])
        pieces.append(token)
    return "".join(pieces) + command[position:]


def _expansion(variable: str, inside: str) -> str:
    if inside == '"':
        return f"${{{variable}:-}}"
    return f"'\"${variable}\"'" if inside == "'" else f'"${variable}"'


def _argument(word: str) -> str:
    parts = re.split(_IN_ARGUMENT, word)
    shell = (f'"${part}"' if i % 2 else quote(part) for i, part in enumerate(parts) if part)
    return "".join(shell) or "''"
