"""Note what an editing tool is about to make of a file, and keep a copy of what it replaces.

The result is worked out from the call, and not read afterwards, so that nothing which the user
saves in between can pass for the agent's.
"""

from __future__ import annotations

import os

from hookpack.runtime._authorship import ABSENT, digest, note, read_whole
from hookpack.runtime.files import changed_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event
    from hookpack.runtime.reply import Reply


def before_edit(event: Event) -> Reply | None:
    name = event.tool_input.get("file_path")
    if not name or "\0" in name:
        return None
    path = os.path.realpath(event.path(name))
    _note_edit(event, path)
    # An Edit needs no copy, because the call itself holds the text that it replaces.
    is_replaced = event.tool_name == "Write" and os.path.isfile(path)
    return copy_replaced(event, [path]) if is_replaced else None


def copy_replaced(event: Event, paths: list[str]) -> Reply | None:
    """An edit is never refused, so the user is told if there is no copy."""
    from protect_work.copies import REPLACED, try_to_keep

    if not (failure := try_to_keep(paths, event.pack.project, REPLACED)):
        return None
    from hookpack.runtime.reply import Reply

    return Reply(message=f"protect-work: this edit cannot be undone with `restore`: {failure}.")


def _note_edit(event: Event, path: str) -> None:
    call = event.tool_input
    content, step = _step_from(path)
    if content is None:
        return
    if event.tool_name == "Write":
        content = _encoded(call.get("content") or "")
    else:
        for edit in call.get("edits") or [call]:
            old, new = (_encoded(edit.get(key) or "") for key in ("old_string", "new_string"))
            if b"\r\n" in content:  # The client keeps a file's line endings.
                old, new = (t.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for t in (old, new))
            content = content.replace(old, new, -1 if old and edit.get("replace_all") else 1)
    note(event.session_id, path, {**step, "after": digest(content)})


def note_command(event: Event, path: str, known: dict[str, object]) -> None:
    """`known` has the file's new `text`, or the `source` that it is copied from, or neither."""
    content, step = _step_from(path)
    if content is None:
        return
    if "text" in known:
        step["after"] = digest(_encoded(str(known["text"])))
    elif "source" in known:
        step["source"] = known["source"]  # Whose it is depends on whose that file is.
    else:
        step["command"] = event.data.get("tool_use_id", "")
    note(event.session_id, path, step)


def _step_from(path: str) -> tuple[bytes | None, dict[str, object]]:
    """A file's content, or None if it cannot be followed, and the start of a step's record."""
    try:
        content = read_whole(path)
        # After the reading, so that the time is never older than the content.
        changed = changed_ns(os.stat(path))
    except FileNotFoundError:
        return b"", {"before": ABSENT}
    except (OSError, ValueError):
        return None, {}
    return content, {"before": digest(content or b""), "changed": changed}


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")
