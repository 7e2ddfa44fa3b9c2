"""A look at git's stored settings, which spares most pushes a call of git."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.files import read_start
from protect_work.places import store_of


def may_change_pushes(cwd: str) -> bool:
    """Whether a remote may have a refspec of its own for pushes, or be a mirror."""
    marker = paths.find_upward(os.path.normpath(cwd), (".git",))
    files = [f"{paths.home()}/.gitconfig", f"{paths.home()}/.config/git/config"]
    files += [f"{store_of(marker)}/config"] if marker else []
    text = b"".join(read_start(file, 1 << 20) for file in files).lower().translate(None, b" \t")
    return any(sign in text for sign in (b"\npush=", b"\nmirror", b"[include"))
