"""What the launch gate reviews: all that the client would load if started in a folder."""

import os
import posixpath
from pathlib import Path

from hookpack.audit.inherited import (
    EXTENSIONS,
    LOCAL_PACKS,
    audit_only,
    is_under,
    offered_from_above,
    with_inherited,
)
from hookpack.audit.model import Audit, has_something_to_run, merged, renamed
from hookpack.audit.scan import audit_folder
from hookpack.audit.scan_state import Scan
from hookpack.audit.surfaces.repository import scan_subfolder, starting_in
from hookpack.audit.tree import FolderTree
from hookpack.consent.memory import Watch
from hookpack.runtime import paths
from hookpack.runtime._consent import is_users_own

HIGH_FINDING = "(a high finding)"


def review(folder: Path, watch: Watch | None = None) -> Audit:
    """`folder` is a real path. Files above it are named `../NAME`."""
    if is_home(folder):
        return Audit([], [], {}, [], {}, {}, {})
    if watch:
        _watch_the_rest(str(folder), watch)
    audit = _with_scripts_above(str(folder), audit_folder(folder, watch=watch), watch)
    audit = with_inherited(str(folder), audit, offered_from_above(str(folder)), watch)
    # A high finding always needs its own yes, even in a file of which no part runs.
    high = {f"{f.place.file}#{f.rule}": HIGH_FINDING for f in audit.findings if f.level == "high"}
    return audit._replace(reviewed=high | audit.reviewed)


def _watch_the_rest(folder: str, watch: Watch) -> None:
    """What the review reads other than through a tree."""
    for name in (".claude/hookpack", LOCAL_PACKS):
        watch.all_below(os.path.join(folder, name))
    for origin, names in offered_from_above(folder).items():
        for name in names:
            watch(os.path.join(origin, name))
        watch.all_below(os.path.join(origin, LOCAL_PACKS))
    for above in paths.ancestors(folder, paths.checkout_top(folder)):
        for marker in (os.path.join(above, name) for name in paths.VCS_MARKERS):
            # The folder itself changes with every command, and these with every clone.
            watch(f"{marker}/refs/tags" if os.path.isdir(f"{marker}/refs/tags") else marker)


def _with_scripts_above(folder: str, audit: Audit, watch: Watch | None) -> Audit:
    """A subfolder's commands may run the repository's other scripts, by `..` or from its top."""
    top = paths.checkout_top(folder)
    has_commands = any(each.kind != "pack" for each in audit.runnables)
    if not top or top == folder or is_users_own(top) or not has_commands:
        return audit
    below = paths.relative(folder, top) or ""
    scan = Scan(FolderTree(top, watch))
    scan_subfolder(starting_in(scan, below))
    whole = scan.result()
    outside = whole._replace(
        runnables=[],
        findings=[each for each in whole.findings if not is_under(each.place.file, (below,))],
        reviewed={k: text for k, text in whole.reviewed.items() if not is_under(k, (below,))},
    )
    return merged(audit, renamed(outside, lambda name: posixpath.relpath(f"/{name}", f"/{below}")))


def is_home(folder: Path) -> bool:
    return str(folder) == os.path.realpath(paths.home())


def added_folder_runs(name: str) -> bool:
    """Whether `--add-dir` would bring in anything to run: it loads skills and plugins only."""
    folder = Path(name)
    if is_home(folder):
        return False
    if has_something_to_run(audit_only(str(folder), EXTENSIONS)):
        return True
    return any(each.kind == "plugin" for each in audit_folder(folder).runnables)
