"""Read what the status commands of git, Mercurial and Subversion print, as codes and names."""

from __future__ import annotations

import os
import sys

from hookpack.runtime.paths import relative

# Python reads the C locale as UTF-8; svn reads it as ASCII and refuses other names.
SVN_LOCALE = {"LC_ALL": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}


def git_rows(output: str) -> list[tuple[str, str]]:
    """Of `status --porcelain -z --no-renames`. A code has two letters."""
    return [(row[:2], row[3:]) for row in output.split("\0")[:-1]]


def hg_rows(output: str) -> list[tuple[str, str]]:
    """Of `status -0`. A code has one letter."""
    return [(row[0], row[2:].replace(os.sep, "/")) for row in output.split("\0")[:-1]]


def svn_rows(output: str, top: str) -> list[tuple[str, str]]:
    """Of a `status` that was given absolute paths. A code has the seven columns of `svn help st`.

    Headings, and notes on a move or a conflict, have no such path.
    """
    rows = []
    for line in output.replace("\r\n", "\n").split("\n"):
        if line[7:8] == " " and os.path.isabs(line[8:]):
            rows.append((line[:7], relative(line[8:], top) or "."))
    return rows
