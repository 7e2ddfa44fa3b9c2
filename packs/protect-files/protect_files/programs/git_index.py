"""Most repositories track no secret. Their index shows that without the cost of starting git."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start
from protect_files import defaults

_MAX_BYTES = 2 << 20  # Past this, git is quicker.
# Versions 2 and 3 hold each path whole, with a NUL after it.
_HEADERS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_NAMES = {*defaults.SECRET_NAMES, *defaults.TELLING_ENDINGS, *defaults.TELLING_STARTS}


def may_track_secret(top: str) -> bool:
    """True in any doubt, as for a linked worktree or a split index."""
    folder = os.path.join(top, ".git")
    index = read_start(os.path.join(folder, "index"), _MAX_BYTES)
    if not index.startswith(_HEADERS) or len(index) == _MAX_BYTES:
        return True
    if any(name.startswith("sharedindex.") for name in os.listdir(folder)):
        return True
    text = index.lower().decode("latin-1")
    return "secrets/" in text or any(_has_name(text, part) for part in _NAMES)


def _has_name(index: str, part: str) -> bool:
    at = -1
    while (at := index.find(part, at + 1)) >= 0:
        rest = index[at : index.find("\0", at)]
        is_inside_word = part == "id_" and index[at - 1] in "abcdefghijklmnopqrstuvwxyz"
        if "/" not in rest and not is_inside_word and defaults.may_be_secret(rest):
            return True
    return False
