"""What each version-control system needs to hand teammates the packs, and no private ones."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from hookpack.runtime import _git
from hookpack.runtime.files import read_start
from hookpack.runtime.text import printable

_GIT_TIMEOUT = 5
_PERFORCE_FILES = (".p4config", "p4config.txt", ".p4ignore", ".p4ignore.txt", "p4ignore.txt")


class Layout(NamedTuple):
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


def for_git(layout: Layout) -> list[str]:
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


def for_subversion(layout: Layout) -> list[str]:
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


def for_mercurial(layout: Layout, root: Path) -> list[str]:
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


def in_perforce(project: Path) -> bool:
    """Whether this looks like a workspace. Asking p4 would mean waiting for its server."""
    if os.environ.get("P4CLIENT"):
        return True
    names = [*_PERFORCE_FILES, *filter(None, [os.environ.get("P4CONFIG")])]
    folders = [project, *project.parents]
    return any(os.path.isfile(folder / name) for folder in folders for name in names)


def for_perforce(layout: Layout) -> list[str]:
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
