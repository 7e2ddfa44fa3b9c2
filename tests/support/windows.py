"""Windows' path rules on this system, for as long as a test lasts. `C:` is a scratch folder.

Only paths are imitated: `ntpath`, a disk that ignores case, and the variables that name HOME.
"""

import ntpath
import os
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock

_TAKE_A_PATH = ("stat", "lstat", "access", "readlink", "listdir")


@contextmanager
def windows_paths(disk, **variables):
    """Names on `disk` must be in lower case. Import what the test needs beforehand."""

    def local(path):
        if isinstance(path, str) and path[:2].upper() == "C:":
            return str(disk) + ntpath.normpath(path)[2:].replace("\\", "/").lower()
        return path

    def translated(call):
        return lambda path, *rest, **named: call(local(path), *rest, **named)

    @contextmanager
    def scandir(path, real=os.scandir):
        with real(local(path)) as entries:
            yield [_entry(path, entry) for entry in entries]

    calls = {name: translated(getattr(os, name)) for name in _TAKE_A_PATH}
    with (
        mock.patch.dict(os.environ, variables),
        mock.patch.multiple(os, path=ntpath, sep="\\", pathsep=";", scandir=scandir, **calls),
        mock.patch("builtins.open", translated(open)),
        mock.patch.object(ntpath, "realpath", ntpath.normpath),
    ):
        yield


def _entry(folder, entry):
    return SimpleNamespace(
        name=entry.name,
        path=ntpath.join(folder, entry.name),
        is_dir=entry.is_dir,
        is_symlink=entry.is_symlink,
    )
