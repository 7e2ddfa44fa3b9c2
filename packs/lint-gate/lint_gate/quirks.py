"""What single linters need beyond their row in the table."""

from __future__ import annotations

import os

from hookpack.runtime._tools import signs
from hookpack.runtime._tools.folders import Folder, read_text
from hookpack.runtime._tools.installed import would_run_a_name
from hookpack.runtime._tools.usage import Usage
from hookpack.runtime.paths import find_upward

_FLAKE8_EXCLUDE = ".svn,CVS,.bzr,.hg,.git,__pycache__,.tox,.nox,.eggs,*.egg"


def start(usage: Usage) -> str:
    """The folder to run in: the call's, or else that of the nearest configuration."""
    if usage.call and (usage.flags or targets(usage)):
        return usage.call.base
    configured = (at for at in usage.folders if signs.configured(usage.tool, at))
    return next(configured, usage.folder).path


def wider_projects(usage: Usage) -> list[str]:
    """The folders above whose own script runs tsc, which may see the file's users elsewhere."""
    found = []
    for folder in usage.folders if usage.tool.name == "tsc" else ():
        lines = folder.scripts().values() if "tsconfig.json" in folder.names else []
        calls = (step.split() for line in lines for step in line.split("&&"))
        if any(words[:1] == ["tsc"] and not {"-p", "--project"} & set(words) for words in calls):
            found.append(folder.path)
    return found


def flag_sets(usage: Usage, folder: Folder) -> list[list[str]]:
    """The flags of each run that the file needs. Only tsc may need more than one."""
    name, flags = usage.tool.name, usage.flags
    if name == "tsc":
        return [["--project", project] for project in _typescript_projects(folder)]
    if name == "mypy" and usage.hook and not flags and usage.hook.is_from("mirrors-mypy"):
        return [["--ignore-missing-imports", "--scripts-are-modules"]]  # that hook's defaults
    if name == "golangci-lint":
        import re

        config = usage.folder.text(usage.folder.find(usage.tool.configs) or "")
        if config.strip() and not re.search(r"""version["']? *[:=] *["']?[2-9]""", config):
            return [[*flags, "--out-format=json"]]  # version 1
        return [[*flags, "--output.json.path=stdout", "--show-stats=false", "--path-mode=abs"]]
    if name == "clippy":
        # Without this, cargo would bring an outdated lock file up to date.
        locked = ["--locked"] if any("Cargo.lock" in at.names for at in usage.folders) else []
        return [[*locked, *flags] if "--" in flags else [*locked, *flags, "--"]]
    return [flags]


def targets(usage: Usage) -> list[str] | None:
    """What a type checker is given in place of the changed files, so that it sees their users."""
    name, call = usage.tool.name, usage.call
    if name not in ("mypy", "pyright"):
        return None
    if name == "mypy" and {"-p", "--package", "-m", "--module"} & set(usage.flags):
        return []
    if call and call.targets and all(os.path.exists(f"{call.base}/{t}") for t in call.targets):
        return call.targets
    if name == "pyright":
        return [] if any(signs.configured(usage.tool, at) for at in usage.folders) else None
    return [] if any(_settings(usage, key) for key in ("files", "packages", "modules")) else None


def exclusion(usage: Usage) -> str:
    """Why a run over the project would skip the file. Some linters take any that is named."""
    for folder in usage.folders:
        for name in usage.tool.ignore_files:
            if matches_any(folder.text(name).splitlines(), folder.relative(usage.path)):
                return f"{name} ignores it"
    name = os.path.relpath(usage.path, start(usage)).replace(os.sep, "/")
    if usage.tool.name == "flake8":
        lists = _settings(usage, "exclude") or [_FLAKE8_EXCLUDE]
        globs = " ".join(lists + _settings(usage, "extend-exclude")).replace(",", " ").split()
        if _flake8_excludes(globs, name):
            return "its settings exclude it"
    if usage.tool.name == "mypy":
        import re

        try:
            if any(re.search(pattern.strip(), name) for pattern in _settings(usage, "exclude")):
                return "its settings exclude it"
        except re.error:
            return ""  # mypy reports it
    return ""


def matches_any(lines: list[str], name: str) -> bool:
    from hookpack.runtime.patterns import Patterns

    return Patterns(lines).matches(name)


def _flake8_excludes(globs: list[str], name: str) -> bool:
    from hookpack.runtime._wildcards import matches

    parts = name.split("/")
    above = ["/" + "/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
    for glob in globs:
        path = glob.removeprefix("./").rstrip("/")
        whole = path if path.startswith("*") else "/" + path
        if any(matches(whole, at) for at in above) or any(matches(glob, part) for part in parts):
            return True
    return False


def _settings(usage: Usage, key: str) -> list[str]:
    """A setting of flake8's or mypy's, from the project's call or else its configuration."""
    import re

    if given := usage.flag_values("--" + key):
        return given
    tool = usage.tool
    for folder in usage.folders:
        for name in (*tool.configs, *(name for name, _ in tool.sections)):
            text = folder.text(name).replace(key.replace("-", "_"), key)
            if key in text and name.endswith(".toml"):
                from hookpack.runtime._tools.configs import toml_strings

                if values := toml_strings(text).get(f"tool.{tool.name}.{key}"):
                    return values
            elif key in text:
                section = text.partition(f"[{tool.name}]")[2].partition("\n[")[0]
                section = re.sub(r"(?m)^\s*[#;].*\n", "", section)
                if found := re.search(rf"(?m)^{key} *[=:](.*(\n+[ \t].*)*)", section):
                    return [found[1]] if found[1].strip() else []
    return []


def _typescript_projects(folder: Folder) -> list[str]:
    """A tsconfig.json may check no file itself, and only list the projects that do."""
    text = folder.text("tsconfig.json")
    if '"references"' in text:
        from hookpack.runtime._tools.configs import json_setting

        listed = json_setting(text, "references")
        own = [json_setting(text, key) for key in ("files", "include")]
        if isinstance(listed, list) and [] in own and not any(own):
            return [
                str(item["path"]) for item in listed if isinstance(item, dict) and "path" in item
            ]
    return ["tsconfig.json"]


def obstacle(name: str, argv: list[str], folder: str) -> str:
    """Why the linter must not be started."""
    if would_run_a_name(argv):
        return "is a batch file, which would read part of a file's name as a command."
    if name == "tsc" and _lacks_packages(folder):
        return "was not run, since the project's dependencies are not installed. Install them."
    if name == "rubocop" and any(map(_makes_rubocop_fix, read_text(folder, ".rubocop").split())):
        return "was not run, since the file .rubocop would make it rewrite the code."
    return ""


def _makes_rubocop_fix(word: str) -> bool:
    if word.startswith("--"):
        return word.startswith(("--auto", "--safe-auto", "--fix"))
    return word.startswith("-") and not set("aAx").isdisjoint(word)


def _lacks_packages(folder: str) -> bool:
    """Then every import that the turn adds would be a new finding."""
    manifest = find_upward(folder, ("package.json",))
    has_some = manifest and '"dependencies"' in read_text(folder, manifest)
    return bool(has_some) and not find_upward(folder, ("node_modules",))


def took_no_file(name: str, output: str) -> bool:
    """oxlint fails when its settings ignore every file that it is given."""
    return name == "oxlint" and "No files found to lint" in output
