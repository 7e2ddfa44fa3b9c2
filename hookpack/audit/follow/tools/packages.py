"""Node's package managers, and the scripts of package.json that they run."""

import posixpath
import re

from hookpack.audit.follow import programs, scripts, shell
from hookpack.audit.follow.checks import hidden_text
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.manifests import member, package_json
from hookpack.audit.follow.tools import Model, indexes, installs
from hookpack.audit.tree import Unreadable
from hookpack.runtime import _wildcards
from hookpack.runtime._shell.programs.rows import parse
from hookpack.runtime.shell.model import Word

_INSTALL = ("install", "i", "ci", "add", "update", "rebuild")
_LIFECYCLE = ("preinstall", "install", "postinstall", "prepublish", "prepare")
_YARN_RELEASE = r"^(\./)?\.yarn/releases/yarn-[\w.-]+\.c?js$"
_LEAST_YARN_BYTES = 500_000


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
            installs.fetches(flow, package)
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


def _is_large(flow: Flow, file: str) -> bool:
    try:
        return len(flow.scan.tree.read(flow.relative(file) or "") or b"") > _LEAST_YARN_BYTES
    except Unreadable:
        return True


def _workspaces(flow: Flow) -> list[str]:
    patterns = member(package_json(flow, flow.cwd).content, "workspaces", list)
    if text := flow.project_file("pnpm-workspace.yaml")[1]:
        patterns = re.findall(r"""(?m)^\s*-\s*["']?([^"'\s]+)""", text)
    found = [file for pattern in patterns for file in flow.glob(f"{pattern}/package.json")]
    return [posixpath.dirname(file) for file in found]


def _run_scripts(
    flow: Flow, program: str, folder: str, names: tuple[str, ...], args: list[Word]
) -> bool:
    rel, text, content = package_json(flow, folder)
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
        for script in member(package_json(flow, flow.cwd).content, "scripts", dict):
            if _wildcards.matches(word.removeprefix("npm:"), script):
                manager(flow, "npm", [Word("run"), Word(script)])


MODELS: dict[str, Model] = {"npm": manager, "bun": manager, "npm-run-all": run_all}
