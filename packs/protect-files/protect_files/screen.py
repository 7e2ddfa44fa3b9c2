"""Gather the secrets that a call's output may hold, and mask them."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._masking.known import masker_of
from hookpack.runtime._masking.values import random_words
from protect_files.listing import Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookpack.runtime._masking.values import Secret
    from hookpack.runtime.event import Event

_MAX_NAMED = 8
_SEPARATORS = str.maketrans("\"'<>=;|&()", " " * 10)
_NAME_SIGNS = ("env", "key", ".pem", ".tf", "secret", "credential", "settings")
_SIGNS = (b"KEY=", b"TOKEN=", b"SECRET=", b"PASSWORD=", b"PASS=", b"PRIVATE KEY-")
# Of a longer output, the client shows the model only the start, or the two ends.
_END = 40_000


class Screen:
    """`found` gathers the secrets that were masked, as their markers name them."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.found: dict[str, None] = {}
        self.listing = Listing(event)
        command = event.tool_input.get("command")
        self.words = command[:2000].translate(_SEPARATORS).split() if type(command) is str else []

    def mask(self, output: Any) -> Any:
        if self.event.name == "UserPromptSubmit" and self.listing.is_old():
            self.listing.walk()
        self.listing.refresh(self._folders_named())
        masked = self._masked(output)
        # The other tools show files, which the first net has judged.
        if not self.event.tool_name.startswith(("Bash", "PowerShell", "mcp__")):
            return masked
        if not _may_hold_credential(text := _shown(masked)):
            return masked
        if self.listing.sweep():
            text = _shown(masked := self._masked(output))
        from protect_files.unlisted import unlisted_secrets

        secrets = unlisted_secrets(text, self.event, self.words)
        return self._masked(output, secrets) if secrets else masked

    def _masked(self, output: Any, more: Sequence[Secret] = ()) -> Any:
        if not (masker := masker_of(vars(self.listing), more)):
            return output
        self.found = masker.found
        return masker.mask_all(output)

    def _folders_named(self) -> list[str]:
        """Where the call may have made or read a secret file."""
        event, words = self.event, self.words
        names = [after for word, after in zip(words, words[1:]) if word in ("cd", "-C")]
        if event.tool_name != "Read" and isinstance(file := event.tool_input.get("file_path"), str):
            words = [file.replace(os.sep, "/")]
        files = [os.path.split(word) for word in words if "/" in word]
        names += [folder for folder, name in files if any(sign in name for sign in _NAME_SIGNS)]
        names = [name for name in names[:_MAX_NAMED] if "\0" not in name]
        # The trap's event cannot name the shell's folder, but its `cd` to the launcher left it.
        here = os.getenv("OLDPWD", event.cwd) if "from_trap" in event.data else event.cwd
        return [here, *(paths.absolute(name, event.cwd) for name in names)]


def _shown(output: Any) -> bytes:
    """The text of Bash's streams, or of an MCP result's blocks."""
    if isinstance(output, str):
        ends = output if len(output) < 2 * _END else f"{output[:_END]}\n{output[-_END:]}"
        return ends.encode(errors="replace")
    if isinstance(output, dict):
        output = [output.get(key) for key in ("stdout", "stderr", "content", "text")]
    return b"\n".join(map(_shown, output)) if isinstance(output, list) else b""


def _may_hold_credential(text: bytes) -> bool:
    logins = (rest[:200].partition(b"/")[0] for rest in text.split(b"://")[1:])
    has_login = any(login.rpartition(b"@")[0].count(b":") for login in logins)
    return has_login or any(map(text.count, _SIGNS)) or bool(random_words(text))
