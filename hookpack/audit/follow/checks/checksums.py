"""A checksum or a signature vouches for the one download that it was checked against."""

import re

from hookpack.audit.follow import marks
from hookpack.audit.follow.flow import Flow
from hookpack.runtime.shell.model import Word, marked


def vouch(flow: Flow, name: str) -> None:
    path = flow.absolute(name)
    if (data := flow.disk.written.get(path)) is not None:
        flow.disk.written[path] = marked(data, as_checked(data.marks))


def as_checked(found: marks.Marks) -> marks.Marks:
    checked = {marks.Mark("checked", host) for host in marks.named(found, "download")}
    return marks.without(found, "download") | checked


def check_list(flow: Flow, sums: Word) -> None:
    """Lines of a sum and a name. A sum that was itself downloaded proves nothing."""
    if marks.find(sums.marks, "download", "digest"):
        return
    for name in re.findall(r"(?m)^\S+ [ *]?(.+)$", flow.with_sources(sums)):
        vouch(flow, name)


def compared(flow: Flow, found: marks.Marks) -> None:
    """Data is tested against something. If it is a file's sum, that is a check."""
    if not marks.find(found, "download"):
        for path in marks.named(found, "digest"):
            vouch(flow, path)


def judge_unchecked(flow: Flow) -> None:
    for path in sorted(flow.run.awaiting_check):
        found = flow.disk.written.get(path, Word()).marks
        if source := marks.find(found, "download") or marks.find(found, "checked"):
            rule = "runs-download" if source.kind == "download" else "checked-download"
            detail = marks.shown(f"runs code fetched from {source.what}")
            flow.scan.report(rule, *flow.disk.started[path], detail)
