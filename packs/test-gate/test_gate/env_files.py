"""Some suites delete `./.env`, which is in no commit. Nobody asked for the gate's run."""

from __future__ import annotations

import os
import stat

from hookpack.runtime._facts.build_output import is_environment_file
from hookpack.runtime._tools.folders import names_in
from hookpack.runtime.files import read_start, write_atomically

_MAX_BYTES = 1 << 20


class HeldEnvFiles:
    """Their contents stay in memory, since they are secret."""

    def __init__(self, folders: set[str]) -> None:
        self._held: dict[str, tuple[bytes, int]] = {}
        for folder in sorted(folders):
            for name in filter(is_environment_file, names_in(folder)):
                info = os.lstat(path := os.path.join(folder, name))
                if stat.S_ISREG(info.st_mode) and info.st_size < _MAX_BYTES:
                    self._held[path] = read_start(path, _MAX_BYTES), stat.S_IMODE(info.st_mode)

    def put_back(self) -> list[str]:
        """What to tell the user. A changed file is left, since the change may be their own."""
        notes = []
        for path, (data, mode) in self._held.items():
            if not os.path.lexists(path):
                write_atomically(path, data, mode)
                notes.append(f"the tests deleted {path}, and it was put back.")
            elif read_start(path, _MAX_BYTES) != data:
                notes.append(f"{path} changed while the tests ran. Check it.")
        return notes
