"""Format what a tool call has written."""

from __future__ import annotations

from format_on_edit.choice import LeftOut, Skip, choose
from hookpack.runtime.paths import relative
from hookpack.runtime.reply import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from hookpack.runtime.event import Event


# A command with none of these edits nothing, which spares most of them the parser.
_WRITERS = (">", "tee", "sed", "sd ", "awk", "perl", "ruby", "patch", "sponge")


def after_edit(event: Event) -> Reply | None:
    if event.tool_name == "Bash":
        command = event.tool_input.get("command") or ""
        if event.tool_input.get("run_in_background") or not any(s in command for s in _WRITERS):
            return None
        from format_on_edit.shell_targets import written_by

        return format_files(event, *written_by(command, event))
    name = event.tool_input.get("file_path") or event.tool_input.get("notebook_path")
    return format_files(event, [event.path(name)]) if isinstance(name, str) else None


def format_files(
    event: Event, paths: Iterable[str], overwritten: Container[str] = ()
) -> Reply | None:
    files, notices = [], []
    for path in paths:
        try:
            files.append(choose(path, event.pack, event.cwd))
        except LeftOut as reason:
            from format_on_edit.notices import left_alone

            notices += left_alone(event, relative(path, event.pack.project) or path, str(reason))
        except Skip:
            continue
    if not files:
        return Reply(message="\n".join(notices)) if notices else None
    from format_on_edit.formatting import Formatting

    return Formatting(event, overwritten, notices).run(files)


# A command that fails may have written its files first.
HOOKS = {"PostToolUse": after_edit, "PostToolUseFailure": after_edit}
