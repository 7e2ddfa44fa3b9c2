"""Showing what a folder would run, and asking for trust in exactly that."""

from collections.abc import Collection

from hookpack.cli.ui import output
from hookpack.cli.ui.changes import show_changed_lines
from hookpack.cli.ui.consent import with_findings
from hookpack.cli.ui.findings import show_audit
from hookpack.consent.kept_text import restored
from hookpack.consent.records import Record, clear_refusal, note_refusal, write_record
from hookpack.consent.review import HIGH_FINDING
from hookpack.consent.secrets import without_secrets
from hookpack.consent.status import ConsentStatus
from hookpack.consent.upgrades import approve


def show_status(status: ConsentStatus) -> None:
    state = "has changed since you trusted it" if status.record else "is not trusted yet"
    output.say(f"{status.folder} {state}.", color="bold")
    output.line()
    show_audit(status.audit)
    output.line()
    if status.record:
        _show_changes(status.record, status.audit.reviewed)
    output.say(
        "Trust covers the commands above and the scripts that they call. It stops at test runners "
        "and formatters: the tests, plugins and configuration that those load can change unasked. "
        "Your user-scope packs may run them here."
    )


def unaccepted_rules(status: ConsentStatus, accepted: Collection[str] = ()) -> set[str]:
    return {each.rule for each in status.audit.findings if each.level == "high"} - set(accepted)


def ask_for_consent(status: ConsentStatus, accepted: Collection[str] = ()) -> bool:
    if output.ask(with_findings("Trust this folder", unaccepted_rules(status, accepted))):
        grant(status)
        return True
    note_refusal(status.folder)
    return False


def grant(status: ConsentStatus) -> None:
    """Record the audit that was shown, whatever the files hold by now."""
    write_record(status.folder, status.audit)
    approve(pack.digest for pack in status.audit.packs.values())
    clear_refusal(status.folder)


def _show_changes(record: Record, reviewed: dict[str, str]) -> None:
    output.line("Changes since your last yes:", color="bold")
    for name in record.changed(reviewed):
        if reviewed.get(name, record.texts.get(name)) == HIGH_FINDING:
            continue  # Those that stand are listed above.
        state = " (gone)" if name not in reviewed else "" if name in record.hashes else " (new)"
        output.line(f"{name}{state}:", color="bold")
        after = without_secrets(name, reviewed.get(name, ""), record.salt)
        before = restored(record.texts.get(name, ""), after, record.salt)
        if before == after and not state:
            output.line("  A hidden value has changed.")
        show_changed_lines(_lines(before), _lines(after))
    output.line()


def _lines(text: str) -> list[str]:
    # Not splitlines: a carriage return or a form feed must stay in sight.
    return text.removesuffix("\n").expandtabs(4).split("\n") if text else []
