"""Advice for a project whose package would carry `.claude/` to its users."""

import re
from pathlib import Path

from hookpack.runtime._tools.configs import toml_strings
from hookpack.runtime._tools.folders import Folder

_CLAUDE = re.compile(r"\.claude|(?<![\w*])\.\*")  # Its name, or the pattern for all dotfiles.


def advice_on_packaging(project: Path) -> list[str]:
    folder = Folder(str(project))
    return [line for check in (_cargo, _npm, _sdist, _helm) if (line := check(folder))]


def _cargo(folder: Folder) -> str:
    text = folder.text("Cargo.toml")
    keys = toml_strings(text)
    if "package.name" not in keys or re.search(r"(?m)^(include\b|publish *= *false)", text):
        return ""
    if _CLAUDE.search(" ".join(keys.get("package.exclude", []))):
        return ""
    return 'To keep .claude/ out of your crate, add ".claude" to `exclude` in Cargo.toml.'


def _npm(folder: Folder) -> str:
    package = folder.package()
    if "version" not in package or package.get("private") or "files" in package:
        return ""
    if _CLAUDE.search(folder.text(".npmignore")) or folder.text(".claude/.npmignore"):
        return ""
    # A new .npmignore at the top would make npm stop reading .gitignore.
    return "To keep .claude/ out of your npm package, write `*` in .claude/.npmignore."


def _sdist(folder: Folder) -> str:
    """setuptools-scm and hatch take every versioned file, and check-manifest asks for each."""
    text = folder.text("pyproject.toml")
    if _CLAUDE.search(folder.text("MANIFEST.in")) or ".claude" in text:
        return ""
    if re.search("setuptools[-_]scm", text + folder.text("setup.py")):
        return "To keep .claude/ out of your sdist, add `prune .claude` to MANIFEST.in."
    checks = text + "".join(map(folder.text, ("tox.ini", "setup.cfg", ".pre-commit-config.yaml")))
    if "check-manifest" in checks and "setuptools" in text + folder.text("setup.py"):
        return "To keep check-manifest passing, add `prune .claude` to MANIFEST.in."
    chooses_files = r"tool\.hatch\.build(\.targets\.sdist)?\.(include|only-include|packages)"
    if "hatchling.build" in text and not re.search(chooses_files, " ".join(toml_strings(text))):
        return 'To keep .claude/ out of your sdist, add ".claude" to hatch\'s `exclude`.'
    return ""


def _helm(folder: Folder) -> str:
    if "Chart.yaml" not in folder.names or _CLAUDE.search(folder.text(".helmignore")):
        return ""
    return "To keep .claude/ out of your Helm chart, add `.claude/` to .helmignore."
