"""Delete a clean tree, put any other in the trash, and bring it back. Callers hold its lock."""

from __future__ import annotations

import os
import sys
import time

from hookpack.runtime._boot.failure import describe
from hookpack.runtime.errors import PackError
from hookpack.runtime.files import delete_folder, replace
from hookpack.runtime.state import state_dir
from hookpack.runtime.text import shell_word
from worktree import owners, records, systems
from worktree.contents import Contents, first_few
from worktree.records import CREATING, DELETING, MOVING, READY, TRASHED, Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookpack.runtime.event import Event


def step_out() -> None:
    """Windows would not move a tree that holds this process's working directory."""
    if sys.platform == "win32":
        os.chdir(state_dir("worktrees"))


def remove_path(event: Event, path: str) -> None:
    found = records.at(path)
    if found is None:
        if os.path.lexists(path):
            raise PackError(
                f"{path} was not made by this pack, or its record is damaged, so it stays. "
                "Remove it yourself."
            )
        return
    step_out()
    with records.lock(found.name):
        record = records.read(found.slug)
        if record is None or not record.holds_path:
            return
        try:
            if owners.has_other_session(path):
                raise PackError("another session is working in it.")
            if contents := inspect(record):
                dispose(record, contents)
        except Exception as error:
            if record.holds_path and os.path.lexists(path):
                record.note = f"It could not be removed safely: {describe(error)}"
                record.enter(record.state)
                record.flag(records.NOTICE)
                raise PackError(f"{path} stays: {describe(error)}") from error
            if record.state == DELETING:
                record.note = f"Clearing up after it failed: {describe(error)}"
                record.save()
                record.flag(records.NOTICE)
        finally:
            record.log_outcome(event.session_id, event.name)


def inspect(record: Record) -> Contents | None:
    """What the tree holds. None once what is missing or cannot be a working copy is put away."""
    if not os.path.lexists(record.path):
        record.note = "Its folder was gone."
        owners.forget_sessions(record.path)
        delete_trashed(record)
        return None
    if os.path.realpath(record.path) != record.path:
        raise PackError(f"{record.path} now leads through a link. Remove it yourself.")
    system = systems.load(record.system)
    try:
        status = system.status(record)
    except PackError:
        if record.state != CREATING:
            raise
        _put_away_unfinished(record, None)
        return None
    contents = Contents(record, status)
    if record.state == CREATING and _lacks_files(record, contents):
        _put_away_unfinished(record, contents)
        return None
    may_hide_work = system.trusts_times and not contents.has_work
    if may_hide_work and contents.touch_backdated(record.data.get("filled_at", 0)):
        return Contents(record, system.status(record))
    return contents


def dispose(record: Record, contents: Contents) -> None:
    if not contents.is_worth_keeping:
        rebuilt = ", ".join(first_few(contents.rebuilt))
        record.note = f"It held nothing new but {rebuilt}." if rebuilt else "It held nothing new."
        _move_to_trash(record)  # First, so that a kill never leaves half a tree at its path.
        delete_trashed(record)
        return
    system = systems.load(record.system)
    record.note = f"It holds {contents.describe_work()}." if contents.has_work else ""
    if contents.patched:
        patched = ", ".join(first_few(contents.patched))
        record.note = f"{record.note} Changed after they were installed: {patched}.".lstrip()
    record.flag(records.NOTICE)  # First, so that the user hears of it even if this is killed.
    if saved := system.keep(record):
        record.note += f" Saved: {saved.rstrip('.')}."
    _move_to_trash(record)
    record.enter(TRASHED)
    record.flag(records.NOTICE)
    try:
        system.moved(record, record.trash)
    except PackError:
        _move_back(record)  # git would in time prune a tree that it cannot find.
        raise
    record.expiring, record.has_work = contents.expiring(), contents.has_work
    record.trashed_ns = time.time_ns()
    record.save()
    if record.expiring:
        record.flag(records.EXPIRY)


def _put_away_unfinished(record: Record, contents: Contents | None) -> None:
    """Someone may have used even half a tree, so its files are kept unless they are known."""
    if contents:
        has_files = any(os.path.lexists(os.path.join(record.path, name)) for name in contents.files)
        is_worthless = not (has_files or contents.other or contents.output or contents.patched)
    else:
        is_worthless = set(os.listdir(record.path)) <= {systems.load(record.system).marker}
    _move_to_trash(record)
    if is_worthless:
        record.note = "Its making was interrupted."
        delete_trashed(record)
        return
    record.note = "Its making was interrupted, and it may hold work."
    record.enter(TRASHED)
    record.flag(records.NOTICE)
    try:
        systems.load(record.system).moved(record, record.trash)
    except PackError:
        pass  # It may never have become a working copy.


def delete_trashed(record: Record) -> None:
    record.enter(DELETING)
    delete_folder(record.trash)
    systems.load(record.system).release(record)
    record.forget()
    _drop_empty_root(record)


def restore(record: Record) -> None:
    if not os.path.isdir(record.trash):
        raise PackError(f"{record.trash} is gone. `hookpack run worktree prune` forgets it.")
    with records.roots_lock():
        other = records.at(record.path)
        if os.path.lexists(record.path) or other:
            raise PackError(
                f"{record.path} is taken. Clear it with `hookpack run worktree prune "
                f"{shell_word(record.name)}` or move it away; the work is in {record.trash}."
            )
        record.note, record.expiring, record.has_work = "", [], True
        _move_back(record)
    record.unflag(records.NOTICE)
    record.unflag(records.EXPIRY)
    owners.expect_sessions(record.path)
    if os.path.isdir(record.source):
        systems.load(record.system).moved(record, record.path)


def _lacks_files(record: Record, contents: Contents) -> bool:
    return not all(os.path.lexists(os.path.join(record.path, name)) for name in contents.files)


def _move_to_trash(record: Record) -> None:
    with records.roots_lock():
        os.makedirs(os.path.dirname(record.trash), 0o700, exist_ok=True)
        _rename(record, record.path, record.trash)
    record.unflag(records.SUBAGENT)
    owners.forget_sessions(record.path)


def _move_back(record: Record) -> None:
    _rename(record, record.trash, record.path)
    record.enter(READY)


def _rename(record: Record, old: str, new: str) -> None:
    before = record.state
    record.enter(MOVING)
    try:
        replace(old, new)
    except OSError:
        record.enter(before)
        raise


def _drop_empty_root(record: Record) -> None:
    with records.roots_lock():
        is_needed = any(other.root == record.root for other in records.read_all())
        for folder in [os.path.dirname(record.trash), *([] if is_needed else [record.root])]:
            try:
                os.rmdir(folder)
            except OSError:
                pass  # Not empty, or not there.
