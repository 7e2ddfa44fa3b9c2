"""What only the project can do so that teammates get the packs, as lines to print.

A line that is indented is one to paste or to run.
"""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hookpack.install.packaging import advice_on_packaging
from hookpack.project.scopes import Scope
from hookpack.runtime import _git
from hookpack.runtime._facts.managed import SYSTEM_FOLDER
from hookpack.runtime.files import read_start
from hookpack.runtime.paths import checkout_top, work_root
from hookpack.runtime.text import printable

if TYPE_CHECKING:
    from hookpack.install.plan import Plan

_GIT_TIMEOUT = 5
_PERFORCE_FILES = (".p4config", "p4config.txt", ".p4ignore", ".p4ignore.txt", "p4ignore.txt")


class _Layout(NamedTuple):
    """Where an install is. The two paths are relative to the project, with forward slashes."""

    project: Path
    folder: str
    settings: str

    @property
    def private(self) -> bool:
        return self.folder.endswith(".local")

    @property
    def parent(self) -> str:
        return self.folder.rpartition("/")[0]


def advice_on_install(plan: "Plan") -> list[str]:
    scope = plan.scope
    if plan.changes and scope.is_managed:
        return _on_deploying(scope)
    if not (plan.changes and scope.kind.in_project):
        return []
    lines = advice(scope.project, scope.folder, scope.settings_file)
    is_new = not scope.kind.private and any(pack.action == "install" for pack in plan.packs)
    if is_new:
        lines += advice_on_packaging(scope.project)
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
    layout = _Layout(
        project,
        folder.relative_to(project).as_posix(),
        settings_file.relative_to(project).as_posix(),
    )
    root = _checkout_root(project)
    lines = []
    if (root / ".git").exists():
        lines += _for_git(layout)
    if (root / ".svn").exists():
        lines += _for_subversion(layout)
    if (root / ".hg").exists():
        lines += _for_mercurial(layout, root)
    if _in_perforce(project):
        lines += _for_perforce(layout)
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


def _for_git(layout: _Layout) -> list[str]:
    # The folder's own .gitignore wins inside it, so what matters is whether git goes in at all.
    # A name that is never tracked finds that out even where older packs were added by force.
    inside, beside = f"{layout.folder}/any_pack", f"{layout.parent}/any_file"
    rules = _git_ignore_rules(layout.project, [inside, layout.settings, beside])
    if rules is None:
        return []
    if layout.private:
        if layout.settings in rules:
            return []
        return [
            f"{layout.settings} names paths on this machine. To keep it out of git, add to "
            ".gitignore:",
            f"  /{layout.settings}",
        ]
    needed = {inside: f"{layout.folder}/", layout.settings: layout.settings}
    ignored = [path for path in needed if path in rules]
    if not ignored:
        return []
    fix = [f"!/{needed[path]}" for path in ignored]
    contents_only = (f"{layout.parent}/*", f"{layout.parent}/**")
    if beside in rules and not rules[beside].endswith(contents_only):
        # Nothing can be brought back from inside an ignored folder: ignore its contents instead.
        fix[:0] = f"!/{layout.parent}/", f"/{layout.parent}/*"
    return [
        f"git ignores {' and '.join(needed[path] for path in ignored)} "
        f"({printable(rules[ignored[0]])}), so teammates would not get these hooks. "
        "Add to the end of the project's .gitignore:",
        *(f"  {line}" for line in fix),
    ]


def _git_ignore_rules(project: Path, paths: list[str]) -> dict[str, str] | None:
    """For each ignored path, the place and text of the rule. None if git cannot say."""
    try:
        result = _git.query(str(project), "check-ignore", "--verbose", *paths, timeout=_GIT_TIMEOUT)
    except OSError:
        return None
    if result.returncode not in (0, 1):
        return None
    rows = re.findall(r"(.*?:\d+:)(.*)\t(.*)", result.stdout.decode(errors="replace"))
    return {path: f"{place} {rule}" for place, rule, path in rows if not rule.startswith("!")}


def _for_subversion(layout: _Layout) -> list[str]:
    if layout.private:
        return [
            f"Subversion: keep this install out of commits. Run `svn propedit svn:ignore "
            f"{layout.parent}` and add:",
            *(f"  {path.rpartition('/')[2]}" for path in (layout.folder, layout.settings)),
        ]
    return [
        "Subversion: to add the hooks with no property that would change them, run:",
        f"  svn add --force --parents --no-auto-props --no-ignore --depth=files {layout.folder} "
        f"{layout.settings}",
        f"  svn propset svn:ignore .keep {layout.folder}",
    ]


def _for_mercurial(layout: _Layout, root: Path) -> list[str]:
    if layout.private:
        return [
            "Mercurial: keep this install out of commits. Add to .hgignore:",
            f"  glob:{layout.folder}",
            f"  glob:{layout.settings}",
        ]
    if not re.search(rb"\bzip\b", read_start(str(root / ".hgignore"), 2**20)):
        return []
    return [
        "Mercurial ignores ZIP files here. To add the packs all the same, run:",
        f"  hg add {layout.folder}/*.zip",
    ]


def _in_perforce(project: Path) -> bool:
    """Whether this looks like a workspace. Asking p4 would mean waiting for its server."""
    if os.environ.get("P4CLIENT"):
        return True
    names = [*_PERFORCE_FILES, *filter(None, [os.environ.get("P4CONFIG")])]
    folders = [project, *project.parents]
    return any(os.path.isfile(folder / name) for folder in folders for name in names)


def _for_perforce(layout: _Layout) -> list[str]:
    if layout.private:
        return [
            "Perforce: keep this install out of the depot. Add to the project's P4IGNORE file:",
            f"  {layout.folder}/",
            f"  {layout.settings}",
        ]
    return [
        "Perforce: to add the hooks, even if the project ignores ZIP files, run:",
        f"  p4 add -I {layout.folder}/* {layout.settings}",
    ]
