"""What the install and trust prompts share: high findings, diffs, and word of lapsed trust."""

from collections.abc import Collection

import click

from hookpack.audit.trust_records import has_record
from hookpack.cli import output
from hookpack.errors import HookpackError
from hookpack.project.scopes import Scope


def _known_rules(_context: object, _option: object, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        from hookpack.audit.rules import RULES

        if name not in RULES:
            raise click.BadParameter(f"{name!r} is no rule. Each finding names its own.")
    return names


accept_option = click.option(
    "--accept",
    "accepted",
    multiple=True,
    metavar="RULE",
    callback=_known_rules,
    help="Accept the high findings of this rule.",
)


def refuse_unaccepted(rules: Collection[str]) -> None:
    if rules:
        flags = " ".join(f"--accept {rule}" for rule in sorted(rules))
        raise HookpackError(
            "Nothing was changed: high findings need their own consent. If you have read them and "
            f"agree, answer at the prompt or run it with `--yes {flags}`."
        )


def with_findings(question: str, rules: Collection[str]) -> str:
    despite = f", in spite of the HIGH findings ({', '.join(sorted(rules))})" if rules else ""
    return f"{question}{despite}?"


def show_changed_lines(before: list[str], after: list[str]) -> None:
    import difflib

    for row in list(difflib.unified_diff(before, after, n=2))[2:]:
        if row[0] == "@":
            output.line(row.rstrip(), color="cyan")
        else:
            output.code(row[1:], lead=row[0], color={"+": "green", "-": "red"}.get(row[0]))


def mention_trust(scope: Scope) -> None:
    """After a change to an install: say so if the folder's record does not cover it."""
    if scope.kind.in_project and has_record(scope.project):
        from hookpack.audit.trust import standing_of

        if not standing_of(scope.project).may_start:
            output.note("This folder has changes that you have not reviewed. Run `hookpack trust`.")
