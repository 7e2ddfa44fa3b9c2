"""Find the code that an interpreter is given."""

import posixpath
import re
from itertools import pairwise

from hookpack.audit.follow import manifests, marks, programs, scripts
from hookpack.audit.follow.checks import opaque
from hookpack.audit.follow.flow import Flow
from hookpack.runtime._shell.expand import join
from hookpack.runtime._shell.programs.interpreters import parse_interpreter
from hookpack.runtime.shell.model import UNKNOWN, Word

_PRELOAD = ("-r", "--require", "--import", "--loader", "--preload")


def interpret(flow: Flow, name: str, language: str, words: list[Word]) -> None:
    if name in ("pwsh", "powershell"):
        _powershell(flow, words)
        return
    if name == "deno" and words[:1] == ["task"]:
        from hookpack.audit.follow.tools.tasks import deno_task

        deno_task(flow, words[1:])
        return
    if name in ("deno", "bun", "tsx") and words[:1] in (["run"], ["watch"], ["serve"]):
        words = words[1:]
    if language == "python" and "-m" in words[:3]:
        _module(flow, words[words.index(Word("-m")) + 1 :])
        return
    usage = parse_interpreter(name, words)
    rest = usage.operands
    _preload(flow, name, language, words)
    checks_only = {"shell": "-n", "javascript": "--check -c"}.get(language, "")
    if usage.has(f"--version -V --help {checks_only}"):
        return
    if lines := usage.having("code"):
        scripts.run_code(flow, join(lines, "\n"), language, rest)
    elif usage.has("--test") or (name == "deno" and rest[:1] in (["test"], ["fmt"], ["lint"])):
        programs.stop_at(flow, f"{name} test")
    elif rest and rest[0].startswith("/dev/fd/"):
        scripts.run_code(flow, marks.unknown(rest[0].marks), language)
    elif rest and rest[0] != "-":
        scripts.run_file(flow, _script_named(flow, rest[0], language), language, rest[1:])
    elif not usage.has("-v"):
        code, flow.stdin = flow.stdin, marks.unknown()
        flow.output.append(marks.unknown(marks.mark("shell", "")))
        scripts.run_code(flow, code, language, rest[1:])


def _script_named(flow: Flow, word: Word, language: str) -> str:
    """It may be given as a folder, or without its ending."""
    if flow.is_file(word):
        return word
    paths = [f"{word}/__main__.py"]
    if language == "javascript":
        paths = [*manifests.entry_points(flow, word, "main"), f"{word}.js", f"{word}/index.js"]
    return next(filter(flow.is_file, paths), word)


def _preload(flow: Flow, name: str, language: str, words: list[Word]) -> None:
    """Run what the interpreter loads before its script."""
    if language == "shell" and UNKNOWN not in (startup := flow.variable("BASH_ENV")):
        scripts.run_file(flow, startup, language)
    if language == "javascript":
        given = [*flow.variable("NODE_OPTIONS").replace("=", " ").split(), *words]
        for flag, module in pairwise(given):
            if flag in _PRELOAD and module.startswith((".", "/", "http:", "https:")):
                scripts.run_file(flow, module, language)
    if name == "bun":
        _bun_preloads(flow)


def _bun_preloads(flow: Flow) -> None:
    rel, text = flow.project_file("bunfig.toml")
    top = re.split(r"(?m)^\[", text)[0]
    for listed in re.findall(r"(?m)^\s*preload\s*=\s*(\[[^\]]*|.*)", top):
        flow.scan.review(f"{rel}#preload", listed)
        for module in filter(flow.is_file, re.findall(r"""["']([^"']+)["']""", listed)):
            scripts.run_file(flow, module, "javascript")


def _module(flow: Flow, words: list[Word]) -> None:
    if not words:
        return
    path = words[0].replace(".", "/")
    opaque.check_python_module(flow, *posixpath.split(flow.absolute(path)))
    files = [
        file
        for top in (".", "src", *flow.variable("PYTHONPATH").split(":"))
        for file in (f"{top}/{path}.py", f"{top}/{path}/__init__.py", f"{top}/{path}/__main__.py")
        if flow.is_file(file)
    ]
    for file in dict.fromkeys(map(flow.absolute, files)):
        scripts.run_file(flow, file, "python", words[1:])
    if not files:
        flow.output.append(programs.run(flow.child(), words))


def _powershell(flow: Flow, words: list[Word]) -> None:
    for at, word in enumerate(words):
        if re.fullmatch(r"(?i)-(e|ec|enc\w*)", word):
            flow.report("runs-encoded", "runs an encoded PowerShell command")
            return
        if word.lower().endswith(".ps1") and " " not in word.removeprefix(flow.root):
            scripts.run_file(flow, word, "other")
            return
        if word.lower() in ("-c", "-command"):
            scripts.run_code(flow, join(words[at + 1 :], " "), "other")
            return
