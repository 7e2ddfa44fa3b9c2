"""Code that is cut out of a file of another kind, such as a README or a JSON file."""

import json
import re
from contextlib import suppress

from hookpack.audit.follow.flow import Flow

MAX_LINES = 40  # of one file
_TELLING_WORDS = ("curl ", "wget ", "/dev/tcp/", "base64 -", "crontab ")


def telling_lines(text: str) -> list[tuple[int, str]]:
    """Those that, as shell, may download, send or decode."""
    present = [word for word in _TELLING_WORDS if word in text]
    lines = enumerate(text.split("\n"), 1) if present else ()
    return [(number, line) for number, line in lines if any(word in line for word in present)]


def skimmed(text: str) -> str:
    """With every other line left empty."""
    kept = dict(telling_lines(text))
    return "\n".join(kept.get(number, "") for number in range(1, max(kept, default=0) + 1))


def run_lines(flow: Flow, rel: str, text: str) -> None:
    """Which lines are picked is not known, nor what is stripped from their start."""
    if not flow.run.first_time("excerpted", rel):
        return
    for number, line in telling_lines(text)[:MAX_LINES]:
        command = re.sub(r"^\s*(<!--|[#$>/]+)\s*([\w-]+:)?|-->\s*$", "", line)
        flow.run.run_text(flow.child().enter(rel, rel, number), command, "shell", ())


def run_values(flow: Flow, path: str, keys: list[str], language: str) -> None:
    """The strings that a JSON file has under these keys, at any depth."""
    rel, text = flow.project_file(path)
    found: list[object] = []

    def collect(members: list[tuple[str, object]]) -> None:
        for key, value in members:
            if key in keys:
                found.extend(value if isinstance(value, list) else [value])

    with suppress(ValueError):
        json.loads(text, object_pairs_hook=collect)
    for code in found:
        if isinstance(code, str) and flow.run.first_time("value", rel, code):
            inner = flow.child().enter(rel, rel, line_of(text, json.dumps(code)[1:-1]))
            flow.run.run_text(inner, code, language, ())


def line_of(text: str, part: str) -> int:
    """Where a value that was parsed from the text begins, or else 1."""
    return text.count("\n", 0, max(text.find(part.strip().partition("\n")[0]), 0)) + 1
