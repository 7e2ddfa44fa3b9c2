"""`hookpack trust`."""

from pathlib import Path

import click

from hookpack.cli.common import accept_option
from hookpack.cli.projects import in_each_folder
from hookpack.cli.ui import output
from hookpack.cli.ui.consent import refuse_unaccepted
from hookpack.consent import records
from hookpack.consent.status import consent_status
from hookpack.errors import HookpackError
from hookpack.runtime._consent import has_consent, is_users_own


@click.command("trust", short_help="Review what this folder would run, and agree to it.")
@click.option("--yes", "-y", is_flag=True, help="Skip the question. Accepts no high finding.")
@accept_option
@click.option("--check", is_flag=True, help="Print nothing; exit 1 if a review is due.")
@click.option("--forget", is_flag=True, help="Withdraw your consent.")
def command(yes: bool, accepted: tuple[str, ...], check: bool, forget: bool) -> int:
    """Show what Claude Code would run if started here, and record your consent to it.

    When any of it changes, the next review shows the difference.

    \b
    Examples:
      hookpack trust
      hookpack trust --check || echo "review needed"
    """
    if (yes or bool(accepted)) + check + forget > 1:
        raise click.UsageError("--check and --forget each take no other option.")
    if check:
        return in_each_folder(
            lambda folder: 0 if consent_status(folder).may_start else 1, quiet=True
        )
    return in_each_folder(_forget if forget else lambda folder: _review(folder, yes, accepted))


def _forget(folder: Path) -> int:
    known = records.forget(folder)
    output.say(f"{folder} is no longer trusted." if known else f"{folder} had no trust record.")
    if has_consent(str(folder)):
        output.note("User-scope packs still act here: it is part of a folder that you trust.")
    return 0


def _review(folder: Path, yes: bool, accepted: tuple[str, ...]) -> int:
    from hookpack.cli.ui.trust_prompt import ask_for_consent, grant, show_status, unaccepted_rules

    if is_users_own(folder):
        raise HookpackError(
            f"{folder} holds your whole home folder, and is no project. Go to one, or name it "
            "with `-C DIR`."
        )
    status = consent_status(folder)
    if status.is_given:
        records.clear_refusal(folder)
        output.say(f"{folder} is already trusted, and nothing that it runs has changed.")
        return 0
    show_status(status)
    if yes or not output.can_ask():
        refuse_unaccepted(unaccepted_rules(status, accepted))
    if yes:
        grant(status)
    elif not output.can_ask():
        raise HookpackError(
            "Nothing was recorded: there is no terminal to ask on. To agree to the above, "
            "run it again with `--yes`."
        )
    elif not ask_for_consent(status, accepted):
        raise HookpackError("Declined. The folder is not trusted.")
    if not yes and not consent_status(folder).may_start:
        raise HookpackError(
            "The folder changed while you were reading, and your yes covers only what was shown. "
            "Run `hookpack trust` again to see the difference."
        )
    output.say(f"Trusted {folder}.", color="green")
    return 0
