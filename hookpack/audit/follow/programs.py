"""What a program does with its arguments and its input."""

import posixpath
import re

from hookpack.audit.follow import languages, marks, scripts, tools
from hookpack.audit.follow.checks import opaque, writes
from hookpack.audit.follow.flow import Flow
from hookpack.audit.follow.uncertainty import coverage
from hookpack.runtime._shell.channels import marks_of
from hookpack.runtime._shell.programs.rows import describe, row_of
from hookpack.runtime.shell.model import UNKNOWN, Word

# These run much of the project's ordinary source, which consent does not cover.
BOUNDARIES = frozenset(
    "pytest unittest tox nox jest vitest mocha ava playwright cypress rspec rake phpunit bats "
    "prettier eslint biome ruff black isort flake8 pylint mypy pyright tsc gofmt goimports rustfmt "
    "golangci-lint rubocop stylelint shfmt shellcheck clang-format pre-commit lint-staged mvn "
    "gradle dotnet swiftformat ktlint markdownlint".split()
)
_INSTALLERS = ("dpkg", "rpm", "installer", "msiexec")
_RUN_COMPILED = ("java", "dotnet", "mono", "wasmtime", "wasmer", "wasmedge", "wine", "kotlin")


def run(flow: Flow, argv: list[Word]) -> Word:
    """Returns what the program prints."""
    folder, _, name = argv[0].rpartition("/")
    name = name.removesuffix(".exe")
    flow.run.answer.saw_input |= name in ("grep", "jq") and flow.stdin.marks >= marks.INPUT
    if name == UNKNOWN and not folder:
        # Most are a tool that was looked up, or the arguments of a function that runs them.
        scripts.check_code(flow, argv[0], "shell", "low")
        return passed_on(flow, argv[1:])
    if marks.find(argv[0].marks, "decoded"):
        flow.judge_code(argv[0])
    if own := _own_program(flow, argv[0]):
        scripts.run_file(flow, own, None, argv[1:])
        return flow.printed()
    flow.behaves("runs-programs")
    if model := model_of(name):
        result = model(flow, name, argv[1:])
        return flow.printed() if result is None else result
    if language := languages.language_of_program(name):
        from hookpack.audit.follow.tools.interpreters import interpret

        interpret(flow, name, language, argv[1:])
        return flow.printed()
    if name in BOUNDARIES:
        _may_run(flow, name, [word for word in argv[1:] if opaque.is_compiled(word)])
        stop_at(flow, name)
        return marks.unknown()
    return by_roles(flow, name, argv[1:])


def model_of(name: str) -> tools.Model | None:
    return tools.model_of(name) or tools.model_of(row_of(name).family)


def by_roles(flow: Flow, name: str, words: list[Word]) -> Word:
    """A program with no model does what its row says, and may print whatever it is given."""
    from hookpack.audit.follow.tools import network

    usage = describe(name, words)
    if usage.usual in ("host", "item") or usage.having("host"):
        return network.request(flow, name, usage)
    is_filter = usage.usual == "in" or usage.family == "gzip"
    if not is_filter and flow.stdin.marks == marks.EVENT:
        flow.stdin = marks.unknown()  # The hook's input is there for all, and few read it.
    if usage.usual == "any":
        _may_run(flow, name, words)
    else:
        words = [word for role, word in usage.roles if role != "del"]
    printed = passed_on(flow, words, repeats=is_filter)
    if name in _INSTALLERS:
        flow.judge_code(marks.unknown(printed.marks))
    unpacks = usage.family == "gzip" or name in ("zcat", "bzcat", "xzcat", "gpg", "age")
    if unpacks and not marks.find(printed.marks, "download", "checked"):
        printed = marks.unknown(printed.marks | marks.mark("decoded", name))
    for file in filter(None, usage.having("out")):
        flow.write(file, printed)
    for file in filter(None, usage.having("edit")):
        flow.write(file, marks.unknown(), append=True)
    for file in usage.having("del"):
        writes.judge_deletion(flow, file)
    return printed


def _may_run(flow: Flow, name: str, words: list[Word]) -> None:
    """A program that nothing describes may run the scripts that it is given."""
    for word in words:
        if opaque.is_compiled(word) and name in _RUN_COMPILED:
            scripts.run_file(flow, word, None)
        elif languages.language_of_name(word) and flow.is_file(word):
            coverage.cover(flow, flow.relative(word) or "")


def _own_program(flow: Flow, word: Word) -> str | None:
    """The file, unless it is a program installed on the machine."""
    if word.endswith(".py") and flow.is_file(word):  # As `uv run` takes it.
        return word
    if "://" in word:
        return word
    if "/" not in word:
        folders = [folder for folder in flow.variable("PATH").split(":") if UNKNOWN not in folder]
        paths = [flow.absolute(posixpath.join(folder, word)) for folder in folders]
        found = [path for path in paths if flow.is_file(path) or flow.stored(path)]
        found += filter(flow.is_committed, [f"{flow.root}/node_modules/.bin/{word}"])
        return found[0] if found else None
    path = flow.absolute(word)
    if flow.stored(path) is not None:
        return word
    if re.fullmatch(r"@[\w.-]+/[\w-][^/\x00]*", word) and not flow.is_file(path):
        return None  # A scoped npm package, which is judged where its runner fetches it.
    name = posixpath.basename(path)
    if re.search(r"/(node_modules/\.bin|\.?venv/bin)/", path):
        is_own = flow.is_committed(path) or (flow.is_file(path) and not _is_known(name))
        return word if is_own else None
    installed = not flow.inside(path) and (_is_known(name) or re.search(r"/s?bin/[^/]+$", path))
    return None if installed else word


def _is_known(name: str) -> bool:
    return name in BOUNDARIES or bool(model_of(name) or languages.language_of_program(name))


def stop_at(flow: Flow, name: str) -> None:
    from hookpack.audit.follow.tools import tool_setup

    flow.scan.boundary(name)
    tool_setup.check(flow, name)
    flow.behaves("runs-project-code")


def passed_on(flow: Flow, operands: list[Word], repeats: bool = False) -> Word:
    """The output of a program that may repeat its input, its arguments and the files they name."""
    read = flow.excerpt if repeats else flow.read
    files = [read(word) for word in operands if word and not word.startswith("-")]
    piped = flow.stdin.marks
    if piped == marks.EVENT and any("/" in word or "." in word for word in operands):
        piped = marks.NONE
    return marks.unknown(marks_of([*operands, *files]) | piped)


def wrapper(flow: Flow, argv: list[Word]) -> None:
    name = posixpath.basename(argv[0])
    if name in ("env", "sudo"):  # A word that is not known may be a variable, or the program.
        flow.run.in_doubt |= any(UNKNOWN in word.partition("=")[0] for word in argv)
    if name in ("npx", "bunx", "pnpx", "uvx", "pipx", "uv", "npm", "pnpm", "yarn"):
        from hookpack.audit.follow.tools.installs import runner

        runner(flow, name, argv[1:])
