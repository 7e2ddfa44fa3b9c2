"""Say what is at risk, and the safe way."""

from __future__ import annotations

import os

from hookpack.runtime import paths
from hookpack.runtime.text import printable, shorten
from protect_work.content import FOREIGN, HISTORY, IGNORED, STASHED
from protect_work.verdict import MAX_LISTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from protect_work.content import Content
    from protect_work.disk import Disk
    from protect_work.verdict import Verdict

_ADVICE = {
    FOREIGN: "Check the path and any variable in it, and leave what is outside to the user.",
    HISTORY: "Leave the repository's own files alone.",
    STASHED: "Apply the stash and commit it first, or leave it.",
}


def describe(verdict: Verdict) -> str:
    """For the agent."""
    advice = [*verdict.watcher.stops.values()]
    advice += [_ADVICE[kind] for kind, _ in verdict.lost if kind in _ADVICE]
    ways = [
        _way_to_save(each, verdict.watcher.disk) for each in verdict.lost if each[0] not in _ADVICE
    ]
    if ways:
        advice.append(f"To be safe, first {'; also '.join(dict.fromkeys(ways))}.")
    if verdict.may_go_by_name:
        advice.append("A file that only you changed in this session may go if you name it.")
    if verdict.commits:
        advice.append("Push, merge or tag the commits first.")
    return f"{question(verdict)}\n{' '.join(dict.fromkeys(advice))}"


def question(verdict: Verdict) -> str:
    """For the user, who needs only what is at risk."""
    sentences = [f"This command {deed}." for deed in verdict.watcher.stops]
    risks = [f"{_shown(path, verdict.watcher.disk)} ({kind})" for kind, path in verdict.lost]
    for name, subjects in verdict.commits:
        count = "1 commit" if len(subjects) == 1 else f"{len(subjects)} commits"
        risks.append(f'{name} ({count} on no other branch, the last "{shorten(subjects[0], 60)}")')
    if risks:
        listed = [f"- {printable(risk)}".replace("\n", "\\n") for risk in risks[:MAX_LISTED]]
        more = ["- and more"] if len(risks) > MAX_LISTED else []
        script = verdict.watcher.dropping_script
        subject = f"This command, which runs `{shorten(script, 60)}`," if script else "This command"
        sentences += [f"{subject} would destroy what exists nowhere else:", *listed, *more]
    return "protect-work: " + printable("\n".join(sentences))


def _shown(path: str, disk: Disk) -> str:
    return shorten(paths.relative(path, disk.places.root) or path, 200)


def _way_to_save(content: Content, disk: Disk) -> str:
    kind, path = content
    checkout = None if kind == IGNORED else disk.checkout(os.path.dirname(path))
    return checkout.advice if checkout else "copy the files elsewhere"
