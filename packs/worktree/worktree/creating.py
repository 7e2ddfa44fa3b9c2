"""Make a tree, or find the one that has this name."""

from __future__ import annotations

import os
import shutil
import signal
import sys

from hookpack.runtime.errors import PackError
from hookpack.runtime.files import delete_folder
from hookpack.runtime.paths import relative
from worktree import extras, owners, places, records, systems
from worktree.records import CREATING, READY, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event


def create(event: Event) -> str:
    name = event.data.get("name")
    if not isinstance(name, str) or not name:
        raise PackError("the worktree has no name. Give one: claude --worktree NAME")
    module, started_in = systems.detect(os.path.realpath(event.cwd))
    # A tree made from inside another must outlive it, so both belong to the same source.
    parent = records.at(started_in)
    source = parent.source if parent else started_in
    project = _project_folder(event, source, started_in)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with records.lock(name):
        record = _existing(event, source, name)
        if record is None:
            extras.check_include_file(source)
            record = _reserve(event, name, module, source, started_in, project)
            _build(record, project)
        elif record.state == CREATING:  # Its hook was killed, and someone has worked in it since.
            system = systems.load(record.system)
            record.placed = extras.place(system, record, project, overwrite=False)
        mode = places.mode_no_wider_than(source, record.path)
        if record.state == READY:  # The user may have narrowed it.
            mode &= os.stat(record.path).st_mode
        os.chmod(record.path, mode)
        record.owner = owners.client(event.session_id)
        record.enter(READY)
        owners.expect_sessions(record.path)
        if is_subagents(name):
            record.flag(records.SUBAGENT)
        if record.caveats:
            record.flag(records.CAVEATS)
        opened = "; ".join([record.path, *record.caveats])
        record.log(event.session_id, event.name, "opened", opened)
    return record.path


def is_subagents(name: str) -> bool:
    """The client calls these `agent-ID`, with a hexadecimal ID."""
    prefix, _, identifier = name.partition("-")
    return prefix == "agent" and bool(identifier) and not identifier.strip("0123456789abcdef")


def _existing(event: Event, source: str, name: str) -> Record | None:
    for record in records.read_all():
        if record.holds_path and (record.source, record.name) == (source, name):
            if record.state == READY and os.path.isdir(record.path):
                return record
            from worktree import removing

            if contents := removing.inspect(record):
                if contents.has_work or owners.is_working_directory(record.path):
                    return record
                removing.dispose(record, contents)
            record.log_outcome(event.session_id, event.name)
    return None


def _reserve(
    event: Event, name: str, module: str, source: str, started_in: str, project: str
) -> Record:
    options = event.pack.options
    root = places.root_for(source, options["root"])
    record = Record(
        name=name,
        slug=places.new_slug(name),
        path=os.path.join(root, places.folder_name(name)),
        source=source,
        project=os.path.normpath(os.path.join(source, project)),
        paths=places.narrowing(options["paths"], source),
        data={"started_in": started_in},
        caveats=[],
        system=module,
        placed={},
        owner=owners.process(os.getpid()),
        note="",
        expiring=[],
        has_work=True,
        trashed_ns=0,
    )
    with records.roots_lock():
        if os.path.lexists(record.path) or records.at(record.path):
            record.path = os.path.join(root, record.slug)
        os.makedirs(root, exist_ok=True)
        record.enter(CREATING)
    return record


def _project_folder(event: Event, source: str, started_in: str) -> str:
    project = os.path.realpath(event.pack.project)
    return relative(project, started_in) or relative(project, source) or ""


def _build(record: Record, project: str) -> None:
    try:
        system = systems.load(record.system)
        _check_space(system.size(record), record.root)
        os.mkdir(record.path, 0o700)
        system.create(record)
        os.utime(record.path)
        record.data["filled_at"] = os.stat(record.path).st_mtime_ns
        record.placed = extras.place(system, record, project, overwrite=True)
    except BaseException:
        from worktree import removing

        try:
            delete_folder(record.path)
            removing.delete_trashed(record)
        except (PackError, OSError):
            pass  # It stays on record for `prune`, and the first error is the one to report.
        raise


def _check_space(needed: int | None, root: str) -> None:
    free = shutil.disk_usage(root).free
    if needed is not None and needed > free:
        raise PackError(
            f"the tree cannot fit: it needs {needed / 1e9:,.2f} GB of space and {root} has "
            f"{free / 1e9:,.2f} GB free. Narrow it with the option worktree.paths, or move it "
            "with worktree.root."
        )
