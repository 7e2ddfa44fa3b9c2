"""A marker that is written into a file would replace the real value."""

from __future__ import annotations

from hookpack.runtime._masking import MARKER_START
from hookpack.runtime.files import read_start
from protect_files.policy import MARKER, Finding

_MAX_BYTES = 16 << 20


def marker_written(text: str, path: str) -> Finding | None:
    """Unless the file has that very marker already, as a page about masking may."""
    held = read_start(path, _MAX_BYTES).decode(errors="replace")
    for rest in text.split(MARKER_START)[1:]:
        label, closed, _ = rest[:500].partition("]")
        if closed and label != "..." and (marker := f"{MARKER_START}{label}]") not in held:
            return Finding(path, MARKER, "markers", note=marker)
    return None
