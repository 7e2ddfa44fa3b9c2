"""What only the project can do to keep installed packs whole, as lines to print.

A line that is indented is one to paste or to run.
"""

from pathlib import Path

from hookpack.install import advice_tools, advice_vcs


def advice(project: Path, folder: Path, settings_file: Path, files: list[str]) -> list[str]:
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
        lines += advice_vcs.for_git(layout)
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
        if any((folder / marker).exists() for marker in (".git", ".svn", ".hg")):
            return folders[:count]
    return [project]
