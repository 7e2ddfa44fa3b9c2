"""Run `svn` so that it never prompts and understands every file name."""

from __future__ import annotations

import os
import sys

from hookpack.runtime._status import SVN_LOCALE
from worktree.programs import output


def svn(folder: str, *args: str) -> str:
    locale = SVN_LOCALE if sys.getfilesystemencoding() == "utf-8" else {}
    return output(["svn", "--non-interactive", *args], folder, {**os.environ, **locale})


def svn_each(folder: str, names: list[str], *args: str) -> None:
    """Run a command on names relative to `folder`, in batches that fit any command line."""
    for start in range(0, len(names), 100):
        svn(folder, *args, "--", *map(target, names[start : start + 100]))


def target(name: str) -> str:
    """svn takes what follows the last @ for a revision, and a leading ^/ for a URL."""
    return f"./{name}@"
