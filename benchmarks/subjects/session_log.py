"""The log's three hooks, and the end of sessions whose transcripts are 100 MB."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook
from tests.support.handlers import payload_line
from tests.support.sandbox import Sandbox

# Label, the transcript's size, lines in each tool result, and the target.
ENDS: list[tuple[str, int, int, dict[str, Any]]] = [
    ("a short session", 50_000, 150, {"at_most": 1.6}),
    ("ten times that", 500_000, 150, {}),
    ("100 MB", 100_000_000, 150, {"adds_at_most_ms": 1450, "slow": True, "under_mb": None}),
    (
        "100 MB of small rows",
        100_000_000,
        0,
        {"adds_at_most_ms": 1450, "slow": True, "under_mb": None},
    ),
]


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    for event in ("PreCompact", "PostCompact"):
        box = new_box()
        box.install("session-log")
        yield installed_hook(event, box, box.payload(event), at_most=1.6)
    for label, size, lines, target in ENDS:
        yield _end(new_box, f"end of {label}", size, lines, target)


def _end(new_box: NewBox, label: str, size: int, lines: int, target: Mapping[str, Any]) -> Case:
    box = new_box()
    box.install("session-log")
    path = box.home / "transcript.jsonl"
    replies = write_transcript(path, size, "    return compute(value, other)\n" * lines)
    log = box.home / ".local/state/hookpack/session-log/sessions.jsonl"
    return installed_hook(
        label,
        box,
        box.payload("SessionEnd", transcript_path=path),
        prepare=lambda: log.unlink(missing_ok=True),
        worked=lambda _: _counted(box) == 10 * replies,
        **target,
    )


def _counted(box: Sandbox) -> int:
    """Through `show`, which finishes a count that a busy machine cut short."""
    shown = box.hookpack("run", "session-log", "show", "--json").stdout
    return int(json.loads(shown)["tokens"]["output"])


def write_transcript(path: Path, size: int, output: str) -> int:
    """Replies of two rows each, a text and a call, with the call's result. Returns how many."""
    usage = {"input_tokens": 100, "cache_read_input_tokens": 9000, "output_tokens": 10}
    common = {"uuid": "0" * 36, "timestamp": "2027-01-04T12:00:00.000Z", "sessionId": "0" * 36}
    call = {"type": "tool_use", "id": "toolu_NUMBER", "name": "Read", "input": {"file_path": "/a"}}
    reply = {"id": "msg_NUMBER", "role": "assistant", "model": "claude-opus-5-6", "usage": usage}
    result = {"type": "tool_result", "tool_use_id": "toolu_NUMBER", "content": output}
    rows = [
        ("assistant", {**reply, "content": [{"type": "text", "text": "Reading it."}]}),
        ("assistant", {**reply, "content": [call]}),
        ("user", {"role": "user", "content": [result]}),
    ]
    turn = b"".join(payload_line({"type": kind, "message": m, **common}) for kind, m in rows)
    replies = 0
    with path.open("wb") as file:
        while file.tell() < size:
            file.write(turn.replace(b"NUMBER", b"%024d" % replies))
            replies += 1
    return replies
