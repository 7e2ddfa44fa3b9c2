"""Mercurial: a second working directory on the source's store, so commits outlive the tree."""

from __future__ import annotations

import os

from hookpack.runtime._status import hg_rows
from hookpack.runtime.errors import PackError
from hookpack.runtime.files import write_atomically
from hookpack.runtime.paths import checkout_top
from worktree.programs import output
from worktree.system import Status, System, Tree, size_of


class Mercurial(System):
    marker = ".hg"

    def find_root(self, cwd: str) -> str | None:
        return checkout_top(cwd, (".hg",))

    def size(self, tree: Tree) -> int | None:
        folders = [f"path:{folder}" for folder in tree.paths]
        return size_of(tree.source, _hg(tree.source, "files", "-0", *folders, accept=(0, 1)))

    def create(self, tree: Tree) -> None:
        # By node: updating to a bookmark would activate it, and commits would move it.
        base = tree.data["base"] = _hg(tree.data["started_in"], "log", "-r", ".", "-T", "{node}")
        tree.save()
        share = ["--config", "extensions.share=", "share", "-U", "-B"]
        _hg(tree.source, *share, "--", tree.source, tree.path)
        with open(os.path.join(tree.path, ".hg", "hgrc"), "ab") as file:
            # The source's own settings: its user name, hooks and extensions.
            settings = os.path.join(tree.source, ".hg", "hgrc")
            file.write(b"\n%include " + os.fsencode(settings) + b"\n[extensions]\nshare =\n")
            file.write(b"sparse =\n" if tree.paths else b"")
        if tree.paths:
            rules = [f"--include=path:{folder}" for folder in (*tree.paths, ".claude")]
            _hg(tree.path, "debugsparse", *rules)
        _hg(tree.path, "update", "-r", base)

    def status(self, tree: Tree) -> Status:
        store = os.path.join(tree.path, ".hg")
        if not os.path.isfile(os.path.join(store, "sharedpath")) or "base" not in tree.data:
            raise PackError(f"{tree.path} no longer shares the source's history.")
        status = Status()
        lists = {"?": status.unknown, "I": status.ignored}
        for code, name in hg_rows(_hg(tree.path, "status", "-mardui", "--subrepos", "-0")):
            lists.get(code, status.changed).append(name)
        own = f"only(., {tree.data['base']}) and not public()"
        if commits := _hg(tree.path, "log", "-r", own, "-T", "{node|short}\n").split():
            status.other.append(f"unpushed commits up to {commits[-1]}, also in {tree.source}")
        shelves = os.path.join(store, "shelved")
        if os.path.isdir(shelves) and os.listdir(shelves):
            status.other.append("shelved changes")
        if os.path.isdir(os.path.join(store, "strip-backup")):
            status.other.append("backups of amended or stripped commits")
        if os.path.isdir(os.path.join(store, "patches")):
            status.other.append("a patch queue")
        if _has_own_settings(tree):
            status.other.append("changes to .hg/hgrc")
        if os.path.exists(os.path.join(tree.path, ".hgsub")):
            status.other.append("subrepositories, which keep their own commits")
        if tree.paths:
            status.unknown += _outside(tree)
        return status

    def reconnect(self, tree: Tree, source: str, folder: str) -> bool:
        wanted = f"id({tree.data.get('base', '')})"
        if not _hg(source, "log", "-r", wanted, "-T", "{node}"):
            return False
        for name in ("sharedpath", "hgrc"):
            with open(path := os.path.join(folder, ".hg", name), "rb") as file:
                content = file.read()
            old, new = (os.fsencode(os.path.join(top, ".hg")) for top in (tree.source, source))
            write_atomically(path, content.replace(old, new))
        return True


def _has_own_settings(tree: Tree) -> bool:
    settings, filled_at = os.path.join(tree.path, ".hg", "hgrc"), tree.data.get("filled_at")
    if not filled_at or not os.path.exists(settings):
        return False
    return bool(os.stat(settings).st_mtime_ns > filled_at)


def _outside(tree: Tree) -> list[str]:
    """What lies beside the chosen folders, which `hg status` hides in a sparse tree."""
    # A sparse tree still has the versioned `.hg*` files at its top.
    versioned = _hg(tree.path, "files", "-0", "glob:.hg*", accept=(0, 1)).split("\0")
    found, pending = [], [""]
    while pending:
        above = pending.pop()
        for entry in os.listdir(os.path.join(tree.path, above)):
            name = above + entry
            if name in (*tree.paths, ".claude", ".hg") or name in versioned:
                continue
            if any(folder.startswith(f"{name}/") for folder in tree.paths):
                pending.append(f"{name}/")
            else:
                found.append(name)
    return found


def _hg(cwd: str, *args: str, accept: tuple[int, ...] = (0,)) -> str:
    env = {**os.environ, "HGPLAIN": "1"}
    env.pop("HGPLAINEXCEPT", None)
    return output(["hg", "--noninteractive", *args], cwd, env, accept)


SYSTEM: System = Mercurial()
