"""Signs in one folder that the project has chosen a tool."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.tool import Tool

# Strongest first. IMPLIED counts only when no folder has a better sign.
CONFIG, HOOK, TASK, LISTED, DEPENDENCY, HINT, IMPLIED, NONE = range(8)

PRE_COMMIT = ".pre-commit-config.yaml"
_REQUIREMENT_FILES = ("requirements.txt", "requirements-dev.txt", "dev-requirements.txt")


def sign_of(tool: Tool, folder: Folder) -> tuple[int, str] | None:
    """The strength of the best sign other than a call, and what it is."""
    if config := configured(tool, folder):
        return CONFIG, config
    for name in tool.listed_in:
        if _lists(folder.text(name), tool.name):
            return LISTED, f"{tool.name} in {name}"
    for package in tool.packages:
        if f'"{package}":' in folder.text("package.json").replace('" :', '":'):
            return DEPENDENCY, f"{package} in package.json"
        for name in ("pyproject.toml", *_REQUIREMENT_FILES):
            if _requires(folder.text(name), package):
                return DEPENDENCY, f"{package} in {name}"
    if hint := _section(tool.hints, folder):
        return HINT, hint
    if toolchain := folder.find(tool.implied_by):
        return IMPLIED, toolchain
    return None


def configured(tool: Tool, folder: Folder) -> str | None:
    if tool.package_key and tool.package_key in folder.package():
        return f"{tool.package_key} in package.json"
    return folder.find(tool.configs) or _section(tool.sections, folder)


def _section(sections: Sequence[tuple[str, str]], folder: Folder) -> str | None:
    for name, start in sections:
        if name in folder.names and not start:
            return name
        if any(line.startswith(start) for line in _lines_with(folder.text(name), start)):
            is_open = start.startswith("[") and not start.endswith("]")
            return f"{start}] in {name}" if is_open else f"{start} in {name}"
    return None


def _lines_with(text: str, needle: str) -> list[str]:
    if needle not in text:
        return []
    return [line.strip() for line in text.splitlines() if needle in line]


def _lists(text: str, words: str) -> bool:
    """As a word of its own. isort's "profile" names a style, and not a tool to run."""
    for line in _lines_with(text, words):
        code = line.partition("#")[0]
        before, found, after = code.partition(words)
        if not found or "profile" in before or "// indirect" in after:
            continue
        if before[-1:] in " \t@/\"'(." and after[:1] in " \t@\"'):;":
            return True
    return False


def _requires(text: str, package: str) -> bool:
    for line in _lines_with(text, package):
        if "profile" in line or line.startswith(("keywords", "description", "name")):
            continue
        for piece in line.partition("#")[0].replace("'", '"').split('"'):
            if piece.startswith(package) and piece[len(package) :].lstrip()[:1] in "=<>~![;":
                return True
    return False
