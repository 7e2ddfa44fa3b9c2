"""Which of a scope's ZIPs and other fixed files an install must write."""

import os
from pathlib import Path

from hookpack.bundle.archive import write_zip
from hookpack.bundle.bundle import Bundle
from hookpack.install.changes import PackPlan, RuntimePlan
from hookpack.install.house_style import uses_shfmt
from hookpack.install.housekeeping import EDITORCONFIG, editorconfig_file, support_files
from hookpack.install.writes import Write
from hookpack.project.format1.folders import untouched_markers
from hookpack.project.launcher_check import has_launcher
from hookpack.project.scopes import Scope
from hookpack.project.small_files import read_if_present

_deflated: dict[tuple[str, str], bytes] = {}  # A rollout writes one bundle to many projects.


def _lacks_content(path: Path) -> bool:
    """Missing, or emptied by a power cut. What the user has edited or linked stays."""
    return not os.path.lexists(path) or path.lstat().st_size == 0


def plan_support(scope: Scope, converting: bool) -> list[Write]:
    outdated = untouched_markers(scope) if converting else []
    wanted = support_files(scope)
    if scope.kind.in_project and uses_shfmt(scope):
        wanted[editorconfig_file(scope)] = EDITORCONFIG
    return [
        Write(path, None, data)
        for path, data in wanted.items()
        if _lacks_content(path) or path in outdated
    ]


def plan_target(scope: Scope) -> list[Write]:
    """Later commands on a staged folder must write entries for the same place."""
    wanted = os.fsencode(scope.target) + b"\n"
    is_due = scope.target and read_if_present(scope.target_file) != wanted
    return [Write(scope.target_file, None, wanted)] if is_due else []


def plan_archives(scope: Scope, packs: list[PackPlan], runtime: RuntimePlan) -> list[Write]:
    """A sound ZIP is never written again, since another build of zlib would give other bytes."""
    writes = [
        Write(scope.archive(pack.candidate.name), None, _archive(pack.candidate.bundle))
        for pack in packs
        if pack.copies_files
    ]
    if runtime.copies_files:
        writes.append(Write(scope.runtime_file, None, _archive(runtime.bundle)))
    if not has_launcher(scope, runtime.bundle):
        writes.append(Write(scope.launcher_file, None, runtime.bundle.files["run.sh"]))
    return writes


def _archive(bundle: Bundle) -> bytes:
    key = (bundle.digest, bundle.signer)
    if key not in _deflated:
        _deflated[key] = write_zip(bundle.files, deflate=True)
    return _deflated[key]
