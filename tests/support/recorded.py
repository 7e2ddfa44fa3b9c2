"""Hook input recorded from the real client, moved into a sandbox."""

import json
from pathlib import Path

FOLDER = Path(__file__).with_name("payloads")
SESSION_ID = "5033bf4c-f718-4a1f-afb0-b268e036e74c"
_USUAL_VARIANT = {"PreToolUse": "Edit", "PostToolUse": "Edit", "SessionStart": "startup"}


def recorded_payload(event, home, project, **fields):
    """The payload of `event` ("Stop", or a variant: "SessionStart.compact"), with `fields` set.

    All payloads belong to one session unless `fields` says otherwise.
    """
    variant = fields.get("tool_name") or fields.get("source")
    names = [f"{event}.{variant}", event, f"{event}.{_USUAL_VARIANT.get(event)}"]
    files = [path for name in names if (path := FOLDER / f"{name}.json").exists()]
    if not files:
        raise LookupError(f"{FOLDER} has no payload for {event}")
    text = files[0].read_text("utf-8")
    text = text.replace(json.loads(text)["session_id"], SESSION_ID)
    parts = [part.replace("/home/dev", _escaped(home)) for part in text.split("/home/dev/project")]
    return {**json.loads(_escaped(project).join(parts)), **fields}


def _escaped(path):
    return json.dumps(str(path))[1:-1]
