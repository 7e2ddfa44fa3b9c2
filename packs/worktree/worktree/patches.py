"""Find the files in a rebuilt folder that its tool did not write, such as a patched dependency.

A wrong yes only keeps the folder in the trash for a while.
"""

from __future__ import annotations

import csv
import glob
import os

from hookpack.runtime._facts import build_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_CACHES = ("__pycache__", ".cache", ".vite", ".vite-temp", ".vitest", ".tmp")
_SAME_MOMENT_S = 0.05
_SAME_INSTALL_S = 30


def patched_files(folder: str) -> Iterator[str]:
    if os.path.isfile(os.path.join(folder, build_output.VIRTUALENV_MARKER)):
        return _in_virtualenv(folder)
    markers = [os.path.join(folder, name) for name in build_output.INSTALL_MARKERS]
    installs = [os.stat(marker).st_mtime for marker in markers if os.path.isfile(marker)]
    if installs and not os.path.isfile(os.path.join(folder, build_output.NUGET_MARKER)):
        return _in_packages(folder, max(installs))
    if os.path.isfile(os.path.join(folder, build_output.CACHE_TAG)):
        return _beside_cache_tag(folder)
    return iter(())


def _in_virtualenv(folder: str) -> Iterator[str]:
    """Each package's RECORD lists its files, and is written after them."""
    installed_at, sites = {}, set()
    for layout in ("lib/*/site-packages", "Lib/site-packages"):
        for record in glob.glob(f"{glob.escape(folder)}/{layout}/*.dist-info/RECORD"):
            site, moment = os.path.dirname(os.path.dirname(record)), os.stat(record).st_mtime
            sites.add(os.path.normpath(site) + os.sep)
            with open(record, encoding="utf-8", errors="replace", newline="") as file:
                for row in filter(None, csv.reader(file)):
                    installed_at[os.path.normpath(os.path.join(site, row[0]))] = moment
    made_at = os.stat(os.path.join(folder, build_output.VIRTUALENV_MARKER)).st_mtime
    for path, info in _files(folder):
        if path in installed_at:
            is_patched = info.st_mtime > installed_at[path] + _SAME_MOMENT_S
        elif path.startswith(tuple(sites)) and "_virtualenv." not in path:
            is_patched = True
        else:
            is_patched = info.st_mtime > made_at + _SAME_INSTALL_S
        if is_patched:
            yield path


def _in_packages(folder: str, installed_at: float) -> Iterator[str]:
    """The marker is written last. A later install writes it again, but not each manifest."""
    unpacked_at = {folder: installed_at}

    def start_of(above: str) -> float:
        if above not in unpacked_at:
            manifest = os.path.join(above, "package.json")
            is_package = os.path.isfile(manifest)
            unpacked_at[above] = (
                os.stat(manifest).st_mtime if is_package else start_of(os.path.dirname(above))
            )
        return unpacked_at[above]

    for path, info in _files(folder):
        is_shared = info.st_nlink > 1  # With pnpm's store, whose times say nothing.
        latest = installed_at if is_shared else start_of(os.path.dirname(path)) + _SAME_INSTALL_S
        if info.st_mtime > min(latest, installed_at) + _SAME_MOMENT_S:
            yield path


def _beside_cache_tag(folder: str) -> Iterator[str]:
    """A cache is written all the time, so only a file that is left at its top stands out."""
    for entry in os.scandir(folder):
        is_usual = entry.name.startswith(".") or entry.name in (build_output.CACHE_TAG, "README.md")
        if entry.is_file(follow_symlinks=False) and not is_usual:
            yield entry.path


def _files(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    pending = [folder]
    while pending:
        for entry in list(os.scandir(pending.pop())):
            if entry.is_file(follow_symlinks=False):
                yield entry.path, entry.stat(follow_symlinks=False)
            elif entry.is_dir(follow_symlinks=False) and entry.name not in _CACHES:
                pending.append(entry.path)
