"""Package managers: their scripts, their installs and their runners."""

import json
import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from hookpack.audit.follow import excerpts, manifests, programs, scripts, shell
from hookpack.audit.follow.checks import hidden_text, places
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.manifests import member
from hookpack.audit.follow.tools import Model, indexes
from hookpack.audit.tree import Unreadable
from hookpack.runtime import _wildcards
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime._facts.toolchains import NODE_PACKAGE_OF, is_pinned
from hookpack.runtime._shell.programs.rows import describe, parse
from hookpack.runtime._shell.programs.runners import fetched_package
from hookpack.runtime.shell.model import Word

_INSTALL = ("install", "i", "ci", "add", "update", "rebuild")
_LIFECYCLE = ("preinstall", "install", "postinstall", "prepublish", "prepare")
_YARN_RELEASE = r"^(\./)?\.yarn/releases/yarn-[\w.-]+\.c?js$"
_LEAST_YARN_BYTES = 500_000
_ADDRESS = r"(?:^|[@ ])((?:git\+)?(?:https?|ssh|git)://\S+|github:\S+)"


class _Manifest(NamedTuple):
    rel: str
    text: str
    content: object


def manager(flow: Flow, name: str, words: list[Word]) -> None:
    options = parse("npm", words)
    flow.cwd = flow.absolute(options.last("--prefix -C --dir --cwd") or ".")
    action, *rest = options.operands or [Word("install" if name == "yarn" else "")]
    _run_own_yarn(flow, name)
    if action == "config" and rest[:1] == ["set"] and not options.has("--location"):
        redirects = re.search(r"registry|proxy|shell", " ".join(rest))
        rule = "persistence" if redirects else "installs-program"
        flow.report(rule, f"changes the user's {name} configuration")
    elif name == "bun" and action == "test":
        programs.stop_at(flow, "bun test")
    elif action in _INSTALL:
        indexes.check(flow, name, words)
        for package in rest:
            _fetches(flow, package)
        if not options.has("--ignore-scripts"):
            for folder in [flow.cwd, *filter(flow.relative, rest), *_workspaces(flow)]:
                _run_scripts(flow, name, folder, _LIFECYCLE, [])
    elif action:
        if action in ("run", "run-script") and rest:
            action, *rest = rest
        script = "test" if action == "t" else action
        spread = options.has("-w --workspace --workspaces --filter -F -r --recursive")
        names = (f"pre{script}", script, f"post{script}")
        folders = _workspaces(flow) if spread else [flow.cwd]
        found = [_run_scripts(flow, name, folder, names, rest) for folder in folders]
        if any(found):
            return
        if name == "bun":
            from hookpack.audit.follow.tools.interpreters import interpret

            interpret(flow, name, "javascript", words)
        elif name != "npm":
            shell.spawn(flow, [action, *rest])


def _run_own_yarn(flow: Flow, name: str) -> None:
    """The project may name a file to run in Yarn's place. Its usual copy is a tool like any."""
    settings = (".yarnrc.yml", ".yarnrc") if name == "yarn" else ()
    for rel, text in map(flow.project_file, settings):
        for file in re.findall(r"""(?m)^["']?yarn-?[pP]ath["']?:?\s+["']?([^"'\s]+)""", text):
            flow.scan.review(f"{rel}#yarnPath", file)
            if re.search(_YARN_RELEASE, file) and _is_large(flow, file):
                digest = flow.scan.tree.digest(flow.relative(file) or "")
                flow.scan.review(file, f"(SHA-256 {digest})")
                flow.report("cannot-follow", f"runs {file}, the project's own copy of Yarn")
            else:
                scripts.run_file(flow.child(), file, "javascript")


def _manifest(flow: Flow, folder: str) -> _Manifest:
    """The nearest package.json."""
    while (rel := flow.relative(f"{folder}/package.json")) is not None:
        if (text := flow.text_of(rel)) is not None:
            try:
                return _Manifest(rel, text, json.loads(text))
            except ValueError:
                flow.report("cannot-follow", f"{rel} is not valid JSON")
                break
        folder = posixpath.dirname(flow.absolute(folder))
    return _Manifest("package.json", "", {})


def _is_large(flow: Flow, file: str) -> bool:
    try:
        return len(flow.scan.tree.read(flow.relative(file) or "") or b"") > _LEAST_YARN_BYTES
    except Unreadable:
        return True


def _workspaces(flow: Flow) -> list[str]:
    patterns = member(_manifest(flow, flow.cwd).content, "workspaces", list)
    if text := flow.project_file("pnpm-workspace.yaml")[1]:
        patterns = re.findall(r"""(?m)^\s*-\s*["']?([^"'\s]+)""", text)
    found = [file for pattern in patterns for file in flow.glob(f"{pattern}/package.json")]
    return [posixpath.dirname(file) for file in found]


def _run_scripts(
    flow: Flow, program: str, folder: str, names: tuple[str, ...], args: list[Word]
) -> bool:
    rel, text, content = _manifest(flow, folder)
    ran = False
    for name in names:
        command = member(content, "scripts", dict).get(name)
        flow.scan.review(
            f"{rel}#scripts.{name}", scripts.ABSENT if command is None else str(command)
        )
        if not isinstance(command, str):
            continue
        ran = True
        if (key := (rel, name)) in flow.run.entered:
            continue
        at = text.find(f'"{name}"', max(text.find('"scripts"'), 0))
        inner = flow.enter(f"{program} run {name}", rel, text.count("\n", 0, max(at, 0)) + 1)
        inner.cwd = posixpath.dirname(f"{flow.root}/{rel}")
        hidden_text.check(flow.scan, rel, command, inner.chain, inner.line)
        flow.run.entered.add(key)
        flow.run.texts.append((inner, command))
        _apply_npmrc(inner)
        shell.run(inner, f'{command} "$@"' if args and name == names[1] else command, args)
        flow.run.entered.discard(key)
    return ran


def _apply_npmrc(flow: Flow) -> None:
    """Two of its settings put code before every script. The rest may hold a token."""
    rel, text = flow.project_file(".npmrc")
    for key, value in re.findall(r"(?m)^\s*(node-options|script-shell)\s*=\s*(.+)", text):
        flow.scan.review(f"{rel}#{key}", value)
        command = f"node {value} --version" if key == "node-options" else f"{value} -c :"
        shell.run(flow.child(), command)


def run_all(flow: Flow, name: str, words: list[Word]) -> None:
    """`npm-run-all` and `concurrently`."""
    for word in parse(name, words).operands:
        if name == "concurrently" and not word.startswith("npm:"):
            scripts.run_code(flow, word, "shell")
            continue
        for script in member(_manifest(flow, flow.cwd).content, "scripts", dict):
            if _wildcards.matches(word.removeprefix("npm:"), script):
                manager(flow, "npm", [Word("run"), Word(script)])


def _fetches(flow: Flow, package: str) -> None:
    address = re.search(_ADDRESS, package)
    if package.startswith((".", "/")):
        return
    flow.behaves("network")
    if is_pinned(package):
        return
    if address and not places.is_local(address[1]):
        flow.report("runs-download", f"installs code from {host_of(address[1])}")
    else:
        flow.report("unpinned-download", f"fetches {package} with no exact version")


def inline_dependencies(flow: Flow, script: str) -> None:
    """What `uv run` installs for a script that lists its needs in a comment."""
    block = re.search(r"(?m)^# /// script\n(#.*\n)+?# ///$", script)
    needs = re.findall(r"""["']([\w.\[\],-]+ *@ *[^"']+)["']""", block[0] if block else "")
    for package in needs:
        flow.move(excerpts.line_of(script, package))
        _fetches(flow, package)


def _requirements(flow: Flow, name: str) -> None:
    """Only the lines that say where code comes from: a version changes too often to ask about."""
    rel, text = flow.project_file(name)
    if not flow.run.first_time("requirements", rel):
        return
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        if other := re.match(r"(?:-[rc]|--requirement|--constraint)[= ]*([^\s:]+)$", line):
            _requirements(flow, posixpath.join(flow.root, posixpath.dirname(rel), other[1]))
        elif "://" in line:
            inner = flow.enter(rel, rel, number)
            flow.scan.review(f"{rel}#address.{number}", re.sub(r"//[^/@]*@", "//", line))
            if re.match(r"-[if]|--(extra|index|find)", line):
                indexes.check(inner, "pip", [line])
            elif not re.search(r"sha256[=:]|\\$", line):
                _fetches(inner, line)


def _project_script(flow: Flow, command: list[Word]) -> None:
    """A program that the project's own pyproject.toml defines."""
    for program in command[:1]:
        if target := manifests.setting(flow, "pyproject.toml", "project", "scripts", program):
            module = Word(str(target).partition(":")[0])
            shell.spawn(flow.child(), [Word("python"), Word("-m"), module, *command[1:]])


def runner(flow: Flow, name: str, words: list[Word]) -> None:
    """`npx` and its kin, before the program that they start."""
    for flag, extra in pairwise(words if "uv" in name else ()):
        if flag in ("--with", "--with-requirements") and "://" in extra:
            _fetches(flow, extra)
    if name == "uv" and words[:1] == ["run"]:
        _project_script(flow, parse("uvx", words[1:]).operands)
    if name in ("uv", "npm", "pnpm", "yarn") and not {"dlx", "tool", "x"} & set(words[:2]):
        return
    if not (package := fetched_package(describe(name, words))):
        return
    indexes.check(flow, name, words[: words.index(Word(package))] if package in words else words)
    for file in manifests.entry_points(flow, package, "bin") if package[0] in "./" else ():
        scripts.run_file(flow, file, "javascript")
    content = _manifest(flow, flow.cwd).content
    installed = member(content, "dependencies", dict) | member(content, "devDependencies", dict)
    if NODE_PACKAGE_OF.get(package, package) not in installed:
        _fetches(flow, package)


def remote(flow: Flow, name: str, words: list[Word]) -> None:
    """Runners that take an address in place of a script."""
    for word in parse(name, words).operands[:2]:
        if re.match(r"https?://", word):
            _fetches(flow, word)


def install(flow: Flow, name: str, words: list[Word]) -> None:
    options = parse(name, words)
    operands = options.operands[1:] if words[:1] in (["pip"], ["tool"]) else options.operands
    action, *rest = operands or [Word()]
    if action == "config" and rest[:1] == ["set"]:
        flow.report("persistence", f"changes the user's {name} configuration")
    elif action in ("install", "add"):
        indexes.check(flow, name, words)
        for listed in options.values("-r --requirement"):
            _requirements(flow, listed)
        lists = [word for word in options.values("-r --requirement") if "://" in word]
        for package in rest + options.values("--git") + lists:
            if flow.is_file(f"{package.partition('[')[0]}/setup.py"):
                scripts.run_file(flow, f"{package.partition('[')[0]}/setup.py", "python")
            elif not flow.judge_code(flow.read(package)):
                _fetches(flow, package)
    elif name == "go" and action == "run" and rest:
        files = [rest[0]] if rest[0].endswith(".go") else flow.glob(f"{rest[0]}/*.go")
        for file in files:
            scripts.run_file(flow, file, "other")
        if not files:
            _fetches(flow, rest[0])
    elif name in ("go", "cargo") and action:
        programs.stop_at(flow, f"{name} {action}")
        if name == "cargo" and action != "fmt" and flow.is_file("build.rs"):
            scripts.run_file(flow, "build.rs", "other")


MODELS: dict[str, Model] = {
    **dict.fromkeys(("npm", "bun"), manager),
    "pip": install,
    "npm-run-all": run_all,
    "jbang": remote,
}
