"""What the install and trust prompts share: high findings, unknown keys and lapsed trust."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from hookpack.cli.ui import output
from hookpack.consent.records import has_record
from hookpack.errors import HookpackError
from hookpack.project.scopes import Scope

if TYPE_CHECKING:
    from hookpack.install.candidate import Candidate


class Consent(NamedTuple):
    dry_run: bool = False
    yes: bool = False
    fingerprints: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()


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


def confirm(
    question: str, high: Collection[str], consent: Consent, ask: Callable[[str], bool] = output.ask
) -> bool:
    """Raise unless the user agrees. Returns whether they were asked. No change, no question."""
    if consent.yes or not output.can_ask():
        refuse_unaccepted(high)
    if consent.yes or not (question or high):
        return False
    if not output.can_ask():
        raise HookpackError(
            "Nothing was changed: there is no terminal to ask on. To agree to the above, "
            "run it again with `--yes`."
        )
    if not ask(with_findings(question or "Keep it", high)):
        raise HookpackError("Declined. Nothing was changed.")
    return True


def confirm_signer(candidate: "Candidate", consent: Consent) -> None:
    from hookpack.project.signers import is_trusted

    name, bundle = candidate.name, candidate.bundle
    if is_trusted(bundle, consent.fingerprints, candidate.receipt):
        return
    if consent.yes or consent.fingerprints or not output.can_ask():
        raise HookpackError(
            f"{name} is signed by an unknown key, {bundle.signer}. Nothing was changed. "
            "If its author confirms that fingerprint, pass it as `--fingerprint`."
        )
    output.say(f"{name} is signed by a key that you have not trusted for it. Ask its author:")
    output.line(f"  {bundle.signer}")
    if not output.ask("Is that the author's key?"):
        raise HookpackError("The key was not accepted. Nothing was changed.")


def mention_trust(scope: Scope, folder: str = "This folder") -> None:
    """After a change to an install: say so if the folder's record does not cover it."""
    if scope.kind.in_project and has_record(scope.project):
        from hookpack.consent.status import consent_status

        if not consent_status(scope.project).may_start:
            output.note(f"{folder} has changes that you have not reviewed. Run `hookpack trust`.")
