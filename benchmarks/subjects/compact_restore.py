"""A restore from a transcript of 100 MB."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import Case, NewBox, bare_interpreter, installed_hook
from tests.support.handlers import payload_line

ROUNDS = 10
RULE = "Never change the public API."


def cases(new_box: NewBox) -> Iterator[Case]:
    yield bare_interpreter(new_box())
    box = new_box()
    box.install("compact-restore")
    path = box.home / "transcript.jsonl"
    write_transcript(path)
    payload = box.payload("SessionStart", source="compact", transcript_path=path)
    yield installed_hook("compact-restore", box, payload, at_most=30, worked=lambda o: RULE in o)


def write_transcript(path: Path) -> None:
    output = "    return compute(value, other)\n" * 150
    with path.open("wb") as file:

        def row(role: str, content: object) -> None:
            file.write(payload_line({"type": role, "message": {"role": role, "content": content}}))

        row("user", RULE)
        while (at := file.tell()) < 100_000_000:
            row("user", f"Now look at why case {at} fails.")
            for tool in ("Read", "Edit", "Bash") * 5:
                call = {"id": tool, "name": tool, "input": {"file_path": f"src/{at}.py"}}
                row("assistant", [{"type": "tool_use", **call}])
                row("user", [{"tool_use_id": tool, "type": "tool_result", "content": output}])
