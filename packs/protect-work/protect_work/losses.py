"""After the last step: which of the dropped content is left nowhere, and is someone's work."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from protect_work.content import DIVISIBLE, FOREIGN, HISTORY, IGNORED, NEW, WRITABLE
from protect_work.copies import MAX_FILES
from protect_work.output import is_disposable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from protect_work.content import Content
    from protect_work.disk import Disk

# What a repository cannot make again. Its lock files and the state of a rebase may go.
_STORES = """objects refs packed-refs HEAD logs index config hooks modules worktrees store dirstate
    shelved wc.db pristine""".split()


def lost_files(disk: Disk) -> Iterator[tuple[Content, bool, bool]]:
    """Each lost file, with two facts about the step that drops it.

    It names the file, or the new folder that holds it. It is in a trusted script.
    """
    if not disk.dropped:
        return
    disk.catch_up()
    kept = disk.saved.union(*[entry.holds for entry in disk.entries.values()])
    for checkout in disk.checkouts.values():
        kept.update(checkout.stored())
    for (kind, path), by_name in sorted(disk.dropped.items()):
        if (kind, path) in kept:
            continue
        by_script = (kind, path) not in disk.dropped_directly
        if kind not in DIVISIBLE:
            yield (kind, path), by_name, by_script
        elif all((kind, above) not in kept for above in paths.ancestors(path)):
            for count, name in enumerate(_work_in(kind, path, kept, disk)):
                yield (kind, name), by_name, by_script
                if by_script and kind == IGNORED and count > MAX_FILES:
                    break  # The rest would not be copied either.


def _work_in(kind: str, top: str, kept: set[Content], disk: Disk) -> Iterator[str]:
    if kind == FOREIGN:
        yield top
    elif kind == HISTORY:
        if _is_store(top):
            yield top
    elif not any(is_disposable(kind, above) for above in _folders_above(top, disk)):
        yield from _files_in(kind, top, kept, disk)


def _folders_above(path: str, disk: Disk) -> list[str]:
    checkout = disk.checkout(os.path.dirname(path))
    return paths.ancestors(path, checkout.top if checkout else disk.places.root)[1:-1]


def _files_in(kind: str, top: str, kept: set[Content], disk: Disk) -> Iterator[str]:
    pending = [top]
    while pending:
        disk.time_left()
        path = pending.pop()
        if (kind, path) in kept or os.path.islink(path):
            continue
        if path != disk.places.root and is_disposable(kind, path):
            continue
        try:
            if os.path.basename(path) in paths.VCS_MARKERS:
                yield path
            elif os.path.isdir(path):
                pending += [os.path.join(path, n) for n in sorted(os.listdir(path), reverse=True)]
            elif _has_content(kind, os.stat(path)):
                yield path
        except PermissionError:
            yield path
        except OSError:
            pass  # It has gone meanwhile.


def _has_content(kind: str, info: os.stat_result) -> bool:
    is_written = kind in (NEW, IGNORED) or (kind == WRITABLE and info.st_mode & 0o200)
    return bool(is_written and info.st_size)


def _is_store(path: str) -> bool:
    names = path.split(os.sep)
    at = max(index for index, name in enumerate(names) if name in paths.VCS_MARKERS)
    inside = names[at + 1 :]
    return not inside or (inside[0] in _STORES and not path.endswith((".lock", ".sample")))
