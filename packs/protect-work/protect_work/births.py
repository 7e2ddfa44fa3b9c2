"""Tell from the disk's own times that the agent's commands made a file, as a build or tar does."""

from __future__ import annotations

import os
import sys

from hookpack.runtime import paths
from hookpack.runtime._facts.build_output import looks_like_output_folder
from hookpack.runtime.files import changed_ns
from protect_work.signs import may_bring_back, words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.runs import Run, Runs

_MERGING = (b"merge", b"mergetool", b"rebase", b"graft")
_PACKING = (b"build", b"pack", b"package")
_PACKAGES = (".gem", ".nupkg", ".tar.gz", ".tgz", ".vsix", ".whl")


class Births:
    def __init__(self, runs: Runs, root: str) -> None:
        self._runs = runs
        self._root = root
        self._is_made: dict[str, bool] = {}
        self._by_moment: dict[int, Run | None] = {}

    def was_generated(self, path: str, changed: int, is_ignored: bool) -> bool:
        """Whether the file, as it was at `changed`, came from the agent's commands alone.

        The user may save a file while a command runs. So it must also be ignored, or named by the
        command, or in a folder that a command made, or a package, whose name the packer chooses.
        """
        born = birth_ns(path)
        maker = self._run_at(min(born, changed))  # An editing tool replaces the file.
        if not maker or not self._run_at(changed):
            return False
        folder, name = os.path.split(path)
        is_package = name.endswith(_PACKAGES) and not words_of(maker.command).isdisjoint(_PACKING)
        return is_ignored or is_package or name in maker.command or self._made(folder)

    def was_left_by_merge(self, changed: int) -> bool:
        run = self._run_at(changed)
        return run is not None and not words_of(run.command).isdisjoint(_MERGING)

    def is_untouched_clone(self, marker: str) -> bool:
        """Whether one command made a repository. A mere status rewrites its index."""
        maker = self._run_at(birth_ns(marker))
        return maker is not None and all(
            changed_ns(os.lstat(os.path.join(folder, name))) <= maker.end
            for folder, _, names in os.walk(marker)
            for name in names
            if name != "index"
        )

    def is_in_own_output(self, path: str) -> bool:
        """Whether the agent's commands made a folder above it that is named like build output."""
        folders = paths.ancestors(path, self._root)[1:-1]
        return any(
            looks_like_output_folder(os.path.basename(folder)) and self._made(folder)
            for folder in folders
        )

    def _made(self, folder: str) -> bool:
        if folder not in self._is_made:
            self._is_made[folder] = folder != self._root and bool(self._run_at(birth_ns(folder)))
        return self._is_made[folder]

    def _run_at(self, moment: int) -> Run | None:
        if moment not in self._by_moment:
            run = self._runs.at(moment)
            self._by_moment[moment] = run if run and not may_bring_back(run.command) else None
        return self._by_moment[moment]


def birth_ns(path: str) -> int:
    """When a file or folder was made; 0 where the system does not say."""
    if sys.platform == "linux":
        return _linux_birth_ns(path)
    info = os.lstat(path)
    return int(getattr(info, "st_birthtime", info.st_ctime) * 1e9)


def _linux_birth_ns(path: str) -> int:
    """By statx(2), which `os` lacks before Python 3.15."""
    import ctypes
    import struct

    at_cwd, no_follow, birth_time, birth_offset = -100, 0x100, 0x800, 80
    statx, answer = getattr(ctypes.pythonapi, "statx", None), ctypes.create_string_buffer(256)
    if not statx or statx(at_cwd, os.fsencode(path), no_follow, birth_time, answer):
        return 0
    (fields,) = struct.unpack_from("I", answer)
    seconds, nanoseconds = struct.unpack_from("qI", answer, birth_offset)
    return int(seconds * 10**9 + nanoseconds) if fields & birth_time else 0
