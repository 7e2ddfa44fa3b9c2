"""Whether a scope's launcher and runtime are hookpack's own, and read the lock as we do."""

from hookpack.bundle.bundle import Bundle
from hookpack.bundle.metadata import RUNTIME_NAME
from hookpack.project.lock import Lock
from hookpack.project.scopes import Scope
from hookpack.project.signers import is_builtin
from hookpack.runtime._boot import check
from hookpack.runtime.files import read_start


def is_our_runtime(bundle: Bundle) -> bool:
    return bundle.metadata.name == RUNTIME_NAME and is_builtin(bundle)


def has_launcher(scope: Scope, runtime: Bundle) -> bool:
    wanted = runtime.files.get("run.sh", b"")
    found = read_start(str(scope.launcher_file), 2 * len(wanted) + 1)
    # It runs with either line ending, and Perforce gives each system its own.
    is_same = found in (wanted, wanted.replace(b"\n", b"\r\n"))
    return is_same and not scope.launcher_file.is_symlink()


def is_read_alike(data: bytes, lock: Lock) -> bool:
    """The launcher goes by lines, so TOML that means the same may not mean the same to it."""
    digests = {name: (pack.digest, pack.shared) for name, pack in lock.packs.items()}
    if lock.runtime:
        digests[check.RUNTIME] = lock.runtime.digest, False
    try:
        return digests == launchers_view(data)
    except ValueError:
        return False


def launchers_view(data: bytes) -> dict[str, tuple[str, bool]]:
    """Each ZIP's stem with its digest, and whether it is shared. ValueError if nothing runs."""
    return {name: (f"sha256:{code}", shared) for name, (code, shared) in check.locked(data).items()}
