"""Decide whether a tree holds work. What is not known to be disposable is work."""

from __future__ import annotations

import os

from hookpack.runtime.paths import VCS_MARKERS
from worktree.extras import fingerprint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from worktree.records import Record
    from worktree.system import Status

_BUILD_FOLDERS = frozenset(
    """__pycache__ .build .cache .dart_tool .eggs .gradle .hypothesis .mypy_cache .next .nox .nuxt
    .parcel-cache .pytest_cache .ruff_cache .svelte-kit .tox .turbo .venv .vs _build bin binaries
    bower_components build cmakefiles coverage debug deriveddata deriveddatacache dist htmlcov
    intermediate node_modules obj out pods release target venv""".split()
)
_BUILD_FOLDER_PREFIXES = ("bazel-", "build-", "cmake-build-")
_BUILD_SUFFIXES = tuple(
    """.a .class .coverage .d .dll .ds_store .dylib .egg-info .eslintcache .exe .gcda .gcno .ilk
    .jar .la .lib .lo .log .o .obj .pch .pdb .pyc .pyd .pyo .so .tsbuildinfo .war
    thumbs.db""".split()
)
_SHOWN = 5


def describe(record: Record, status: Status) -> str:
    """The work in a few words; "" if there is none."""
    top, placed = record.path, record.placed
    now = {name: fingerprint(os.path.join(top, name)) for name in placed}
    files = {name for name in placed if now[name] not in ("", placed[name])}
    files.update(name for name in status.changed if name not in placed or not now[name])
    ignored = _fold_output(top, [name.rstrip("/") for name in status.ignored])
    for names, are_ignored in ((status.unknown, False), (ignored, True)):
        for name in names:
            found = _files(top, name.rstrip("/"), are_ignored)
            files.update(each for each in found if each not in placed)
    parts = sorted(files)[:_SHOWN]
    if len(files) > _SHOWN:
        parts.append(f"{len(files) - _SHOWN} more files")
    return ", ".join([*parts, *status.other])


def _files(top: str, start: str, is_ignored: bool) -> Iterator[str]:
    """The files at or below `start`, less build output."""
    pending = [start]
    while pending:
        name = pending.pop()
        path = os.path.join(top, name)
        is_dir = os.path.isdir(path) and not os.path.islink(path)
        base = name.rpartition("/")[2].lower()
        if base in VCS_MARKERS:
            yield name
        elif base == "__pycache__" or (is_ignored and _is_output(base, os.path.isdir(path))):
            if is_dir:
                pending += [f"{name}/{each}" for each in os.listdir(path) if _is_precious(each)]
        elif is_dir:
            pending += [f"{name}/{each}" for each in os.listdir(path)]
        else:
            yield name


def _is_output(base: str, is_dir: bool) -> bool:
    if is_dir:
        named = base in _BUILD_FOLDERS or base.startswith(_BUILD_FOLDER_PREFIXES)
        return named or base.endswith(".egg-info")
    return base.endswith(_BUILD_SUFFIXES) and not _is_precious(base)


def _fold_output(top: str, ignored: list[str]) -> set[str]:
    """Mercurial and Perforce list an ignored folder's files one by one: name the folder instead.

    A `bin` or `build` that also holds versioned files is source, whatever it is called.
    """
    listed, folded = set(ignored), set()
    is_all_ignored: dict[str, bool] = {}
    for name in ignored:
        parts = name.split("/")
        depths = (n for n in range(1, len(parts)) if _is_output(parts[n - 1].lower(), True))
        for folder in ("/".join(parts[:depth]) for depth in depths):
            if folder not in is_all_ignored:
                is_all_ignored[folder] = listed.issuperset(_files(top, folder, False))
            if is_all_ignored[folder]:
                folded.add(folder)
                break
        else:
            folded.add(name)
    return folded


def _is_precious(base: str) -> bool:
    return base in VCS_MARKERS or base.startswith(".env") or base.endswith(".env")
