"""What only the project can do so that teammates get the packs, as lines to print.

A line that is indented is one to paste or to run.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from hookpack.install import advice_vcs
from hookpack.project.scopes import Scope
from hookpack.runtime._facts.managed import SYSTEM_FOLDER
from hookpack.runtime.paths import checkout_top, work_root

if TYPE_CHECKING:
    from hookpack.install.plan import Plan


def advice_on_install(plan: "Plan") -> list[str]:
    scope = plan.scope
    if plan.changes and scope.is_managed:
        return _on_deploying(scope)
    if not (plan.changes and scope.kind.in_project):
        return []
    lines = advice(scope.project, scope.folder, scope.settings_file)
    is_new = not scope.kind.private and any(pack.action == "install" for pack in plan.packs)
    if is_new and (_checkout_root(scope.project) / ".git").exists():
        lines.append(
            "`claude --worktree` starts from origin/HEAD: these hooks must reach it first."
        )
    return lines


def _on_deploying(scope: Scope) -> list[str]:
    target = scope.deployed_folder.rpartition("/")[0]
    if target != scope.base.as_posix():
        return [f"Copy what is in {scope.base} to {target} on each machine, owned by root."]
    if target != SYSTEM_FOLDER:
        return [f"The hooks call {scope.folder}. To stage them for other machines, add `--target`."]
    return []


def advice(project: Path, folder: Path, settings_file: Path) -> list[str]:
    """Advise on an install in `folder`. Nothing is written."""
    if not (folder.is_relative_to(project) and settings_file.is_relative_to(project)):
        return []
    layout = advice_vcs.Layout(
        project,
        folder.relative_to(project).as_posix(),
        settings_file.relative_to(project).as_posix(),
    )
    root = _checkout_root(project)
    lines = []
    if (root / ".git").exists():
        lines += advice_vcs.for_git(layout)
    if (root / ".svn").exists():
        lines += advice_vcs.for_subversion(layout)
    if (root / ".hg").exists():
        lines += advice_vcs.for_mercurial(layout, root)
    if advice_vcs.in_perforce(project):
        lines += advice_vcs.for_perforce(layout)
    return lines


def advice_on_personal_options(local: Scope) -> list[str]:
    """Their folder ignores itself, but only git reads that."""
    top = checkout_top(str(local.project))
    if top is None or Path(top, ".git").exists() or not local.options_file.exists():
        return []
    return [f"Keep {local.label(local.folder)}/ out of your commits: it is yours alone."]


def advice_on_removal(scope: Scope, names: list[str]) -> list[str]:
    """Subversion takes a file that is only missing for one to bring back."""
    if scope.name != "project" or not (_checkout_root(scope.project) / ".svn").exists():
        return []
    paths = [scope.base, scope.settings_file, scope.folder, *map(scope.archive, names)]
    gone = [scope.label(path) for path in paths if path.parent.exists() and not path.exists()]
    if not (names and gone):
        return []
    return [
        "Subversion: so that `svn update` does not bring the files back, run:",
        f"  svn delete --force {' '.join(gone)}",
    ]


def _checkout_root(project: Path) -> Path:
    return Path(work_root(str(project), str(project)))
