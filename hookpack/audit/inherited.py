"""What the client loads from the folders above the one in which it starts.

Seen on the real client: `.mcp.json` and CLAUDE.md come from every folder above, skills from those
up to the git root, and `settings.local.json` from the git root or a worktree's main checkout.
"""

import builtins
import os
import posixpath
from pathlib import Path

from hookpack.audit.model import Audit, has_something_to_run, merged, prefixed, renamed
from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.project import scan_project
from hookpack.audit.tree import FolderTree, Tree, Watcher
from hookpack.runtime import paths
from hookpack.runtime._consent import is_users_own
from hookpack.runtime._worktrees import main_checkout
from hookpack.runtime.paths import LOCAL_SETTINGS, SETTINGS

_SERVERS = ".mcp.json"
_LOCAL = f".claude/{LOCAL_SETTINGS}"
LOCAL_PACKS = ".claude/hookpack.local"
_MEMORY = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules")
EXTENSIONS = (".claude/skills", ".claude/commands", ".claude/agents")
_CONFIGURATION = (
    *_MEMORY,
    *EXTENSIONS,
    _SERVERS,
    _LOCAL,
    LOCAL_PACKS,
    f".claude/{SETTINGS}",
    ".claude/hookpack",
    ".claude/output-styles",
    ".claude-plugin/plugin.json",
)


class _View(FolderTree):
    """A folder whose only configuration is `names`, as they are in the folder `origin`."""

    def __init__(
        self, folder: str, origin: str, names: tuple[str, ...], watch: Watcher | None = None
    ) -> None:
        super().__init__(folder, watch)
        self._origin = FolderTree(origin, watch)
        self._own = FolderTree(folder, watch)
        self._names = names

    def read(self, rel: str) -> bytes | None:
        tree = self._holder(rel)
        return tree.read(rel) if tree else None

    def is_file(self, rel: str) -> bool:
        tree = self._holder(rel)
        return tree is not None and tree.is_file(rel)

    def is_dir(self, rel: str) -> bool:
        tree = self._holder(rel)
        return tree is not None and tree.is_dir(rel)

    def list(self, rel: str) -> builtins.list[str]:
        tree = self._holder(rel)
        return tree.list(rel) if tree else []

    def _holder(self, rel: str) -> Tree | None:
        if is_under(rel, self._names) or (rel == ".claude" and self._origin.is_dir(rel)):
            return self._origin
        # Only the ways in are hidden, at any depth. A script kept there can still be followed.
        hidden = any(f"/{rel}".endswith(f"/{name}") for name in _CONFIGURATION)
        return None if hidden else self._own


def offered_from_above(folder: str) -> dict[str, tuple[str, ...]]:
    """By folder, the names that the client looks for. The user's own are not the project's."""
    top = paths.checkout_top(folder, (".git",))
    offered: dict[str, tuple[str, ...]] = {}
    for above in paths.ancestors(folder)[1:]:
        in_repository = top is None or paths.relative(above, top) is not None
        offered[above] = (_SERVERS, *_MEMORY, *(EXTENSIONS if in_repository else ()))
    for root in (top, top and main_checkout(top)):
        if root and root != folder:
            offered[root] = (*offered.get(root, ()), _LOCAL, LOCAL_PACKS)
    return {origin: names for origin, names in offered.items() if not is_users_own(origin)}


def with_inherited(
    folder: str, audit: Audit, offered: dict[str, tuple[str, ...]], watch: Watcher | None = None
) -> Audit:
    """`folder` is a real path. Files above it are named `../NAME`."""
    for origin, wanted in offered.items():
        names = tuple(name for name in wanted if os.path.lexists(os.path.join(origin, name)))
        if not names or not has_something_to_run(above := audit_only(origin, names, watch)):
            continue
        prefix = _prefix(origin, folder)
        audit = merged(audit, prefixed(above, prefix))
        if commands := tuple(name for name in names if name in (_SERVERS, _LOCAL)):
            here = _scan(_View(folder, origin, commands, watch))
            audit = merged(audit, _as_run_from_below(here, commands, prefix))
    return audit


def audit_only(folder: str, names: tuple[str, ...], watch: Watcher | None = None) -> Audit:
    """As if these were all the configuration that the folder has."""
    return _scan(_View(folder, folder, names, watch))


def _as_run_from_below(audit: Audit, names: tuple[str, ...], prefix: str) -> Audit:
    """Inherited commands run in the starting folder, so their relative paths name its files."""
    findings = [each for each in audit.findings if not is_under(each.place.file, names)]
    return renamed(
        audit._replace(runnables=[], findings=findings),
        lambda name: prefix + name if is_under(name.partition("#")[0], names) else name,
    )


def _scan(tree: Tree) -> Audit:
    scan = Scan(tree)
    scan_project(scan, ())
    audit = scan.result()
    # A view hides the folders below, so it loses nothing by not reaching them all.
    findings = [each for each in audit.findings if each.rule != "search-cut-short"]
    return audit._replace(findings=findings)


def is_under(rel: str, names: tuple[str, ...]) -> bool:
    return f"{posixpath.normpath(rel)}/".startswith(tuple(f"{name}/" for name in names))


def _prefix(origin: str, folder: str) -> str:
    below = paths.relative(folder, origin)
    return f"{Path(origin).as_posix()}/" if below is None else "../" * len(below.split("/"))
