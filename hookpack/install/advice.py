"""What only the project can do to keep installed packs whole, as lines to print.

A line that is indented is one to paste or to run.
"""

from pathlib import Path

from hookpack.install import advice_tools, advice_vcs
from hookpack.install.plan import Plan
from hookpack.runtime.paths import VCS_MARKERS


class Adviser:
    """Advises on one plan after another, and asks git once for projects that ignore alike."""

    def __init__(self) -> None:
        self._from_git: dict[object, list[str]] = {}

    def on(self, plan: Plan) -> list[str]:
        scope = plan.scope
        if not (plan.changes and scope.kind.in_project):
            return []
        files = [scope.lock_file.name, *(write.path.name for write in plan.support)]
        files += [each.path.name for each in (plan.options, plan.schema) if each.after is not None]
        for pack in plan.packs:
            files += [f"{pack.candidate.name}/{path}" for path in pack.candidate.bundle.files]
        return advice(scope.project, scope.folder, scope.settings_file, files, self._from_git)


def advice(
    project: Path,
    folder: Path,
    settings_file: Path,
    files: list[str],
    from_git: dict[object, list[str]] | None = None,
) -> list[str]:
    """Advise on an install in `folder`, which holds or will hold `files`. Nothing is written."""
    if not (folder.is_relative_to(project) and settings_file.is_relative_to(project)):
        return []
    layout = advice_vcs.Layout(
        project,
        folder.relative_to(project).as_posix(),
        settings_file.relative_to(project).as_posix(),
    )
    roots = _up_to_checkout_root(project)
    lines = []
    if (roots[-1] / ".git").exists():
        known = {} if from_git is None else from_git
        likeness = advice_vcs.ignore_rules_in_play(layout)
        if likeness not in known:
            known[likeness] = advice_vcs.for_git(layout)
        lines += known[likeness]
    if (roots[-1] / ".svn").exists():
        lines += advice_vcs.for_subversion(layout)
    if (roots[-1] / ".hg").exists():
        lines += advice_vcs.for_mercurial(layout)
    if advice_vcs.in_perforce(project):
        lines += advice_vcs.for_perforce(layout)
    if not layout.private:
        lines += advice_tools.exclusions(roots, folder, files)
    return lines


def _up_to_checkout_root(project: Path) -> list[Path]:
    """The project and, if it is part of a larger checkout, the folders above it in that."""
    folders = [project, *project.parents]
    for count, folder in enumerate(folders, 1):
        if any((folder / marker).exists() for marker in VCS_MARKERS):
            return folders[:count]
    return [project]
