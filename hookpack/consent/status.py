"""What a folder would run now, against the user's last yes."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hookpack.audit.model import Audit, has_something_to_run
from hookpack.consent.memory import Watch
from hookpack.consent.records import Record, clear_refusal, read_record, write_record
from hookpack.consent.review import review
from hookpack.consent.upgrades import is_approved_upgrade


class ConsentStatus(NamedTuple):
    folder: Path
    audit: Audit
    record: Record | None

    @property
    def is_given(self) -> bool:
        record = self.record
        return record is not None and (
            record.covers(self.audit.reviewed) or is_approved_upgrade(record, self.audit)
        )

    @property
    def may_start(self) -> bool:
        return self.is_given or not has_something_to_run(self.audit)


def consent_status(folder: Path, watch: Watch | None = None) -> ConsentStatus:
    folder = folder.resolve()
    return ConsentStatus(folder, review(folder, watch), read_record(folder))


def check_and_remember(folder: str) -> ConsentStatus:
    """For the gate. A pass lifts an earlier no, and spares the next start the review."""
    watch = Watch(os.path.realpath(folder))
    status = consent_status(Path(folder), watch)
    if status.may_start:
        clear_refusal(status.folder)
        record = status.record
        # An approved upgrade, or a record of format 1, which could not recognise the next one.
        is_current = record and record.frame and record.covers(status.audit.reviewed)
        if status.is_given and not is_current:
            with suppress(OSError):
                write_record(status.folder, status.audit)
        watch.remember_pass()
    return status
