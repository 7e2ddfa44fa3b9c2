"""Downloaded bundles, named by their digest. Anything here can be deleted at any time."""

import contextlib
import os
from pathlib import Path

from platformdirs import user_cache_path

from hookpack.bundle.manifest import digest_of
from hookpack.index.registry import Archive
from hookpack.runtime.files import read_start, write_atomically

MAX_CACHE_BYTES = 256 * 2**20


def cache_dir(part: str) -> Path:
    """Unlike the state, it may be moved by a variable: all that comes out of it is verified."""
    root = user_cache_path("hookpack", appauthor=False)
    root.mkdir(0o700, parents=True, exist_ok=True)
    (root / part).mkdir(exist_ok=True)
    return root / part


def cached_archive(archive: Archive) -> bytes | None:
    with contextlib.suppress(OSError):
        data = read_start(str(_file(archive)), archive.size)
        if digest_of(data) == archive.digest:
            os.utime(_file(archive))
            return data
    return None


def keep_archive(archive: Archive, data: bytes) -> None:
    """Past the cap, those unused for longest go. A cache that cannot be written is no error."""
    with contextlib.suppress(OSError):
        write_atomically(_file(archive), data, durable=False)
        files = [(path.stat(), path) for path in cache_dir("bundles").iterdir()]
        total = 0
        for status, path in sorted(files, key=lambda pair: -pair[0].st_mtime):
            total += status.st_size
            if total > MAX_CACHE_BYTES:
                path.unlink()


def _file(archive: Archive) -> Path:
    return cache_dir("bundles") / f"{archive.digest.removeprefix('sha256:')}.zip"
