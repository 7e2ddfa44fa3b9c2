"""Showing how a pack's files differ between two versions."""

import difflib
from codecs import BOM_UTF8
from itertools import groupby

from hookpack.cli.ui import output
from hookpack.project.comparison import FileChange

_MAX_COMPARED_LINES = 5000  # Comparing is quadratic at worst.
_COLORS = {"+": "green", "-": "red", "@": "cyan"}


def show_change(change: FileChange, *, folded: bool = True) -> None:
    path, before, after = change
    if after is None:
        output.line(f"{path} (deleted)", color="bold")
    else:
        output.line(f"{path} (new):" if before is None else f"{path}:", color="bold")
        _show_content(before, after, folded)
    output.line()


def _show_content(before: bytes | None, after: bytes, folded: bool) -> None:
    # A script can hold a NUL and still run, so only what is mostly not text goes unshown.
    if after.count(b"\0") > max(16, len(after) // 100):
        output.line(f"  binary, not shown: {len(before or b'')} bytes, now {len(after)}")
        return
    old, new = _lines(before), _lines(after)
    if old == new and before is not None:
        output.line("  only white space or the encoding differs")
    for start in range(0, max(len(old), len(new)), _MAX_COMPARED_LINES):
        part = slice(start, start + _MAX_COMPARED_LINES)
        show_changed_lines(old[part], new[part], folded=folded)


def show_changed_lines(before: list[str], after: list[str], *, folded: bool = True) -> None:
    """`folded` breaks long lines, for a prompt that must hide nothing beyond the screen's edge."""
    rows = list(difflib.unified_diff(before, after, n=2, lineterm=""))[2:]
    for mark, run in groupby(rows, key=lambda row: row[0]):
        if folded and mark != "@":
            for row in run:
                output.code(row[1:], lead=mark, rest="\\", color=_COLORS.get(mark))
        else:
            output.lines(run, color=_COLORS.get(mark))


def _lines(data: bytes | None) -> list[str]:
    rows = (data or b"").removeprefix(BOM_UTF8).splitlines()
    return [row.decode(errors="replace").expandtabs(4) for row in rows]
