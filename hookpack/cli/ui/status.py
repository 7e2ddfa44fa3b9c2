"""What `list` and `verify` share: the state of each scope, as text and as JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from hookpack.cli.ui import output
from hookpack.diagnostics import Diagnostic
from hookpack.project.status import PackStatus, ScopeStatus

if TYPE_CHECKING:
    from hookpack.install.pack_activity import PackActivity

Activities = dict[tuple[str, str], "PackActivity"]
_STOP_ALL = ("hooks-disabled", "managed-policy", "client-too-old")


def status_document(
    project: Path, statuses: list[ScopeStatus], activities: Activities | None = None
) -> dict[str, Any]:
    return {
        "project": str(project),
        "ok": all(status.ok for status in statuses),
        "packs": [_pack(status, pack, activities) for status in statuses for pack in status.packs],
        "problems": [
            {"scope": status.scope.name, **problem_row(problem)}
            for status in statuses
            for problem in status.problems
        ],
        "warnings": [warning for status in statuses for warning in status.warnings],
    }


def show_statuses(statuses: list[ScopeStatus], activities: Activities | None = None) -> None:
    packs = [pack for status in statuses for pack in status.packs]
    name_width = max((len(pack.name) for pack in packs), default=0)
    version_width = max((len(pack.locked.version) for pack in packs), default=0)
    for status in statuses:
        for pack in status.packs:
            output.line(
                f"{pack.name:<{name_width}}  {pack.locked.version:<{version_width}}  "
                f"{status.scope.name:<7}  {_state(status, pack)}",
                color="red" if pack.problems else None,
            )
            if activity := (activities or {}).get((status.scope.name, pack.name)):
                output.say(_in_words(activity), lead="  ")
            for problem in pack.problems:
                if problem.rule == "revoked":  # Unbroken, as logs are searched for the reason.
                    output.line(f"  {problem.message}")
                else:
                    output.say(problem.message, lead="  ")
        for problem in status.problems:
            output.say(problem.message, color="red")
    for warning in dict.fromkeys(each for status in statuses for each in status.warnings):
        output.warn(warning)
    if not packs and all(status.ok for status in statuses):
        output.say("No packs are installed. `hookpack install` offers those that suit a project.")


def problem_row(problem: Diagnostic) -> dict[str, str]:
    return {"kind": problem.rule, "message": problem.message}


def _state(status: ScopeStatus, pack: PackStatus) -> str:
    if any(problem.rule == "revoked" for problem in pack.problems):
        return "REVOKED"
    if pack.problems:
        return "FAILED"
    if any(problem.rule in _STOP_ALL for problem in status.problems):
        return "WILL NOT RUN"
    return "ok"


def _in_words(activity: "PackActivity") -> str:
    if activity.idle:
        return f"It can do nothing here. {activity.idle}"
    if last := activity.last_act:
        return f"Last acted at {output.local_time(last.time)}: {last.action}."
    if not activity.keeps_log:
        return "It keeps no record of what it does."
    if activity.last_run is None:
        return "No hook has run here yet."
    return f"It has not had to act. Hooks last ran at {output.local_time(activity.last_run)}."


def _activity_fields(activity: "PackActivity | None") -> dict[str, Any]:
    last = activity.last_act if activity else None
    return {
        "idle": activity.idle if activity and activity.idle else None,
        "last_acted": output.utc_time(last.time) if last else None,
        "last_action": last.action if last else None,
    }


def _pack(status: ScopeStatus, pack: PackStatus, activities: Activities | None) -> dict[str, Any]:
    row = {
        "name": pack.name,
        "version": pack.locked.version,
        "scope": status.scope.name,
        "digest": pack.locked.digest,
        "signer": pack.locked.signer,
        "index": pack.locked.source.get("name"),
        "events": list(dict.fromkeys(entry.event for entry in pack.locked.entries)),
        "ok": not pack.problems,
        "problems": [problem_row(problem) for problem in pack.problems],
    }
    if activities is None:
        return row
    return row | _activity_fields(activities.get((status.scope.name, pack.name)))
