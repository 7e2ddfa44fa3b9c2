"""What single formatters need beyond their row in the table."""

from __future__ import annotations

import os
import re

from format_on_edit.table import SCRIPTS
from hookpack.runtime._tools import signs
from hookpack.runtime._tools.configs import json_setting, json_strings, toml_strings
from hookpack.runtime.paths import absolute
from hookpack.runtime.patterns import Patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hookpack.runtime._tools.folders import Folder
    from hookpack.runtime._tools.usage import Usage

# These read their configuration in the folder where they start, and never in one above.
START_BESIDE_CONFIG = ("perltidy", "alejandra")
# These need no extension to tell the language.
_READ_SCRIPTS = ("ruff", "black", "yapf", "shfmt", "prettier", "perltidy")
_BLACK_EXCLUDE = (
    r"/(\.direnv|\.eggs|\.git|\.hg|\.ipynb_checkpoints|\.mypy_cache|\.nox|\.pytest_cache"
    r"|\.ruff_cache|\.tox|\.svn|\.venv|\.vscode|__pypackages__|_build|buck-out|build|dist|venv)/"
)
_DPRINT_PLUGINS = {
    "typescript": SCRIPTS, "biome": f"{SCRIPTS} .json .jsonc", "oxc": SCRIPTS,
    "json": ".json .jsonc", "markdown": ".md .markdown .mdx", "toml": ".toml", "ruff": ".py .pyi",
    "dockerfile": "Dockerfile", "malva": ".css .scss .less", "yaml": ".yaml .yml",
    "markup": ".html .vue .svelte .astro", "graphql": ".graphql .gql",
}  # fmt: skip


def declines(usage: Usage) -> bool:
    """Whether the formatter's own configuration leaves this kind of file to other tools."""
    formatter, path, folders = usage.tool, usage.path, usage.folders
    if _is_bare_script(usage) and formatter.name not in _READ_SCRIPTS and not formatter.custom:
        return True
    if formatter.name == "ruff" and usage.strength == signs.HINT and not usage.call:
        # Its settings may be for the linter alone, which is all that pre-commit runs.
        return any("id: ruff" in folder.text(signs.PRE_COMMIT) for folder in folders)
    if formatter.name == "biome":
        texts = (folder.text(folder.find(formatter.configs) or "") for folder in folders)
        language = _biome_language(os.path.splitext(path)[1])
        for text in filter(None, texts):
            for keys in ((language, "formatter"), ("formatter",)):
                if (enabled := json_setting(text, *keys, "enabled")) is not None:
                    return not enabled
    if formatter.name == "dprint" and (found := _nearest(folders, formatter.configs)):
        text = found[0].text(found[1])
        plugins = " ".join(json_strings(text, "plugins"))
        if json_setting(text, "extends") or "prettier" in plugins or "exec" in plugins:
            return False
        kinds = " ".join(files for name, files in _DPRINT_PLUGINS.items() if name in plugins)
        return not path.endswith(tuple(kinds.split()))
    return False


def is_found_by_a_run(usage: Usage) -> bool:
    """Only shfmt and pre-commit look for scripts with no extension. Others have to be told."""
    if not _is_bare_script(usage) or usage.hook or usage.tool.name == "shfmt":
        return True
    call = usage.call
    return bool(call and any(absolute(name, call.base) == usage.path for name in call.targets))


def _is_bare_script(usage: Usage) -> bool:
    return not usage.tool.handles(os.path.basename(usage.path))


def _biome_language(extension: str) -> str:
    languages = {".json": "json", ".jsonc": "json", ".css": "css"}
    return "javascript" if extension in SCRIPTS.split() else languages.get(extension, "graphql")


def extra_arguments(usage: Usage) -> list[str]:
    """What `cargo fmt` would tell rustfmt, which otherwise parses Rust 2015."""
    if usage.tool.name == "rustfmt":
        for folder in usage.folders:
            manifest = toml_strings(folder.text("Cargo.toml"))
            edition = manifest.get("package.edition") or manifest.get("workspace.package.edition")
            if edition:
                return ["--edition", edition[0]]
            inherits = {"package.edition", "package.edition.workspace"} & manifest.keys()
            if "package.name" in manifest and not inherits:
                break
    return []


def ignoring_rule(usage: Usage) -> str | None:
    """The rule by which the tool would skip this file in a run over the whole project.

    Most tools drop some of their rules for a file that is named to them or piped in.
    """
    formatter, path, folders = usage.tool, usage.path, usage.folders
    if formatter.name == "black" and usage.call:
        patterns = usage.flag_values("--extend-exclude", "--force-exclude", "--exclude")
        if _black_matches(patterns, usage.folder.relative(path)):
            return usage.call.where
    for folder in folders:
        for name in formatter.ignore_files:
            text = folder.text(name)
            if text and Patterns(text.splitlines()).matches(folder.relative(path)):
                return os.path.join(folder.path, name)
    if formatter.name in ("gofmt", "gofumpt"):
        return _go(path, folders)
    names, excludes = _RULES.get(formatter.name, ([], None))
    if excludes and (found := _nearest(folders, names)):
        folder, name = found
        if excludes(folder.text(name), folder.relative(path)):
            return os.path.join(folder.path, name)
    return None


def _nearest(folders: list[Folder], names: list[str]) -> tuple[Folder, str] | None:
    for folder in folders:
        name = folder.find(names)
        # Like black, pass over a pyproject.toml that has no settings for it.
        if name == "pyproject.toml" and not re.search(r"tool\.(black|yapf)", folder.text(name)):
            continue
        if name:
            return folder, name
    return None


def _go(path: str, folders: list[Folder]) -> str | None:
    module = next((folder for folder in folders if "go.mod" in folder.names), folders[-1])
    if {"vendor", "testdata"} & set(module.relative(path).split("/")):
        return "Go's rule for vendor and testdata folders"
    return None


def _black(text: str, name: str) -> bool:
    settings = {key.replace("_", "-"): value for key, value in toml_strings(text).items()}
    patterns = settings.get("tool.black.exclude", [_BLACK_EXCLUDE])
    patterns += settings.get("tool.black.extend-exclude", [])
    return _black_matches(patterns, name)


def _black_matches(patterns: list[str], name: str) -> bool:
    name = "/" + name
    candidates = [name, *(name[: slash.end()] for slash in re.finditer("(?<!^)/", name))]
    try:
        rules = [re.compile(p, re.VERBOSE if "\n" in p else 0) for p in patterns]
    except re.error:
        return False  # black reports it
    return any((hit := rule.search(c)) and hit[0] for rule in rules for c in candidates)


def _anchored(globs: list[str], name: str) -> bool:
    return Patterns(["/" + glob.removeprefix("./").lstrip("/") for glob in globs]).matches(name)


def _taplo(text: str, name: str) -> bool:
    # taplo's * also matches a slash.
    from fnmatch import fnmatchcase

    def listed(globs: list[str]) -> bool:
        return _anchored(globs, name) or any(fnmatchcase(name, glob) for glob in globs)

    settings = toml_strings(text)
    return listed(settings.get("exclude", [])) or not listed(settings.get("include", ["*"]))


def _clang_format(text: str, name: str) -> bool:
    # Unlike in git, "!" excludes every file that does not match.
    globs = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    return any(_anchored([g.lstrip("! ")], name) != g.startswith("!") for g in globs)


def _deno(text: str, name: str) -> bool:
    included = json_strings(text, "fmt", "include")
    excluded = json_strings(text, "exclude") + json_strings(text, "fmt", "exclude")
    return _anchored(excluded, name) or bool(included and not _anchored(included, name))


def _toml_list(key: str) -> Callable[[str, str], bool]:
    return lambda text, name: Patterns(toml_strings(text).get(key, [])).matches(name)


_RULES: dict[str, tuple[list[str], Callable[[str, str], bool]]] = {
    "black": (["pyproject.toml"], _black),
    "yapf": (["pyproject.toml"], _toml_list("tool.yapfignore.ignore_patterns")),
    "rustfmt": ([".rustfmt.toml", "rustfmt.toml"], _toml_list("ignore")),
    "mdformat": ([".mdformat.toml"], _toml_list("exclude")),
    "taplo": ([".taplo.toml", "taplo.toml"], _taplo),
    "clang-format": ([".clang-format-ignore"], _clang_format),
    "deno": (["deno.json", "deno.jsonc"], _deno),
}
