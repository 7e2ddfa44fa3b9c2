"""Findings that a team has accepted. Each is known by content, so it may move but not change."""

import hashlib
import json
import re
from pathlib import Path

from hookpack.audit.model import Audit
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.runtime.files import write_atomically

FORMAT = 1


def write_baseline(path: Path, audit: Audit) -> None:
    accepted = {fingerprint(audit, each): each for each in audit.findings}
    rows = [
        {"file": each.place.file, "rule": each.rule, "detail": each.problem, "fingerprint": key}
        for key, each in accepted.items()
    ]
    document = {"format": FORMAT, "accepted": sorted(rows, key=lambda row: list(row.values()))}
    write_atomically(path, json.dumps(document, indent=2).encode() + b"\n")


def read_baseline(path: Path) -> set[str]:
    again = "Write it with `hookpack audit --write-baseline`."
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise HookpackError(f"{path} was written by a newer hookpack. Upgrade hookpack.")
        return {row["fingerprint"] for row in document["accepted"]}
    except OSError as error:
        raise HookpackError(
            f"Cannot read the baseline {path}: {error.strerror}. {again}"
        ) from error
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: {error.msg}"
        raise HookpackError(f"{path} is not valid JSON ({cause}). Correct it.") from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise HookpackError(f"{path} is not a baseline. {again}") from error


def without_accepted(audit: Audit, accepted: set[str]) -> Audit:
    kept = [each for each in audit.findings if fingerprint(audit, each) not in accepted]
    return audit._replace(findings=kept)


def fingerprint(audit: Audit, finding: Diagnostic) -> str:
    what = [finding.rule, finding.level, finding.place.file, finding.problem]
    return hashlib.sha256(json.dumps([*what, _content(audit, finding)]).encode()).hexdigest()[:32]


def _content(audit: Audit, finding: Diagnostic) -> list[str]:
    file, line = finding.place
    labels = [step.label for step in finding.chain]
    listed = [r.what for r in audit.runnables if r.place == finding.place and r.when in labels]
    if listed:
        return sorted(listed)
    if file in audit.reviewed:
        return _statement(audit.reviewed[file].split("\n"), line)
    # The scripts of a package.json, whose names end the steps that lead here.
    parts = [f"{file}#scripts.{label.rpartition(' ')[2]}" for label in labels]
    return [audit.reviewed[name] for name in parts if name in audit.reviewed]


def _statement(lines: list[str], number: int) -> list[str]:
    """The statement on a line, and the lines that give its variables their values."""
    start = end = min(max(number, 1), len(lines)) - 1
    while start and _goes_on(lines[start - 1]):
        start -= 1
    while end + 1 < len(lines) and _goes_on(lines[end]):
        end += 1
    chosen = set(range(start, end + 1))
    assigned: dict[str, list[int]] = {}
    for at, line in enumerate(lines):
        if found := re.match(r"\s*(?:\w+ +)?(\w+) *[:?+]?=", line):
            assigned.setdefault(found[1], []).append(at)
    waiting = sorted(chosen)
    for at in waiting:
        for name in re.findall(r"\w+", lines[at]):
            waiting += assigned.pop(name, [])
    return [lines[at].strip() for at in sorted(set(waiting))]


def _goes_on(line: str) -> bool:
    return line.rstrip().endswith(("\\", "|", "(", "[", ","))
