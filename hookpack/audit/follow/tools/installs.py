"""Programs that fetch a package to install or to run it."""

import posixpath
import re
from itertools import pairwise

from hookpack.audit.follow import excerpts, manifests, programs, scripts, shell
from hookpack.audit.follow.checks import places
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.manifests import member, package_json
from hookpack.audit.follow.tools import Model, indexes
from hookpack.runtime._facts.hosts import host_of
from hookpack.runtime._facts.toolchains import NODE_PACKAGE_OF, is_pinned
from hookpack.runtime._shell.programs.rows import describe, parse
from hookpack.runtime._shell.programs.runners import fetched_package
from hookpack.runtime.shell.model import Word

_ADDRESS = r"(?:^|[@ ])((?:git\+)?(?:https?|ssh|git)://\S+|github:\S+)"


def fetches(flow: Flow, package: str) -> None:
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
        fetches(flow, package)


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
                fetches(inner, line)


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
            fetches(flow, extra)
    if name == "uv" and words[:1] == ["run"]:
        _project_script(flow, parse("uvx", words[1:]).operands)
    if name in ("uv", "npm", "pnpm", "yarn") and not {"dlx", "tool", "x"} & set(words[:2]):
        return
    if not (package := fetched_package(describe(name, words))):
        return
    indexes.check(flow, name, words[: words.index(Word(package))] if package in words else words)
    for file in manifests.entry_points(flow, package, "bin") if package[0] in "./" else ():
        scripts.run_file(flow, file, "javascript")
    content = package_json(flow, flow.cwd).content
    installed = member(content, "dependencies", dict) | member(content, "devDependencies", dict)
    if NODE_PACKAGE_OF.get(package, package) not in installed:
        fetches(flow, package)


def remote(flow: Flow, name: str, words: list[Word]) -> None:
    """Runners that take an address in place of a script."""
    for word in parse(name, words).operands[:2]:
        if re.match(r"https?://", word):
            fetches(flow, word)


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
                fetches(flow, package)
    elif name == "go" and action == "run" and rest:
        files = [rest[0]] if rest[0].endswith(".go") else flow.glob(f"{rest[0]}/*.go")
        for file in files:
            scripts.run_file(flow, file, "other")
        if not files:
            fetches(flow, rest[0])
    elif name in ("go", "cargo") and action:
        programs.stop_at(flow, f"{name} {action}")
        if name == "cargo" and action != "fmt" and flow.is_file("build.rs"):
            scripts.run_file(flow, "build.rs", "other")


MODELS: dict[str, Model] = {"pip": install, "jbang": remote}
