"""What a project's own files say, for a pack of a wider scope. None of it is taken on trust."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime._boot.loader import checksum
from hookpack.runtime.fastjson import loads
from hookpack.runtime.files import read_start
from hookpack.runtime.state import expire, state_dir, state_path

_MAX_FILE = 16 << 20


def settings_beside(folder: str) -> bytes:
    """The settings file that holds the entries of this folder of packs."""
    name = paths.LOCAL_SETTINGS if folder.endswith(".local") else paths.SETTINGS
    return read_start(os.path.join(os.path.dirname(folder), name), _MAX_FILE)


def project_sets(variable: str, project: str) -> bool:
    """Whether the value may come from a project's settings, rather than from the user."""
    from hookpack.runtime._worktrees import main_checkout

    top = paths.work_root(project, project)
    own = os.path.realpath(os.path.join(paths.home(), ".claude", paths.SETTINGS))
    for folder in {project, top, main_checkout(top) or top}:
        for name in paths.SETTINGS_NAMES:
            path = os.path.join(folder, ".claude", name)
            data = b"" if os.path.realpath(path) == own else read_start(path, _MAX_FILE)
            try:
                if variable in map(str.upper, loads(data or b"{}").get("env") or ()):
                    return True
            except (AttributeError, RecursionError, TypeError, ValueError):
                return True  # The client may have loaded it before it was damaged.
    return False


def runs_in(folder: str, pack: str) -> bool:
    """Whether that folder holds a whole copy of the pack, which its settings start."""
    lock = read_start(f"{folder}/lock.toml", _MAX_FILE)
    if f"[packs.{pack}]".encode() not in lock:
        return False
    from hookpack.runtime._consent import refusal_path

    # After a no, the launch gate starts the client without the project's settings.
    project = os.path.realpath(os.path.dirname(os.path.dirname(folder)))
    settings = settings_beside(folder)
    if os.access(refusal_path(project), os.F_OK) or b". ./run.sh" not in settings:
        return False
    launcher = read_start(f"{folder}/run.sh", _MAX_FILE)
    # A launcher that has once checked this lock runs from its cache, whatever the ZIPs become.
    verdict = state_path("checked", f"{pack}-{checksum(lock + launcher)}")
    if os.access(verdict, os.F_OK):
        return True
    if not _is_whole(folder, pack, lock, launcher):
        return False
    try:
        if launcher:
            expire(state_dir("checked"))
            open(verdict, "wb").close()
    except OSError:
        pass  # Then it is checked each time.
    return True


def _is_whole(folder: str, pack: str, lock: bytes, launcher: bytes) -> bool:
    from hookpack.runtime._boot import check

    try:
        digests = {name: digest for name, (digest, _) in check.locked(lock).items()}
        if check.RUNTIME not in digests:  # Format 1, in which each pack is a folder.
            rows = check.contents(f"{folder}/{pack}/{check.SUMS}").decode().splitlines()
            names = [check.SUMS, *(row[66:] for row in rows)]
            files = {name: read_start(f"{folder}/{pack}/{name}", _MAX_FILE) for name in names}
            return "run.sh" in check.checked(files, digests[pack])
        runtime = check.unzipped(f"{folder}/{check.RUNTIME}.zip", digests[check.RUNTIME])
        check.unzipped(f"{folder}/{pack}.zip", digests[pack])
    except Exception:  # A damaged ZIP raises errors of many kinds.
        return False
    return runtime.get("run.sh") == launcher.replace(b"\r\n", b"\n")
