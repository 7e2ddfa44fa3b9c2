"""The faults of the scopes' rules files, examples included. No rule's command is run."""

from collections.abc import Iterator
from pathlib import Path

from hookpack.diagnostics import Diagnostic
from hookpack.project.status import ScopeStatus
from hookpack.runtime._rules.index import FILE_NAME, read_file

PACK = "rules"


def add_rule_faults(statuses: list[ScopeStatus]) -> None:
    for status in statuses:
        scope = status.scope
        own, personal = scope.folder / FILE_NAME, Path(f"{scope.folder}.local", FILE_NAME)
        pack = next((pack for pack in status.packs if pack.name == PACK), None)
        if pack:
            serves_personal = (
                scope.name == "project" and not personal.with_name(f"{PACK}.zip").exists()
            )
            for path in [own, personal] if serves_personal else [own]:
                pack.problems.extend(_faults(path, scope.label(path)))
        elif own.exists() and not _is_served_by_project(status):
            problem = f"{scope.label(own)} does nothing, as the rules pack is not installed there."
            fix = f"Run `{scope.command(f'install {PACK}')}`."
            status.warnings.append(f"{problem} {fix}")


def _is_served_by_project(status: ScopeStatus) -> bool:
    return status.scope.kind.private and (status.scope.base / f"hookpack/{PACK}.zip").exists()


def _faults(path: Path, label: str) -> Iterator[Diagnostic]:
    from hookpack.runtime._rules.examples import check_file
    from hookpack.settings.rule_faults import located

    try:
        data = read_file(str(path))
    except OSError as error:
        yield Diagnostic("rules", f"{label}: {error.strerror}.")
        return
    for sentence in [] if data is None else located(label, data, check_file(data)[1]):
        yield Diagnostic("rules", sentence)
