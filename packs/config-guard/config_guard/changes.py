"""Keep the session's snapshot, and judge each change against it."""

from __future__ import annotations

import os

from config_guard import snapshot
from config_guard.facts import risks
from hookpack.runtime.event import Event
from hookpack.runtime.paths import absolute
from hookpack.runtime.state import read_record, write_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEPT_BACK = ("blocked", "held")  # The verdicts on a change that the client is told not to load.
_FORMAT = 2
_MAX_SENTENCES = 20


def take_snapshot(project: str, path: str) -> None:
    salt = int.from_bytes(os.urandom(3), "big")
    settings = snapshot.settings_files(project)
    secrets = snapshot.secrets_in(settings)
    stored: dict[str, Any] = {"salt": salt}
    for kind, files in (("settings", settings), ("skills", snapshot.skill_files(project))):
        stored[kind] = {file: snapshot.read_file(file, salt, secrets) for file in files}
    write_record(path, _FORMAT, stored)


def judge(event: Event, path: str, has_untold: bool) -> list[tuple[str, str, list[str]]]:
    """The file, the verdict and the reasons, for each file that changed.

    `has_untold` says that earlier findings still wait for the user's next prompt.
    """
    project, source = event.pack.project, event.data.get("source")
    named = event.data.get("file_path") or ""
    named = named and absolute(named, project)
    if source == "policy_settings":
        return [(named, "logged", [])]
    stored = read_record(path, _FORMAT)
    if not stored:
        take_snapshot(project, path)
        verdict = "blocked" if event.pack.options["block"] else "unknown"
        return [(named, verdict, ["changed before there was a snapshot to compare it with"])]
    known = stored["skills" if source == "skills" else "settings"]
    if named and named not in known:
        real = os.path.realpath(named)
        named = next((file for file in known if os.path.realpath(file) == real), named)
    files = [named] if named else list(known)
    if source == "skills":  # One event stands for a whole batch, and names only one of its files.
        files = [*known, *snapshot.skill_files(project), *filter(_is_loaded, files)]
    secrets = snapshot.secrets_in([*stored["settings"], named])
    verdicts = []
    for file in dict.fromkeys(files):
        before, after = known.get(file, {}), snapshot.read_file(file, stored["salt"], secrets)
        if before.get("digest") == after.get("digest"):
            continue
        reasons = _reasons(before, after)
        verdict = ("blocked" if event.pack.options["block"] else "risky") if reasons else "harmless"
        if verdict == "risky" and _silences(before, after, event.pack.scope):
            was_told = before.get("held") and not has_untold
            verdict = verdict if was_told else "held"
            known[file] = {**before, "held": True}
        verdicts.append((file, verdict, reasons))
        # What was kept back is still on disk, and would load along with the next harmless change.
        if verdict not in KEPT_BACK and not after.get("invalid"):
            known[file] = after
    write_record(path, _FORMAT, stored)
    return verdicts or [(named, "harmless", [])]


def _silences(before: dict[str, Any], after: dict[str, Any], scope: str) -> bool:
    """Whether the change would leave no hook to tell the user of it. Managed hooks always stay."""
    is_removed = before.get("starts") and not after.get("starts")
    is_switched_off = after.get("stops") and not before.get("stops")
    return scope != "managed" and bool(is_removed or is_switched_off)


def _is_loaded(path: str) -> bool:
    """Whether the client acts on this file, which a skill's supporting pages are not."""
    return os.path.basename(path) == "SKILL.md" or (
        path.endswith(".md") and f"{os.sep}skills{os.sep}" not in path
    )


def _reasons(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    if after.get("invalid"):
        return ["is not valid JSON, so its guards do not load"] if before.get("guards") else []
    found = list(dict.fromkeys(risks(before, after)))
    extra = len(found) - _MAX_SENTENCES
    return [*found[:_MAX_SENTENCES], f"and {extra} more"] if extra > 0 else found
