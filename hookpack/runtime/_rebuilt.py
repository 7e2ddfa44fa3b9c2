"""Look on the disk for proof that a tool makes a folder again, and for repositories inside one."""

from __future__ import annotations

import os

from hookpack.runtime._facts import build_output
from hookpack.runtime.files import read_start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator


def is_rebuilt(folder: str, entries: Collection[str] | None = None) -> bool:
    """By its top level alone, which is `entries`: see `repositories` for what may lie deeper."""
    try:
        entries = os.listdir(folder) if entries is None else entries
    except OSError:
        return False
    above, name = os.path.split(folder)
    if build_output.is_repository(entries) or any(map(build_output.is_environment_file, entries)):
        return False
    if name == "__pycache__":
        return all(_has_source(above, entry) for entry in entries)
    if build_output.VIRTUALENV_MARKER in entries:
        return build_output.looks_like_output_folder(name) or all(
            entry.lower() in build_output.VIRTUALENV_ENTRIES for entry in entries
        )
    if build_output.CACHE_TAG in entries:
        signature = build_output.CACHE_TAG_SIGNATURE
        return read_start(f"{folder}/{build_output.CACHE_TAG}", len(signature)) == signature
    return any(
        marker.partition("/")[0] in entries and os.path.isfile(f"{folder}/{marker}")
        for marker in build_output.INSTALL_MARKERS
    )


def is_compiled(path: str) -> bool:
    """A build leaves a program ready to run. One that is not, such as an upload, is data."""
    is_usable = os.access(path, os.X_OK) or build_output.looks_like_output_file(path)
    return is_usable and read_start(path, 32).startswith(build_output.COMPILED_STARTS)


def repositories(folder: str) -> Iterator[str]:
    """The outermost ones at or below `folder`, following no link. OSError if it cannot be read."""
    pending = [folder]
    while pending:
        current = pending.pop()
        entries = list(os.scandir(current))
        if build_output.is_repository({entry.name for entry in entries}):
            yield current
        else:
            pending += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]


def _has_source(folder: str, compiled: str) -> bool:
    return compiled.endswith(".pyc") and os.path.isfile(f"{folder}/{compiled.partition('.')[0]}.py")
