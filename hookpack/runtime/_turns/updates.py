"""What Subversion or Mercurial knows of changed files."""

from __future__ import annotations

import os
import time

from hookpack.runtime import process
from hookpack.runtime._facts.mercurial import PLAIN_HG
from hookpack.runtime._turns.snapshot import GIT_TIMEOUT_S, is_git


def brought(root: str, changed: set[str], began: float) -> set[str]:
    """Those that are as a commit from before the turn has them. Nothing, if in doubt."""
    try:
        if os.path.isdir(f"{root}/.svn"):
            settled, touched = _subversion(root, began)
        elif os.path.isdir(f"{root}/.hg"):
            settled, touched = _mercurial(root, began)
        else:
            return set()
    except (OSError, SyntaxError):  # The second is how XML is refused.
        return set()
    found = changed & settled
    if found and touched is not None:
        found |= {path for path in changed - touched if not os.path.lexists(f"{root}/{path}")}
    return found


def unversioned(root: str, new: list[str]) -> list[str]:
    """Those of the files that a snapshot took for new which version control does not ignore."""
    try:
        if os.path.isdir(f"{root}/.svn"):
            rows = _ask(root, "svn", "status").splitlines()
            listed = [row[8:] for row in rows if row.startswith(b"?")]
        elif os.path.isdir(f"{root}/.hg"):
            listed = _ask(root, "hg", "status", "-0nu").split(b"\0")
        else:
            return new if is_git(root) else []
    except OSError:
        return []
    return sorted({os.fsdecode(path).replace(os.sep, "/") for path in listed}.intersection(new))


def _subversion(root: str, began: float) -> tuple[set[str], set[str] | None]:
    """Old, unmodified files, and the rest. Those are unknown after a commit, which may delete."""
    from xml.etree.ElementTree import fromstring

    start = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(began)) + f"{began % 1:.6f}"[1:]
    settled, touched, has_committed = set(), set(), False
    for entry in fromstring(_ask(root, "svn", "status", "--verbose", "--xml")).iter("entry"):
        path = entry.attrib["path"].replace(os.sep, "/")
        is_recent = entry.findtext("wc-status/commit/date", "") >= start
        has_committed |= is_recent
        if is_recent or entry.find("wc-status[@item='normal']") is None:
            touched.add(path)
        else:
            settled.add(path)
    return settled, None if has_committed else touched


def _mercurial(root: str, began: float) -> tuple[set[str], set[str]]:
    def files(*words: str) -> set[str]:
        return set(os.fsdecode(_ask(root, "hg", *words)).replace(os.sep, "/").split("\0"))

    recent = f"date('>{int(began)} 0')"
    committed = files("log", "--rev", recent, "--template", r"{files % '{file}\0'}")
    return files("status", "-0n", "--clean") - committed, files("status", "-0nrd") | committed


def _ask(root: str, *argv: str) -> bytes:
    env = {**os.environ, **PLAIN_HG, "HGRCPATH": ""}
    result = process.run(argv, cwd=root, timeout=GIT_TIMEOUT_S, env=env)
    if not result.ok:
        raise OSError(f"{argv[0]} {argv[1]} failed")
    return result.stdout
