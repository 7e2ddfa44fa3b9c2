"""What an audit finds."""

from collections.abc import Callable
from typing import NamedTuple

from hookpack.diagnostics import LEVELS, Diagnostic, Place, Step


class Trigger(NamedTuple):
    """Why the client starts a command, which decides what its input and output mean."""

    event: str = ""  # Empty for what is no hook.
    is_narrow: bool = False  # It is asked about some tool calls, but not about every command.
    is_status_line: bool = False
    is_server: bool = False
    handed: str = ""  # To a server: the input of the hooks that call it, with its placeholders.


class Runnable(NamedTuple):
    """One thing that the client would start or obey, for the list of what runs."""

    kind: str  # hook, helper, env, mcp, skill-shell, plugin, pack...
    when: str
    what: str
    place: Place


class VerifiedPack(NamedTuple):
    name: str  # With its scope's folder. Empty for the runtime, which only comes with packs.
    version: str
    digest: str


class Audit(NamedTuple):
    runnables: list[Runnable]
    findings: list[Diagnostic]
    # All that consent covers, by name: each followed file, or only the part that runs
    # ("package.json#scripts.setup", ".claude/settings.json#hooks"), and each absent file that
    # would run if it appeared. Consent is a digest of this, and its diff is what the user is shown.
    reviewed: dict[str, str]
    # The test runners and formatters at which following stopped.
    boundaries: list[str]
    # What following saw the code do, in the words of a pack's capabilities, with one place each.
    behaviours: dict[str, Place]
    # By their names in `reviewed`: the verified packs, and the settings' hooks less the packs' own.
    packs: dict[str, VerifiedPack]
    own_hooks: dict[str, str]


def has_something_to_run(audit: Audit) -> bool:
    return bool(audit.runnables) or any(each.level != "low" for each in audit.findings)


def merged(first: Audit, second: Audit) -> Audit:
    findings = dict.fromkeys([*first.findings, *second.findings])
    return Audit(
        list(dict.fromkeys([*first.runnables, *second.runnables])),
        sorted(findings, key=lambda each: -LEVELS.index(each.level)),
        second.reviewed | first.reviewed,
        sorted({*first.boundaries, *second.boundaries}),
        first.behaviours,
        first.packs,
        first.own_hooks,
    )


def prefixed(audit: Audit, prefix: str) -> Audit:
    return renamed(audit, lambda name: prefix + name)


def renamed(audit: Audit, rename: Callable[[str], str]) -> Audit:
    """With its files named from another folder."""

    def moved(place: Place) -> Place:
        return Place(rename(place.file), place.line)

    def moved_finding(finding: Diagnostic) -> Diagnostic:
        chain = tuple(Step(step.label, moved(step.place)) for step in finding.chain)
        return finding._replace(place=moved(finding.place), chain=chain)

    return audit._replace(
        runnables=[each._replace(place=moved(each.place)) for each in audit.runnables],
        findings=[moved_finding(each) for each in audit.findings],
        reviewed={rename(name): text for name, text in audit.reviewed.items()},
    )
