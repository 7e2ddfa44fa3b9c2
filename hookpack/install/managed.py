"""Making the managed folder ready for users who can read it and not write it."""

import contextlib
import os
from collections.abc import Iterator

from hookpack.bundle.folder import write_folder
from hookpack.errors import HookpackError
from hookpack.project.copies import installed_bundle
from hookpack.project.lock import Lock
from hookpack.project.managed import is_unpacked, unpacked_folder
from hookpack.project.scopes import Scope
from hookpack.runtime.files import delete_folder


@contextlib.contextmanager
def readable_by_all(scope: Scope) -> Iterator[None]:
    """An administrator's own umask often keeps everyone else out."""
    if not scope.is_managed:
        yield
        return
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)


def prepare_folder(scope: Scope, lock: Lock | None) -> None:
    """Unpack other people's packs and compile the rest, as hooks elsewhere do under HOME."""
    packs = lock.packs if lock else {}
    wanted = set()
    for name, locked in packs.items():
        if locked.shared:
            continue
        with contextlib.suppress(HookpackError):  # `verify` reports a damaged pack.
            bundle = installed_bundle(scope, name, locked)
            folder = unpacked_folder(scope, bundle)
            wanted.add(folder.parent)
            if not is_unpacked(scope, bundle):
                delete_folder(folder.parent)
                write_folder(bundle.files, folder)
                for path in bundle.files:
                    (folder / path).chmod(0o755)  # A hook may start any file.
    for folder in set(scope.folder.glob("packs/*")) - wanted:
        delete_folder(folder)
    with contextlib.suppress(OSError):
        (scope.folder / "packs").rmdir()
    delete_folder(scope.folder / "bytecode")
    if packs:
        from hookpack.index.sources import share_revocations
        from hookpack.project.launch import probe_launcher

        share_revocations()
        probe_launcher(scope)  # If it fails here, hooks check the ZIPs at every run.
    else:
        scope.target_file.unlink(missing_ok=True)
