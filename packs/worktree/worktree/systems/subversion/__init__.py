"""Subversion: a second working copy, made from the first where that is safe."""

from __future__ import annotations

import os
import sqlite3
import sys
from contextlib import closing

from hookpack.runtime.errors import PackError
from hookpack.runtime.files import delete_folder
from hookpack.runtime.paths import ancestors
from worktree.system import System
from worktree.systems.subversion import database
from worktree.systems.subversion.copying import copy_working_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from worktree.system import Status, Tree

_HALF_A_BLOCK = 2048


class Subversion(System):
    marker = ".svn"

    def find_root(self, cwd: str) -> str | None:
        root = _nearest_copy(cwd)
        while root and (outer := _nearest_copy(os.path.dirname(root))) and outer != root:
            if not _is_external(root, outer):
                break
            root = outer
        return root

    def size(self, tree: Tree) -> int | None:
        return _size(_origin(tree), tree.paths)

    def create(self, tree: Tree) -> None:
        # Versioned settings stay versioned, whatever else is left out.
        paths = [*tree.paths, ".claude"] if tree.paths else []
        try:
            copy_working_copy(_origin(tree), tree.path, paths)
        except (database.UnsafeError, sqlite3.Error, OSError) as reason:
            _check_out_instead(tree, paths, f"cannot copy {_origin(tree)}: {reason}")
        for path in tree.paths:
            if not os.path.isdir(os.path.join(tree.path, path)):
                raise PackError(
                    f"worktree.paths names '{path}', which is not a committed folder of "
                    f"{tree.source}. Correct the option, or `svn update` that folder."
                )

    def status(self, tree: Tree) -> Status:
        from worktree.systems.subversion.status import read_status

        return read_status(tree.path, tree.data.get("detached", []))


def _origin(tree: Tree) -> str:
    """A tree made from inside another starts at that one's revisions."""
    return str(tree.data.get("started_in", tree.source))


def _check_out_instead(tree: Tree, paths: list[str], why: str) -> None:
    from worktree.systems.subversion.checkout import check_out

    print(f"worktree: {why}; checking out instead", file=sys.stderr)
    try:
        delete_folder(tree.path)
        os.mkdir(tree.path, 0o700)
        tree.data["detached"] = check_out(_origin(tree), tree.path, paths)
        tree.save()
    except (PackError, sqlite3.Error, OSError) as error:
        raise PackError(
            f"{why}. A checkout failed too: {error}\n"
            "Run `svn cleanup` and `svn update` in the working copy, then try again."
        ) from None


def _nearest_copy(folder: str) -> str | None:
    return next((top for top in ancestors(folder) if os.path.isfile(f"{top}/.svn/wc.db")), None)


def _is_external(root: str, outer: str) -> bool:
    try:
        with closing(database.read(outer, ignore_locks=True)) as db:
            names = database.external_folders(db)
    except sqlite3.Error:
        return False
    return os.path.relpath(root, outer).replace(os.sep, "/") in names


def _size(source: str, paths: list[str]) -> int:
    """Of the working files; pristine texts are shared. What cannot be read counts as nothing."""
    cone = database.Cone(paths)
    query = f"SELECT total(translated_size + {_HALF_A_BLOCK}) FROM nodes WHERE op_depth = 0"
    try:
        with closing(database.read(source, ignore_locks=True)) as db:
            db.create_function("wanted", 2, cone.wants)
            narrowed = " AND wanted(local_relpath, kind)" if paths else ""
            own = int(db.execute(query + narrowed).fetchone()[0])
            externals = [name for name in database.external_folders(db) if cone.wants(name, "dir")]
    except sqlite3.Error:
        return 0
    inner = (_size(f"{source}/{name}", cone.within(name)) for name in externals if name)
    return own + os.path.getsize(database.location(source)) + sum(inner)


SYSTEM: System = Subversion()
