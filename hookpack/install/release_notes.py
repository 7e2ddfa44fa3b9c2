"""What a pack's own changelog says of an upgrade."""

from collections.abc import Mapping

_NAMES = ("changelog.md", "changes.md", "release_notes.md", "news.md", "changelog")
_MAX_LINES = 20
_MAX_WIDTH = 300


def release_notes(old: Mapping[str, bytes], new: Mapping[str, bytes]) -> list[str]:
    """From the first line that the changelog has gained to the last, whatever its layout."""
    name = next((path for path in sorted(new) if path.lower() in _NAMES), "")
    before, after = _lines(old.get(name, b"")), _lines(new.get(name, b""))
    start = _common_start(before, after)
    end = len(after) - _common_start(before[start:][::-1], after[start:][::-1])
    notes = [line[:_MAX_WIDTH] for line in after[start:end]]
    if len(notes) > _MAX_LINES:
        return [*notes[:_MAX_LINES], f"and {len(notes) - _MAX_LINES} more lines in {name}"]
    return notes


def _lines(data: bytes) -> list[str]:
    return list(filter(None, map(str.strip, data.decode("utf-8-sig", "replace").splitlines())))


def _common_start(first: list[str], second: list[str]) -> int:
    differing = (
        at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1]
    )
    return next(differing, min(len(first), len(second)))
