"""A first look at an event's text, which spares most events the parsers. A wrong yes costs time."""

from __future__ import annotations

import os

from hookpack.runtime._facts.tools import EDIT_TOOLS, SHELL_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime.event import Event

_SEPARATORS = b"\t\n\r!#$%&()*+,-./:;<=>?@[]^`{|}~"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_WRITERS = """awk content cp dd del delete file install item ln move mv node patch perl python
    python3 remove ren rename rm rsync ruby sed sponge tee touch truncate unlink"""


def words_of(text: str) -> set[str]:
    """Quotes join what they part. A backslash may do either."""
    data = text.lower().encode("utf-8", "replace").replace(b"\\\n", b"")
    if b"\\" in data:
        data += b" " + data.replace(b"\\", b" ")
    return set(data.translate(_TO_SPACES, b"'\"\\").decode().split())


def edited_name(event: Event) -> str:
    name = event.tool_input.get("file_path") or event.tool_input.get("notebook_path")
    return name if event.tool_name in EDIT_TOOLS and isinstance(name, str) else ""


def shell_command(event: Event) -> str:
    command = event.tool_input.get("command")
    return command if event.tool_name in SHELL_TOOLS and isinstance(command, str) else ""


class FirstLook:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.tool = event.tool_name.casefold()
        self.command = shell_command(event)
        self.words = words_of(self.command)
        self.has_escapes = "$'" in self.command
        self.edited = ""  # Text that holds every part of each path that may be written.
        if name := edited_name(event):
            self.edited = f"{event.path(name)} {os.path.realpath(event.path(name))}".casefold()
        elif self.command and self._may_write():
            self.edited = f"{event.cwd} {self.command}".casefold()
        self._text: str | None = None

    def may_match(self, signs: dict[str, Any]) -> bool:
        commands = signs.get("command")
        if commands and not (self.command and self._has_words(commands)):
            return False
        if "edit" in signs and not (self.edited and _has_any(self.edited, signs["edit"])):
            return False
        if "tool" in signs and not _has_any(self.tool, signs["tool"]):
            return False
        return "text" not in signs or _has_any(self._all_text(), signs["text"])

    def may_touch_rules(self) -> bool:
        if self.tool.startswith("mcp__"):
            return "rules.json" in self._all_text()
        if not self.command:
            return bool(self.edited)
        is_near = self.event.cwd.endswith((".claude", "hookpack", "hookpack.local"))
        return (
            is_near
            or ".claude" in self.command
            or "hookpack" in self.words
            or ("rules" in self.words and "json" in self.words)
        )

    def _has_words(self, choices: list[list[str]]) -> bool:
        return self.has_escapes or any(map(self.words.issuperset, choices))

    def _may_write(self) -> bool:
        plain = self.command.replace(">&", "").replace(">/dev/null", "").replace("> /dev/null", "")
        if ">" in plain:
            return True
        writers = self.words.intersection(_WRITERS.split())
        is_inline = "<<" in plain or " -c " in plain or " -e " in plain
        return bool(writers if is_inline else writers - {"node", "python", "python3"})

    def _all_text(self) -> str:
        if self._text is None:
            self._text = text_in(self.event.data.get("prompt") or self.event.tool_input).casefold()
        return self._text


def text_in(value: object) -> str:
    """A value of a tool's input, as patterns see it: each of its parts on a line."""
    if isinstance(value, (dict, list)):
        return "\n".join(map(text_in, value.values() if isinstance(value, dict) else value))
    if value is None:
        return ""
    return value if isinstance(value, str) else str(value).lower()


def _has_any(text: str, choices: list[str]) -> bool:
    return any(map(text.__contains__, choices))
