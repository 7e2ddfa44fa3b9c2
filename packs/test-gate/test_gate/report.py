"""What the agent and the user are told of failing tests."""

from __future__ import annotations

from hookpack.runtime.text import printable, shorten, utf16_length
from test_gate import output
from test_gate.job import Job
from test_gate.results import Result

MAX_REASON = 4000
MAX_NAMES = 10


def block_reason(job: Job, result: Result, text: str, attempt: str) -> str:
    """With no `text`, the result is an earlier run's. The log shows the first line alone."""
    count = "1 failure is" if len(result.new) == 1 else f"{len(result.new)} failures are"
    lines = [
        f"The tests fail (attempt {attempt}), and {count} new.",
        listed(result.new),
        f"Command: {label(job)}",
        "Fix the cause, without skipping or weakening tests. If your changes did not cause "
        "it, tell the user.",
    ]
    if result.doubt:
        lines.append(f"They may be older than this turn. That is not known, since {result.doubt}.")
    if old := sorted(result.failures.keys() - result.new):
        lines.append(f"Another {len(old)} failed before this turn too; you need not fix those.")
    opening = "\n".join(lines) + "\n\n"
    if not text:
        return opening + "No file has changed since that run. Run the command to see more."
    text = output.without_reports(text, old, result.new)
    return opening + output.excerpt(text, MAX_REASON - utf16_length(opening), result.new)


def only_old_failures(job: Job, result: Result, others_wrote: bool) -> str:
    how = "even without this turn's changes" if others_wrote else "as they did before"
    if result.stopped_early:
        news = f"the changes may be untested. The tests fail {how}, and any later ones did not run"
    else:
        news = f"no new failure, but the tests still fail {how}"
    return f"{news}: {label(job)}.\n{listed(list(result.failures))}"


def way_to_start(error: str, setting: str) -> str:
    return (
        f"The error: {error}\n"
        f"If the tests need more to start, such as .env, set a command that provides it: {setting}"
    )


def label(job: Job) -> str:
    return shorten(printable(job.label), 700)


def listed(names: list[str]) -> str:
    lines = [f"- {shorten(name, 120)}" for name in names[:MAX_NAMES]]
    if len(names) > MAX_NAMES:
        lines.append(f"- and {len(names) - MAX_NAMES} more")
    return "\n".join(lines)
