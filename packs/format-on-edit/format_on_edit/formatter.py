"""What the pack knows about one formatter."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Formatter:
    """One row of the table. Text arguments hold words separated by spaces.

    `command` reads the text on stdin and prints the result, and `{path}` in it is the file's name
    and `{ext}` its extension. With `{file}`, it instead rewrites a scratch copy of the file.
    """

    def __init__(
        self,
        name: str,
        command: str | Sequence[str],
        files: str | Sequence[str],
        *,
        configs: str | Sequence[str] = "",
        sections: Sequence[tuple[str, str]] = (),
        hooks: str = "",
        packages: str = "",
        mentions: Sequence[str] = (),
        hints: Sequence[tuple[str, str]] = (),
        implied_by: str = "",
        ignore_files: str | Sequence[str] = "",
        layout_flags: str = "",
        custom: bool = False,
        everywhere: bool = False,
    ) -> None:
        self.name = name
        self.command = _words(command)
        self.files = _words(files)  # ".ext", or a whole file name
        self.configs = _words(configs)  # a final * stands for any ending
        self.sections = sections  # (file, how one of its lines starts)
        self.hooks = _words(hooks)  # pre-commit hook ids
        self.packages = _words(packages)  # npm or Python dependencies
        self.mentions = mentions  # how a task file calls it
        self.hints = hints  # as sections, but they may only configure a linter
        self.implied_by = _words(implied_by)  # it is this toolchain's standard formatter
        self.ignore_files = _words(ignore_files)  # in gitignore syntax
        self.layout_flags = _words(layout_flags)  # taken from pre-commit; "=" marks a value
        self.everywhere = everywhere  # it needs no sign
        self.custom = custom  # the user wrote the command, so nothing is added to it

    def handles(self, file_name: str) -> bool:
        return any(
            file_name.endswith(kind) if kind.startswith(".") else file_name == kind
            for kind in self.files
        )

    def changed(self, fields: dict[str, list[str]]) -> Formatter:
        from copy import copy

        row = copy(self)
        vars(row).update(fields, custom="command" in fields)
        return row


def _words(value: str | Sequence[str]) -> list[str]:
    return value.split() if isinstance(value, str) else list(value)
