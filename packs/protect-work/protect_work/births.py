"""Tell from the disk's own times that the agent's commands made a file, as a build or tar does."""

from __future__ import annotations

import os
import sys

from hookpack.runtime import paths
from hookpack.runtime._facts.build_output import looks_like_output_folder
from hookpack.runtime.files import changed_ns
from protect_work.signs import words_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.runs import Run, Runs

# What such a command makes may be the user's work, come back as a new file.
_RETURNING = b"stash unshelve apply am patch mv move".split()
_COPYING = b"cp copy rsync cf czf cvf czvf".split()  # The last four are how tar packs.
_DISCARDING = b"rm remove clean".split()


class Births:
    def __init__(self, runs: Runs, root: str) -> None:
        self._runs = runs
        self._root = root
        self._makers: dict[str, Run | None] = {}
        self._by_moment: dict[int, Run | None] = {}

    def was_generated(self, path: str, changed: int, is_ignored: bool) -> bool:
        """Whether the file, as it was at `changed`, came from the agent's commands alone.

        The user may save a file while a command runs. So it must also be ignored, or named by the
        command, or in a folder that a command made.
        """
        born = birth_ns(path)
        maker = self._run_at(min(born, changed))  # An editing tool replaces the file.
        if not maker or not self._run_at(changed):
            return False
        folder, name = os.path.split(path)
        return is_ignored or name in maker.command or self._made(folder)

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
        if folder not in self._makers:
            self._makers[folder] = None if folder == self._root else self._run_at(birth_ns(folder))
        return self._makers[folder] is not None

    def _run_at(self, moment: int) -> Run | None:
        if moment not in self._by_moment:
            run = self._runs.at(moment)
            self._by_moment[moment] = run if run and not _may_bring_back(run.command) else None
        return self._by_moment[moment]


def _may_bring_back(command: str) -> bool:
    words = words_of(command)
    is_moving = not words.isdisjoint(_COPYING) and not words.isdisjoint(_DISCARDING)
    return is_moving or not words.isdisjoint(_RETURNING)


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
