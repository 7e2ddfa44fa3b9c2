"""Finding the folders with configuration below the top, in bounded time.

Git's index lists every tracked path, and is searched as bytes. For the rest there is a walk,
nearest folders first, that stops after a fixed amount of work.
"""

import mmap
import os
import posixpath
from collections import deque
from collections.abc import Iterator

from hookpack.audit.scan_state import Scan
from hookpack.diagnostics import Place

MAX_FOLDERS = 250
MAX_ENTRIES = 2500
MAX_ENTRIES_IN_FOLDER = 500
_WANTED = (
    ".claude CLAUDE.md CLAUDE.local.md .mcp.json .claude-plugin .codex .gemini .cursor".split()
)
_SKIPPED = frozenset(".git .hg .svn .jj node_modules .venv .tox __pycache__ .claude".split())
_ENTRY_HEADER = 62
_MARKERS = b"/.claude/ /CLAUDE. /.mcp.json /.claude-plugin/ /.codex/ /.gemini/ /.cursor/".split()


def nested_folders(scan: Scan) -> list[str]:
    """The folders below the top that hold something for the client."""
    if scan.nested is None:
        scan.nested = sorted({*_tracked(scan), *_walked(scan)} - {""})
    return scan.nested


def _tracked(scan: Scan) -> Iterator[str]:
    path = os.path.join(scan.tree.root, ".git", "index")
    if scan.tree.relative(path) is None or not os.path.isfile(path):
        return
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if data[4:8] == b"\0\0\0\4":
                yield from _compressed_folders(data)
                return
            for marker in _MARKERS:
                position = data.find(marker)
                while position > 0:
                    if folder := _folder_at(data, position):
                        yield folder
                    position = data.find(marker, position + 1)
    except (OSError, ValueError, IndexError):
        return  # The walk still runs, and says if it does not finish.


def _folder_at(data: mmap.mmap, position: int) -> str | None:
    """A path follows two bytes that hold its length, and ends at a zero."""
    end = data.find(b"\0", position)
    for start in range(position, max(_ENTRY_HEADER, end - 0xFFF), -1):
        if int.from_bytes(data[start - 2 : start]) & 0xFFF == end - start:
            name = data[start:position]
            if (start - _ENTRY_HEADER - 12) % 8 in (0, 2) and b"\0" not in name:
                return os.fsdecode(name)
    return None


def _compressed_folders(data: mmap.mmap) -> Iterator[str]:
    """Version 4 stores each path as a change to the one before, so all must be read."""
    position, path = 12, b""
    for _ in range(int.from_bytes(data[8:12])):
        position += _ENTRY_HEADER + (2 if data[position + 60] & 0x40 else 0)
        dropped = data[position] & 0x7F
        while data[position] & 0x80 and dropped <= len(path):
            position += 1
            dropped = (dropped + 1) << 7 | data[position] & 0x7F
        if (end := data.find(b"\0", position + 1)) < 0:
            return
        path, position = path[: len(path) - dropped] + data[position + 1 : end], end + 1
        for marker in _MARKERS:
            if marker in path:
                yield os.fsdecode(path.partition(marker)[0])


def _walked(scan: Scan) -> Iterator[str]:
    waiting, missed = deque([""]), []
    folders = entries = 0
    while waiting and folders < MAX_FOLDERS and entries < MAX_ENTRIES:
        folder = waiting.popleft()
        path = os.path.join(scan.tree.root, folder)
        scan.tree.watch(path)
        names, children, complete = _look(path)
        folders, entries = folders + 1, entries + len(names)
        if complete:
            found = not names.isdisjoint(_WANTED)
        else:
            found = any(os.path.lexists(os.path.join(path, name)) for name in _WANTED)
            missed.append(folder)
        if found:
            yield folder
        waiting.extend(posixpath.join(folder, name) for name in sorted(children))
    if missed := [*missed, *waiting]:
        # Without an index, what is left out may well have come with the folder.
        indexed = scan.tree.is_file(".git/index")
        files = "untracked files" if indexed else "files"
        detail = f"{files} were not searched in {missed[0] or '.'}"
        more = f" and {len(missed) - 1} other folders" if missed[1:] else ""
        level = "low" if indexed else None
        scan.report("search-cut-short", Place(missed[0] or ".", 1), (), detail + more, level)


def _look(path: str) -> tuple[set[str], list[str], bool]:
    names, children = set[str](), list[str]()
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                if len(names) == MAX_ENTRIES_IN_FOLDER:
                    return names, children, False
                names.add(entry.name)
                if entry.name not in _SKIPPED and entry.is_dir(follow_symlinks=False):
                    children.append(entry.name)
    except OSError:
        return names, children, False
    return names, children, True
