"""Tools that only the project's own configuration can keep out of hookpack's folder."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from hookpack.runtime.text import printable

_MAX_CONFIG_BYTES = 1024 * 1024
# The folder or its parent is named, not just some other part of the parent.
_EXCLUDED = r"\.claude(?![/\\]+(?!hookpack)\w)"


class _Tool(NamedTuple):
    name: str
    configs: tuple[str, ...]
    line: str  # PATH is the folder, relative to the configuration; PATTERN, the same as a regex
    where: str = ""
    section: str = ""  # in a file that tools share, a regex for the start of this one's part
    suffixes: tuple[str, ...] = ("",)  # of the files that it would touch
    settled: str = _EXCLUDED  # a regex: its configuration keeps it out already
    mention: str = ""  # a word that shows the tool is in use even without a section


_SCRIPTS = (".js", ".mjs", ".cjs", ".ts")
_PYTEST_SETTLED = _EXCLUDED + r"""|[\s"'=]\.\*(?![^\s"'])"""
_TOOLS = (
    _Tool(
        "pre-commit",
        (".pre-commit-config.yaml", ".pre-commit-config.yml"),
        "exclude: ^PATTERN/",
        "at the top level (join it with | to an exclude that is already there)",
        settled=rf"(?m)^exclude:(?:.|\n(?=\s))*?{_EXCLUDED}",
    ),
    _Tool("Biome", ("biome.json", "biome.jsonc"), '"!PATH"', 'in files.includes, after "**"'),
    _Tool(
        "dprint",
        ("dprint.json", ".dprint.json", "dprint.jsonc", ".dprint.jsonc"),
        '"PATH"',
        "in excludes",
    ),
    _Tool("oxfmt", (".oxfmtrc.json", ".oxfmtrc.jsonc"), '"PATH/**"', "in ignorePatterns"),
    _Tool("Deno", ("deno.json", "deno.jsonc"), '"PATH"', "in exclude"),
    _Tool("treefmt", ("treefmt.toml", ".treefmt.toml"), '"PATH/*"', "in excludes"),
    _Tool("Taplo", ("taplo.toml", ".taplo.toml"), '"PATH/**"', "in exclude", suffixes=(".toml",)),
    _Tool(
        "ESLint",
        tuple(f"eslint.config{suffix}" for suffix in _SCRIPTS),
        '{ ignores: ["PATH/"] },',
        suffixes=_SCRIPTS,
    ),
    _Tool(
        "markdownlint",
        (".markdownlint-cli2.jsonc", ".markdownlint-cli2.yaml"),
        '"PATH/**"',
        "in ignores",
        suffixes=(".md",),
    ),
    _Tool("markdownlint", (".markdownlintignore",), "PATH/", suffixes=(".md",)),
    _Tool(
        "codespell",
        (".codespellrc", "setup.cfg"),
        "skip = */PATH/*,PATH/*",
        "under [codespell]",
        r"^\[codespell\]",
    ),
    _Tool(
        "codespell",
        ("pyproject.toml",),
        'skip = "*/PATH/*,PATH/*"',
        "under [tool.codespell]",
        r"^\[tool\.codespell\]",
    ),
    # Setting norecursedirs drops pytest's default, which keeps it out of hidden folders.
    _Tool(
        "pytest",
        ("pyproject.toml", "pytest.toml"),
        '".claude"',
        "in norecursedirs",
        r"^norecursedirs",
        (".py",),
        _PYTEST_SETTLED,
    ),
    _Tool(
        "pytest",
        ("pytest.ini", ".pytest.ini", "tox.ini", "setup.cfg"),
        ".claude",
        "in norecursedirs",
        r"^norecursedirs",
        (".py",),
        _PYTEST_SETTLED,
    ),
    _Tool("Mercurial", (".hgeol",), "PATH/** = BIN", "first under [patterns]"),
)
# Black has no nested configuration. It skips packs built on the launcher for their header.
_BLACK = _Tool(
    "Black",
    ("pyproject.toml",),
    "force-exclude = '^/PATTERN/'",
    "under [tool.black]",
    r"^\[tool\.black\]",
    (".py",),
    mention="black",
)


def exclusions(roots: list[Path], folder: Path, files: list[str]) -> list[str]:
    """The line to add for each tool that is set up in one of `roots` and would touch `files`."""
    packs = [name for name in files if "/" in name]
    names = set(packs)
    unmarked = [name for name in packs if name.partition("/")[0] + "/boot.py" not in names]
    at_risk = [(tool, packs) for tool in _TOOLS] + [(_BLACK, unmarked)]
    tools = [tool for tool, seen in at_risk if any(name.endswith(tool.suffixes) for name in seen)]
    lines = []
    for root in roots:
        path = folder.relative_to(root).as_posix()
        present = set(os.listdir(root)) if os.access(root, os.R_OK) else set()
        for tool in tools:
            for config in (root / name for name in tool.configs if name in present):
                if _needs_exclusion(tool, config):
                    lines += _advise(tool, os.path.relpath(config, roots[0]), path)
    return lines


def _needs_exclusion(tool: _Tool, config: Path) -> bool:
    if not os.path.isfile(config):
        return False
    try:
        with config.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_MAX_CONFIG_BYTES)
    except OSError:
        return False
    if tool.section:
        section = re.search(rf"{tool.section}(?:.|\n(?!\[))*+", text, re.MULTILINE)
        if section is None:
            return bool(tool.mention) and tool.mention in text
        text = section[0]
    return not re.search(tool.settled, text)


def _advise(tool: _Tool, config: str, path: str) -> list[str]:
    values = {"PATH": path, "PATTERN": re.escape(path)}
    line = re.sub("PATH|PATTERN", lambda found: values[found[0]], tool.line)
    place = f"{config}, {tool.where}" if tool.where else config
    return [
        f"To keep {tool.name} off the signed packs, add to {place}:",
        f"  {printable(line)}",
    ]
