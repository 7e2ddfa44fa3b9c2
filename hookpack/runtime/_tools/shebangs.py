"""The language of a script that has no extension."""

from __future__ import annotations

import os

from hookpack.runtime.files import read_start

_ENDINGS = {
    **dict.fromkeys((b"sh", b"bash", b"dash", b"ksh"), ".sh"),
    b"python": ".py",
    b"node": ".js",
    b"ruby": ".rb",
    b"perl": ".pl",
}


def typed_name(path: str) -> str:
    """The file's name, with the ending that its first line calls for if it has none."""
    name = os.path.basename(path)
    first = b"" if "." in name else read_start(path, 200).partition(b"\n")[0]
    words = first[2:].split() if first.startswith(b"#!") else []
    programs = (word.rpartition(b"/")[2].rstrip(b"0123456789.") for word in words)
    return name + next((_ENDINGS[program] for program in programs if program in _ENDINGS), "")
