"""ConfigChange has no way to reach the user, so its findings wait for the next prompt."""

from __future__ import annotations

import os

from hookpack.runtime._locks import locked
from hookpack.runtime.event import Event
from hookpack.runtime.files import read_start
from hookpack.runtime.reply import Reply
from hookpack.runtime.state import session_dir

_MAX_LINES = 30
_OUTCOMES = {
    "blocked": " (blocked)",
    "held": " (held back to tell you; it loads at the file's next save, or the next start)",
}


def on_start(event: Event) -> None:
    snapshot, notices, lock = _files(event.session_dir())
    source = event.data.get("source")
    if source == "compact" and os.path.exists(snapshot):
        return  # The client has reloaded nothing.
    from config_guard.changes import take_snapshot

    with locked(lock):
        take_snapshot(event.pack.project, snapshot)
        if client := os.getenv("CLAUDE_PID"):
            # /clear and /resume give the same client a new session id.
            pointer = os.path.join(session_dir(f"client-{client}", event.pack.name), "notices-at")
            earlier = read_start(pointer, 4096)
            if source != "startup" and earlier and not os.path.exists(notices):
                try:
                    os.replace(earlier, notices.encode())
                except FileNotFoundError:
                    pass
            with open(pointer, "wb") as file:
                file.write(notices.encode())


def on_change(event: Event) -> Reply | None:
    try:
        return _judge_and_log(event)
    except OSError as error:
        if not event.pack.options["block"]:
            raise
        return Reply(block=f"config-guard cannot check this change: {error}")


def _judge_and_log(event: Event) -> Reply | None:
    from config_guard import log
    from config_guard.changes import KEPT_BACK, judge

    snapshot, notices, lock = _files(event.session_dir())
    about = {"project": event.pack.project, "session": event.session_id}
    about["source"] = event.data.get("source") or "unknown"
    with locked(lock):
        verdicts = judge(event, snapshot, has_untold=os.path.exists(notices))
        for path, verdict, reasons in verdicts:
            log.append({**about, "file": path, "verdict": verdict, "reasons": reasons})
            if reasons:
                with open(notices, "a", encoding="utf-8") as file:
                    file.writelines(_notice(event, path, verdict, reason) for reason in reasons)
    if any(verdict in KEPT_BACK for _, verdict, _ in verdicts):
        return Reply(block="config-guard: this change is risky; see hookpack run config-guard show")
    return None


def on_prompt(event: Event) -> Reply | None:
    snapshot, notices, lock = _files(event.session_dir())
    if not os.path.exists(snapshot):  # Installed during the session.
        on_start(event)
    if not os.path.exists(notices):
        return None
    with locked(lock):
        text = read_start(notices, 2**20).decode(errors="replace")
        os.unlink(notices)
    lines = list(dict.fromkeys(text.splitlines()))
    shown = ["config-guard: the configuration changed.", *lines[:_MAX_LINES]]
    if len(lines) > _MAX_LINES:
        shown.append(f"and {len(lines) - _MAX_LINES} more")
    if event.pack.options["block"]:
        shown.append("A blocked change is still on disk and loads later, unless you undo it.")
    return Reply(message="\n".join([*shown, "The log: hookpack run config-guard show"]))


def _files(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in ("snapshot.json", "notices.txt", "lock")]


def _notice(event: Event, path: str, verdict: str, reason: str) -> str:
    from hookpack.runtime.paths import relative
    from hookpack.runtime.text import printable

    line = f"{relative(path, event.pack.project) or path}: {reason}"
    return f"- {printable(' '.join(line.split()))}{_OUTCOMES.get(verdict, '')}\n"


HOOKS = {"SessionStart": on_start, "ConfigChange": on_change, "UserPromptSubmit": on_prompt}
