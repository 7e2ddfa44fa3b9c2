"""What a Subversion working copy holds that the server does not."""

from __future__ import annotations

import os

from hookpack.runtime._status import svn_rows
from hookpack.runtime.errors import PackError
from worktree.system import Status
from worktree.systems.subversion.command import svn
from worktree.systems.subversion.database import location


def read_status(root: str, detached: list[str]) -> Status:
    """`detached` names externals that svn takes for unversioned folders."""
    if not os.path.isfile(location(root)):
        raise PackError(f"{root} is no longer a Subversion working copy")
    svn(root, "info")  # Where this fails, a status would only warn, and seem clean.
    targets = [f"{os.path.join(root, name)}@" for name in ("", *detached)]
    rows = svn_rows(svn(root, "status", "--no-ignore", *targets), root)
    status = Status()
    for code, name in rows:
        item, properties, lock, conflict = code[0], code[1], code[5], code[6]
        leads_to_external = any(f"{each}/".startswith(f"{name}/") for each in detached)
        if item == "X" or (item == "?" and leads_to_external):
            _find_externals(root, name, status.working_copies, status.unknown)
        elif item in "?I":
            (status.unknown if item == "?" else status.ignored).append(name)
        elif (item + properties + conflict).strip():
            status.changed.append(name)
        if lock != " ":
            status.other.append(f"a lock on {name}")
    if any(code[2] == "L" for code, _ in rows):
        status.other.append("an unfinished svn command")
    if any(_has_shelves(f"{root}/{copy}") for copy in [".", *status.working_copies]):
        status.other.append("shelved changes")
    return status


def _find_externals(root: str, name: str, copies: list[str], unknown: list[str]) -> None:
    """svn does not look into the unversioned folders that lead to an external."""
    path = f"{root}/{name}"
    if os.path.isdir(f"{path}/.svn"):
        copies.append(name)
    elif os.path.isdir(path) and not os.path.islink(path):
        for child in sorted(os.listdir(path)):
            _find_externals(root, f"{name}/{child}", copies, unknown)
    elif os.path.lexists(path):
        unknown.append(name)


def _has_shelves(copy: str) -> bool:
    stores = (f"{copy}/.svn/shelves", f"{copy}/.svn/experimental/shelves")
    return any(files for store in stores for _, _, files in os.walk(store))
