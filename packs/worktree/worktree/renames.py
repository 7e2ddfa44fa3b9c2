"""Find a tree's trash and its source again after the source, or a folder above it, was renamed."""

from __future__ import annotations

import os

from hookpack.runtime.paths import ancestors
from worktree import systems
from worktree.records import TRASHED, Record


def find_trash(record: Record, cwd: str) -> None:
    """The folder's name in the trash is unique, so finding it beside `cwd` is proof."""
    if record.state != TRASHED or os.path.lexists(record.trash):
        return
    for folder in ancestors(cwd):
        for root in (f"{folder}.worktrees", os.path.join(folder, os.path.basename(record.root))):
            if os.path.isdir(os.path.join(root, ".trash", record.slug)):
                record.path = os.path.join(root, os.path.basename(record.path))
                return


def find_source(record: Record, cwd: str) -> None:
    system = systems.load(record.system)
    source = system.find_root(cwd)
    if source and system.reconnect(record, source, record.trash):
        record.source = record.project = source
