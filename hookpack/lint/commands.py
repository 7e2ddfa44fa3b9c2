"""The faults of a command handler: its variables, its scripts and the runners that it uses."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from hookpack.diagnostics import WARNING, Diagnostic, error_if
from hookpack.lint.calls import (
    CWD,
    SHELLS,
    Script,
    calls_of,
    inside,
    is_optional,
    shell_text,
    shown,
    text_of,
)
from hookpack.lint.variables import code_variable_faults, variable_faults
from hookpack.project.placeholders import quote
from hookpack.runtime._facts.toolchains import (
    LOCAL_FIRST_RUNNERS,
    NODE_PACKAGE_OF,
    RUNNERS,
    is_pinned,
)
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime._shell.programs.runners import fetched_package
from hookpack.runtime.shell.model import UNKNOWN, Word
from hookpack.settings.entries import Entry

WINDOWS_PATH = r"(?<![^ ])[\w.:]+(?:\\[\w.-]+)+\.(?:ps1|sh|py|[cm]?js|cmd|bat)\b"
_ONLY_PRINTS = r"""echo (?:'[^'{]+'|"[^"{$`]+")"""  # Text with a brace may be JSON.


def command_faults(
    entry: Entry, project: Path | None, env: Collection[str], plugin: bool
) -> Iterator[Diagnostic]:
    handler = entry.handler
    written = f"{handler['command']} {handler.get('args', '')}"
    placeholder = re.search(r"\$\{(?:CLAUDE_PLUGIN_(?:ROOT|DATA)|user_config\.\w+)\}", written)
    if placeholder and not plugin:
        problem = f"`{placeholder[0]}` works only in a plugin; here the hook never starts."
        yield Diagnostic("plugin-placeholder", problem, 'Use `"$CLAUDE_PROJECT_DIR"`.')
        return
    if "${user_config." in written or handler.get("shell") == "powershell":
        return
    command = shell_text(handler)
    yield from variable_faults(command, env, plugin)
    if "args" not in handler and (path := re.search(WINDOWS_PATH, command)):
        problem = f"The shell drops the backslashes in `{path[0]}`, so the script is not found."
        fix = 'Use forward slashes, and begin a path in the project with `"$CLAUDE_PROJECT_DIR"`.'
        yield Diagnostic("backslash-path", problem, fix)
        return
    if entry.event in ("PreToolUse", "PostToolUse") and re.fullmatch(_ONLY_PRINTS, command):
        problem = f"The command only prints text, which on {entry.event} reaches nobody."
        fix = "Print JSON, with `additionalContext` for the model or `systemMessage` for the user."
        yield Diagnostic("unheard-output", problem, fix, WARNING)
    calls = calls_of(handler, project)
    defined = {*env, *re.findall(r"\b(\w+)=", command)}
    for words in calls.commands:
        yield from _runner_faults(words, project)
        if "-c" in words or "-e" in words:
            yield from code_variable_faults(words[-1], "The command", defined)
    for script in dict.fromkeys(calls.scripts):
        yield from _script_faults(script, entry, project, defined)
    if entry.event == "WorktreeCreate":
        from hookpack.lint.worktrees import observer_faults

        yield from observer_faults(command, project)


def file_faults(script: Script, path: Path, name: str, command: str) -> Iterator[Diagnostic]:
    """What keeps the file at `path`, which messages call `name`, from starting."""
    if not os.path.exists(path):
        # Node finds `hook.js` when it is given `hook`.
        if script.interpreter != "node" or path.suffix or not os.path.exists(f"{path}.js"):
            fix = "Restore the file, correct the path or remove the hook."
            certain = not is_optional(name, command)
            yield Diagnostic("missing-script", f"`{name}` does not exist.", fix, error_if(certain))
        return
    direct = script.interpreter is None
    if direct and not os.access(path, os.X_OK):
        problem = f"`{name}` is not executable, so the hook fails and the action goes ahead."
        word = quote(str(path) if name.startswith("~") else name)
        fix = f"Run `chmod +x {word}`, or start it through its interpreter."
        yield Diagnostic("not-executable", problem, fix)
    first = (text_of(path) or "").partition("\n")[0]
    if first.endswith("\r") and (direct or script.interpreter in SHELLS):
        problem = f"`{name}` has CRLF line endings, which break its first line and its commands."
        fix = f"Convert it to LF, and add `{path.name} text eol=lf` to .gitattributes."
        yield Diagnostic("crlf-script", problem, fix)


def _script_faults(
    script: Script, entry: Entry, project: Path | None, env: Collection[str]
) -> Iterator[Diagnostic]:
    if literal := re.match(r"\$\{?\w+\}?|~(?=/)|%\w+%", script.written):
        if "args" in entry.handler:
            fix = "With `args`, only `${CLAUDE_PROJECT_DIR}` is replaced; write it with braces."
        else:
            fix = 'Write `"$CLAUDE_PROJECT_DIR"` or `"$HOME"`, in double quotes.'
        problem = f"`{literal[0]}` is not expanded in `{shown(script.written)}`."
        yield Diagnostic("literal-variable", problem, fix)
        return
    relative = script.relative
    if relative is None:
        return
    at_start = entry.event == "Setup" or (entry.event, entry.matcher) == ("SessionStart", "startup")
    if script.path.startswith(CWD) and not at_start:
        anchor = "${CLAUDE_PROJECT_DIR}" if "args" in entry.handler else '"$CLAUDE_PROJECT_DIR"'
        problem = (
            f"`{shown(script.written)}` is a relative path, lost after the agent's first `cd`."
        )
        yield Diagnostic("relative-path", problem, f"Write `{anchor}/{quote(relative)}`.")
    if project and (path := inside(project, relative)):
        yield from file_faults(script, path, relative, entry.handler["command"])
        yield from code_variable_faults(text_of(path) or "", f"`{relative}`", env)


def _runner_faults(words: list[str], project: Path | None) -> Iterator[Diagnostic]:
    runner = next((r for r in RUNNERS if words[: len(r.split())] == r.split()), None)
    if runner is None:
        return
    row = "bunx" if runner == "bun x" else runner.replace(" ", "/")
    package = fetched_package(parse(row, [Word(word) for word in words[len(runner.split()) :]]))
    if not package or UNKNOWN in package or package.startswith((".", "/")) or is_pinned(package):
        return
    if runner in LOCAL_FIRST_RUNNERS and project and _is_dependency(package, project):
        return
    problem = f"`{runner} {package}` downloads whichever version is newest, and fails offline."
    name = re.sub(r"(?<=.)@.*", "", package)
    pinned = f"{name}{'==' if runner == 'pipx run' else '@'}VERSION"
    fix = f"Make it a dependency of the project, or write `{pinned}`."
    yield Diagnostic("unpinned-runner", problem, fix)


def _is_dependency(package: str, project: Path) -> bool:
    manifest = text_of(inside(project, "package.json")) or ""
    name = re.escape(NODE_PACKAGE_OF.get(package, package))
    if re.search(rf'ependencies"\s*:\s*\{{[^{{}}]{{0,50000}}"{name}"\s*:', manifest):
        return True
    installed = inside(project, f"node_modules/.bin/{package}")
    return bool(installed and os.path.exists(installed))
