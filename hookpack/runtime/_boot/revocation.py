"""A revoked pack does not run. The user is told once a session, and the agent goes on."""

from __future__ import annotations

from hookpack.runtime._revoked import read_revoked, reason_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hookpack.runtime._boot.install import Install
    from hookpack.runtime._boot.pack_info import PackInfo
    from hookpack.runtime.reply import Reply


def why_revoked(files: list[str], info: PackInfo, lock: bytes) -> str:
    origin = _origin(lock, info.name)
    subjects = [f"sha256:{info.digest}", origin.get("signer", ""), origin.get("publisher", "")]
    for file in files:
        if reason := reason_in(read_revoked(file), subjects, origin.get("fingerprint")):
            return reason
    return ""


def notice(install: Install, info: PackInfo, reason: str, data: dict[str, Any]) -> Reply | None:
    from hookpack.runtime._facts.events import event_info
    from hookpack.runtime._log import record
    from hookpack.runtime.reply import Reply
    from hookpack.runtime.state import first_time
    from hookpack.runtime.text import printable

    event, session = data["hook_event_name"], data.get("session_id") or "unknown"
    if first_time(session, info.name, "revoked"):
        record(install.project, session, info.name, event, "revoked", reason)
    if not (event_info(event).shows_message and first_time(session, info.name, "told revoked")):
        return None
    flag = "" if install.scope == "project" else f" --scope {install.scope}"
    fix = "Update the plugin." if install.scope == "plugin" else f"Run `hookpack upgrade{flag}`."
    entries = ("entries=", f"[[packs.{info.name}.entries]]")
    if any(line.startswith(entries) for line in _lines_about(install.importer.key, info.name)):
        fix += " Until then the client still runs those of its hooks that are not commands."
    return Reply(
        message=printable(f"{info.name} does not run, as it is {reason.rstrip('.')}. {fix}")
    )


def _origin(lock: bytes, pack: str) -> dict[str, str]:
    """The fingerprints in a pack's tables of the lock, by their keys."""
    rows = (line.partition('="SHA256:') for line in _lines_about(lock, pack))
    return {key: "SHA256:" + rest.partition('"')[0] for key, found, rest in rows if found}


def _lines_about(lock: bytes, pack: str) -> list[str]:
    """Without blanks, since a TOML formatter may indent and align."""
    lines, is_inside = [], False
    for line in lock.translate(None, b" \t").decode(errors="replace").splitlines():
        if line.startswith("["):
            is_inside = line.lstrip("[").startswith((f"packs.{pack}]", f"packs.{pack}."))
        if is_inside:
            lines.append(line)
    return lines
