"""What a file held when the agent first met it: the sign of whether it is kept formatted."""

from __future__ import annotations

import os
import time

from hookpack.runtime import paths
from hookpack.runtime._tools.folders import MAX_BYTES
from hookpack.runtime._tools.lines import common_ends
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start, write_atomically
from hookpack.runtime.state import file_name

_TIMEOUT_S = 10
# One run settles the matter only if the edit left this many lines alone for each that it replaced.
_LINES_KEPT_FOR_EACH_REPLACED = 4
# More lines than this may be a table that was laid out by hand.
_MOST_REPLACED_UNSEEN = 3


class Verdict:
    """Reached at a file's first edit and kept for the session, whatever later edits do to it."""

    def __init__(self, event: Event, path: str) -> None:
        self._record = os.path.join(event.session_dir(), "file-" + file_name(path))
        self.is_kept = {b"kept": True, b"left": False}.get(read_start(self._record, 4))

    def settle(self, is_kept: bool) -> None:
        self.is_kept = is_kept
        write_atomically(self._record, b"kept" if is_kept else b"left", 0o600, durable=False)


def before_call(event: Event, path: str, now: bytes, was_overwritten: bool) -> bytes:
    """The file before this tool call, as well as can be told. Empty if it is new."""
    response = event.data.get("tool_response")
    if isinstance(response, dict):
        named = response.get("filePath") or response.get("notebook_path") or path
        text = response.get("originalFile", response.get("original_file"))
        if isinstance(text, str) and os.path.realpath(event.path(named)) == path:
            return _with_line_ends_of(now, text.encode("utf-8", "replace"))
    text = committed(path, now)
    if text == now and "git " in event.tool_input.get("command", ""):
        text = _committed_before_call(event, path, now)
    if text or was_overwritten or event.tool_name != "Bash":
        return text
    # Version control does not know it. What the command added at the end is in the command.
    command = event.tool_input["command"].encode("utf-8", "replace")
    lines = now.splitlines(keepends=True)
    while lines and lines[-1].strip() in command:
        lines.pop()
    return b"".join(lines)


def committed(path: str, now: bytes) -> bytes:
    """Version control's copy, which needs no server. Empty if it has none."""
    from hookpack.runtime import _git, process

    folder, name = os.path.split(path)
    system = os.path.basename(paths.find_upward(folder, paths.VCS_MARKERS) or "")
    try:
        if system == ".git":
            # The index follows a rename, and has no such entry during a conflict.
            result = _git.query(folder, "cat-file", "blob", f":0:./{name}", timeout=_TIMEOUT_S)
            if not result.ok:
                words = ("cat-file", "blob", f"HEAD:./{name}")
                result = _git.query(folder, *words, timeout=_TIMEOUT_S)
        elif system == ".svn":
            argv = ["svn", "cat", "--non-interactive", "--revision=BASE", path + "@"]
            result = process.query(argv, timeout=_TIMEOUT_S)
        elif system == ".hg":
            argv = ["hg", "--cwd", folder, "cat", "--rev=.", "relpath:" + name]
            result = process.query(argv, timeout=_TIMEOUT_S, extra={"HGPLAIN": "1"})
        else:
            return b""
    except OSError:
        return b""
    return _with_line_ends_of(now, result.stdout[:MAX_BYTES]) if result.ok else b""


def _committed_before_call(event: Event, path: str, now: bytes) -> bytes:
    """For a command that has staged or committed what it wrote."""
    from hookpack.runtime import _git

    folder, name = os.path.split(path)
    began = int(time.time() - event.data.get("duration_ms", 0) / 1000) - 1
    head = f"HEAD@{{{began} +0000}}"
    if not _git.query(folder, "rev-parse", "--verify", head, timeout=_TIMEOUT_S).ok:
        return now
    result = _git.query(folder, "cat-file", "blob", f"{head}:./{name}", timeout=_TIMEOUT_S)
    return _with_line_ends_of(now, result.stdout[:MAX_BYTES])


def shows_style(before: bytes, now: bytes, formatted: bytes) -> bool:
    """Whether formatting the edited file has shown, with no second run, that it was in style.

    It has if the edit is small, and the formatter changed only lines that the edit wrote.
    """
    if before == formatted:
        return True
    old, new, result = (text.splitlines(keepends=True) for text in (before, now, formatted))
    head, tail = common_ends(old, new)
    replaced = old[head : len(old) - tail]
    if head + tail < max(1, _LINES_KEPT_FOR_EACH_REPLACED * len(replaced)):
        return False
    if before[len(before.rstrip()) :] != formatted[len(formatted.rstrip()) :]:
        return False
    if now == formatted:
        return True
    if len(replaced) > _MOST_REPLACED_UNSEEN or len(result) < head + tail:
        return False

    def old_lines(lines: list[bytes]) -> list[bytes]:
        end = len(lines) - tail
        return lines[:head] + [line for line in lines[head:end] if line in replaced] + lines[end:]

    return old_lines(result) == old_lines(new)


def is_same_code(path: str, one: bytes, other: bytes) -> bool:
    """Each program saves a notebook's JSON in its own way, so there only the cells count."""
    if one == other or not path.endswith(".ipynb"):
        return one == other
    from hookpack.runtime.fastjson import loads

    cells = [["".join(cell["source"]) for cell in loads(text)["cells"]] for text in (one, other)]
    return cells[0] == cells[1]


def _with_line_ends_of(now: bytes, text: bytes) -> bytes:
    """The client and git both hand over a CRLF file with bare line feeds."""
    is_crlf = now.partition(b"\n")[0].endswith(b"\r")
    return text.replace(b"\n", b"\r\n") if is_crlf and b"\r" not in text else text
