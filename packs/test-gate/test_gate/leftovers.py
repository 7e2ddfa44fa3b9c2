"""The files that a test run has added to the working copy, where nothing ignores them."""

from __future__ import annotations

import os

from hookpack.runtime._turns.snapshot import BUILD_FOLDERS
from hookpack.runtime._turns.updates import unversioned
from hookpack.runtime.files import read_start

# ELF, an archive of objects, and Mach-O.
_COMPILED = (b"\x7fELF", b"!<arch>\n", b"\xcf\xfa\xed\xfe")


def tidy(root: str, created: list[str]) -> list[str]:
    """Delete the programs that were compiled among the sources, and name what stays.

    Any other file may be one that a person saved while the tests ran.
    """
    kept = []
    for path in unversioned(root, created) if created else ():
        file = f"{root}/{path}"
        is_compiled = read_start(file, 8).startswith(_COMPILED) and not os.path.islink(file)
        if is_compiled and BUILD_FOLDERS.isdisjoint(path.split("/")):
            os.unlink(file)
        else:
            kept.append(path)
    return kept
