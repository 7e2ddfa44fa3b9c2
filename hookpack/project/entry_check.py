"""Whether a settings file has the entries that a scope's packs need, and no others of ours."""

from hookpack.bundle.metadata import Metadata
from hookpack.diagnostics import Diagnostic
from hookpack.errors import HookpackError
from hookpack.project.entries import (
    launcher_entries,
    needed_entries,
    owned_entries,
    pack_named,
    serves,
)
from hookpack.project.status import ScopeStatus
from hookpack.settings.entries import Entry, is_listed


def check_entries(status: ScopeStatus, metadata: dict[str, Metadata], present: list[Entry]) -> None:
    scope, label = status.scope, status.scope.label(status.scope.settings_file)
    packs = {pack.name: pack.locked for pack in status.packs}
    try:
        needed = needed_entries(scope, packs, metadata, present)
    except HookpackError as error:
        status.problems.append(Diagnostic("settings", str(error)))
        return
    owned = [e for name, locked in packs.items() for e in owned_entries(name, locked, present)]
    extra = [e for e in owned + launcher_entries(scope, present) if not is_listed(e, needed)]
    absent = [entry for entry in needed if not is_listed(entry, present)]
    for name, locked, problems in status.packs:
        altered = sorted({entry.event for entry in extra if serves(entry, name, locked)})
        missing = sorted({entry.event for entry in absent if serves(entry, name, locked)})
        if altered:
            fault = f"{label} has a changed entry for {', '.join(altered)}."
        elif missing:
            fault = (
                f"{label} lacks the entry for {', '.join(missing)}; "
                "an open session may have saved its older copy over it."
            )
        else:
            continue
        problems.append(Diagnostic("settings", fault, scope.repair_advice))
    strays = (e for e in extra if not any(serves(e, *pack) for pack in packs.items()))
    if events := sorted({entry.event for entry in strays if not pack_named(entry)}):
        fault = f"{label} calls the launcher on {', '.join(events)}, for no pack in the lock."
        fix = scope.repair_advice if packs else f"Run `{scope.command('uninstall --all')}`."
        status.problems.append(Diagnostic("lock", fault, fix))
