"""The content that files had at the start of a turn: from git, or kept here if uncommitted."""

from __future__ import annotations

import os

from hookpack.runtime import _git
from hookpack.runtime._facts.secrets import is_secret_path
from hookpack.runtime._turns import snapshot
from hookpack.runtime.errors import NamingFile
from hookpack.runtime.files import read_start

MAX_KEPT = 64 << 20


class Originals:
    """One file of contents end to end. `places` has the offset and size for each content id."""

    def __init__(self, root: str, path: str, places: dict[str, list[int]]) -> None:
        self.root = root
        self.path = path
        self.places = places

    def keep(self, files: dict[str, str], project: str) -> None:
        """Forget the rest. A file with a secret, or too large to have been hashed, is not kept."""
        self.places = {name: self.places[name] for name in files.values() if name in self.places}
        is_there = os.access(self.path, os.F_OK)
        if is_there and (not self.places or os.stat(self.path).st_size > MAX_KEPT):
            os.unlink(self.path)
        if not os.access(self.path, os.F_OK):
            self.places = {}
        wanted = {name: path for path, name in files.items() if _is_hash(name)}
        missing = [(name, path) for name, path in wanted.items() if name not in self.places]
        if not missing:
            return
        from hookpack.runtime._masking.outgoing import masker_for

        masker = masker_for(project)
        with NamingFile(self.path), open(self.path, "ab", opener=_privately) as file:
            for name, path in missing:
                if not is_secret_path(path) and file.tell() < MAX_KEPT:
                    data = read_start(f"{self.root}/{path}", snapshot.MAX_HASHED_FILE)
                    if masker and masker.spans(data):
                        continue
                    self.places[name] = [file.tell(), len(data)]
                    file.write(data)

    def read(self, path: str, name: str) -> bytes | None:
        """The content with this id, as the working copy would hold it at `path`; None if lost."""
        blob = name.removesuffix(snapshot.EXECUTABLE)
        if name in self.places and os.access(self.path, os.R_OK):
            with open(self.path, "rb") as file:
                file.seek(self.places[name][0])
                data = file.read(self.places[name][1])
            if snapshot.blob_id(data) == blob:
                return data
        if not _is_hash(name) or not snapshot.is_git(self.root):
            return None
        words = ("cat-file", "--filters", f"--path={path}", blob)
        result = _git.query(self.root, *words, timeout=snapshot.GIT_TIMEOUT_S)
        return result.stdout if result.ok else None


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _is_hash(name: str) -> bool:
    return len(name) >= 40 and " " not in name
