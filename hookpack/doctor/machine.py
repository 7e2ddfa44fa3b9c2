"""What a hand-written command needs of this machine: programs, scripts and a shell."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from hookpack.diagnostics import Diagnostic, error_if
from hookpack.lint.calls import HOME, Script, calls_of, is_optional, shown, text_of
from hookpack.lint.commands import file_faults
from hookpack.project.client import machine_environment
from hookpack.runtime import process
from hookpack.settings.entries import Entry

_BUILTINS = (
    "[[ alias bg builtin command disown exec fg hash jobs kill time times type ulimit umask wait"
)
_ONLY_IN_BASH = (
    r"(?m)(?:^|[;&|(]|\b(?:if|then|do|else|elif|while)\b) *(\[\[ |source |function )"
    r"|(<<<| <\()"
)
_QUOTED = r"""\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<!\S)#.*"""


def script_path(script: Script, project: Path) -> Path:
    if script.relative is not None:
        return project / script.relative
    return Path(script.path.replace(HOME, Path.home().as_posix()))


def machine_faults(entry: Entry, project: Path, search_path: str) -> Iterator[Diagnostic]:
    command = entry.handler["command"]
    if entry.handler.get("shell") == "powershell":
        if not any(shutil.which(name, path=search_path) for name in ("pwsh", "powershell")):
            yield _missing("pwsh", "The hook needs", certain=True)
        return
    if "args" not in entry.handler:
        yield from _dash_faults(command, "The command", "Put it in a script that bash runs.")
    calls = calls_of(entry.handler, project)
    for name in dict.fromkeys(calls.programs):
        is_word = name and not re.match(r"[$~%]", name) and name not in _BUILTINS.split()
        if is_word and not shutil.which(name, path=search_path):
            yield _missing(name, "The command runs", not is_optional(name, command))
    for script in dict.fromkeys(calls.scripts):
        if re.match(r"[$%]|~/", script.written):
            continue  # Reported as a variable that nothing expands.
        path, name = script_path(script, project), script.relative or shown(script.path)
        yield from file_faults(script, path, name, command)
        code = text_of(path) or ""
        yield from _script_faults(script, code, name, search_path)
        if cause := syntax_error(script, code, project):
            problem = f"`{name}` does not parse ({cause}), so it exits 2, which blocks."
            yield Diagnostic("shell-syntax", problem, "Correct the script.")


def syntax_error(script: Script, code: str, project: Path) -> str:
    """What bash says of a shell script that it cannot parse. With `-n` it runs none of it."""
    shell = (script.interpreter or _named_interpreter(code) or "").rpartition("/")[2]
    env = machine_environment(project)
    bash = shutil.which("bash", path=env["PATH"])
    if shell not in ("sh", "bash") or not bash:
        return ""
    source = code.replace("\r\n", "\n").encode()
    done = process.run(
        [bash, "-n", "-O", "extglob"], cwd=project.anchor, stdin=source, timeout=10, env=env
    )
    cause = re.search(r"line \d+: .*", process.decode(done.stderr))
    return cause[0] if cause and done.returncode == 2 else ""


def _named_interpreter(code: str) -> str | None:
    words = code.partition("\n")[0][2:].split() if code.startswith("#!") else []
    if words[:1] and words[0].endswith("/env"):
        words = [word for word in words[1:] if not word.startswith("-") and "=" not in word]
    return words[0] if words else None


def _script_faults(script: Script, code: str, name: str, search_path: str) -> Iterator[Diagnostic]:
    named = None if script.interpreter else _named_interpreter(code)
    if named and not shutil.which(named, path=search_path):
        yield _missing(named, f"The first line of `{name}` asks for", certain=True)
    shell = (script.interpreter or named or "sh").rpartition("/")[2]
    if shell == "sh":
        yield from _dash_faults(code, f"`{name}`", "Run it with bash.")
    # Without jq the usual guard reads an empty path, and lets everything through.
    uses_jq = shell in ("sh", "bash", "zsh") and re.search(r"(?m)^[^#\n]*[|(] *jq ", code)
    if uses_jq and not shutil.which("jq", path=search_path):
        yield _missing("jq", f"`{name}` runs", not re.search("(?:-v|which|type|hash) jq", code))


def _missing(program: str, subject: str, certain: bool) -> Diagnostic:
    problem = f"{subject} `{program}`, which is not installed or not on PATH."
    fix = "Install it, or correct the name."
    return Diagnostic("missing-program", problem, fix, error_if(certain))


def _dash_faults(code: str, subject: str, fix: str) -> Iterator[Diagnostic]:
    if os.path.basename(os.path.realpath("/bin/sh")) != "dash" or "<<" in code.replace("<<<", ""):
        return  # The body of a here-document may be in any language.
    if found := re.search(_ONLY_IN_BASH, re.sub(_QUOTED, "_", code)):
        syntax = (found[1] or found[2]).strip(" =")
        problem = f"{subject} uses `{syntax}`, but runs under /bin/sh, which is dash here."
        yield Diagnostic("bash-syntax", problem, fix)
