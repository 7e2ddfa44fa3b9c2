"""Each real linter: an old finding that moves does not block, and a new one does."""

from typing import NamedTuple

import pytest

from tests.support.tools import need


class Case(NamedTuple):
    program: str
    config: dict
    name: str
    old: str  # has a finding; {} is where lines are added
    harmless: str
    planted: str
    rule: str


PYTHON = ("s é/a.py", "{}import os\n", "# moved\n", "print(nowhere)\n", "F821")
TYPED = ("a.py", '{}x: int = ""\n', "# moved\n", "y: str = 1\n")
SCRIPT = ("s é/a.js", "{}debugger;\n", "// moved\n", "if (Math.PI === -0) Math.abs(1);\n")
GO = ("a.go", "package a\n\nfunc F(a, b int) {\n{}\ta = a\n}\n", "\t// moved\n", "\tb = b\n")
MODULE = {"go.mod": "module a\n\ngo 1.21\n"}
ESLINT = 'export default [{rules: {"no-debugger": "error", "no-compare-neg-zero": "warn"}}];'
CASES = {
    "ruff": Case("ruff", {"ruff.toml": 'fix = true\nlint.select = ["F"]\n'}, *PYTHON),
    "flake8": Case("flake8", {"setup.cfg": "[flake8]\nselect = F\n"}, *PYTHON),
    "mypy": Case("mypy", {"mypy.ini": "[mypy]\npretty = True\n"}, *TYPED, "assignment"),
    "pyright": Case("pyright", {"pyrightconfig.json": "{}"}, *TYPED, "reportAssignmentType"),
    "eslint": Case("eslint", {"eslint.config.mjs": ESLINT}, *SCRIPT, "no-compare-neg-zero"),
    "oxlint": Case("oxlint", {".oxlintrc.json": "{}"}, *SCRIPT, "eslint(no-compare-neg-zero)"),
    "biome": Case("biome", {"biome.json": "{}"}, *SCRIPT, "lint/suspicious/noCompareNegZero"),
    "tsc": Case(
        "tsc",
        {"tsconfig.json": '{"compilerOptions": {"composite": true, "lib": ["es5"]}}'},
        "s é/a.ts",
        '{}export const x: number = "";\n',
        "// moved\n",
        "nowhere();\n",
        "TS2304",
    ),
    "go-vet": Case("go", MODULE, *GO, "assign"),
    "golangci-lint": Case(
        "golangci-lint",
        {**MODULE, ".golangci.yml": 'version: "2"\nlinters: {default: none, enable: [govet]}\n'},
        *GO,
        "govet",
    ),
    "clippy": Case(
        "cargo-clippy",
        {
            "Cargo.toml": '[workspace]\nmembers = ["c"]\nresolver = "2"\n',
            "c/Cargo.toml": '[package]\nname = "c"\nversion = "0.1.0"\nedition = "2021"\n',
            "Makefile": "lint:\n\tcargo clippy --all-targets -- -D warnings\n",
        },
        "c/src/lib.rs",
        "{}pub fn f() -> u8 { return 1; }\n",
        "// moved\n",
        "pub fn g(v: &[u8]) -> bool { v.len() == 0 }\n",
        "clippy::len_zero",
    ),
    "shellcheck": Case(
        "shellcheck",
        {".shellcheckrc": ""},
        "bin/tool",
        "#!/bin/sh\n{}echo $1\n",
        "# moved\n",
        "cd a\n",
        "SC2164",
    ),
    "rubocop": Case(
        "rubocop",
        {".rubocop.yml": "AllCops: {DisabledByDefault: true}\nLint: {Enabled: true}\n"},
        "s é/a.rb",
        "{}old = 1\n",
        "# moved\n",
        "fresh = 2\n",
        "Lint/UselessAssignment",
    ),
}


@pytest.mark.parametrize("linter", CASES)
def test_linter(project, linter):
    case = CASES[linter]
    need(case.program)
    project.start({**case.config, case.name: case.old.replace("{}", "")})
    harmless = project.stop_after({case.name: case.old.replace("{}", case.harmless)})
    assert not harmless.stdout + harmless.stderr
    assert f"nothing new from {linter}" in project.log()

    text = case.old.replace("{}", case.harmless + case.planted)
    planted = project.stop_after({case.name: text})
    line = text[: text.index(case.planted)].count("\n") + 1
    head, finding, _ = planted.reason.splitlines()
    assert head == "lint-gate: this turn left 1 new lint finding."
    assert finding.startswith(f"{case.name}:{line}: {case.rule} ")
    assert finding.endswith(f"[{linter}]")
    assert not planted.message


def test_a_type_checker_blocks_for_a_user_of_a_changed_or_deleted_file(project):
    need("tsc")
    user = 'import { f } from "./a";\nf();\nexport const old: string = 1;\n'
    project.start(
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./app.json"}]} // as Vite',
            "app.json": '{"compilerOptions": {"lib": ["es5"]}}',
            "a.ts": "export function f() {}\n",
            "b.ts": user,
        }
    )
    renamed = project.stop_after({"a.ts": "export function g() {}\n"})
    assert "left 1 new lint finding.\nb.ts:1: TS2305" in renamed.reason
    assert "left 1 new lint finding.\nb.ts:1: TS2307" in project.stop_after({"a.ts": None}).reason


def test_code_that_does_not_compile_blocks(project):
    for program in ("go", "cargo-clippy"):
        need(program)
    rust = {"Cargo.toml": '[package]\nname = "c"\nversion = "0.1.0"\n', "src/lib.rs": ""}
    project.start({**MODULE, "a.go": "package a\n", **rust})
    broken = {"a.go": "package a\n\nvar A = b\n", "src/lib.rs": "pub fn f() { g() }\n"}
    reason = project.stop_after(broken).reason
    assert "a.go:3: typecheck undefined: b" in reason
    assert "src/lib.rs:1: E0425" in reason


@pytest.mark.parametrize(
    ("program", "config", "name"),
    [
        ("ruff", {"ruff.toml": 'exclude = ["gen"]'}, "gen/a.py"),
        ("flake8", {".flake8": "[flake8]\nexclude =\n  # made\n  .git,\n  gen\n"}, "s/gen/a.py"),
        ("mypy", {"pyproject.toml": '[tool.mypy]\nexclude = ["^gen/"]'}, "gen/a.py"),
        ("mypy", {"mypy.ini": "[mypy]", "Makefile": "t:\n\tmypy --strict src"}, "tests/a.py"),
        ("eslint", {"eslint.config.mjs": 'export default [{ignores: ["gen"]}]'}, "gen/a.js"),
        ("oxlint", {".oxlintrc.json": '{"ignorePatterns": ["gen"]}'}, "gen/a.js"),
        ("biome", {"biome.json": '{"files": {"includes": ["**", "!gen"]}}'}, "gen/a.js"),
    ],
)
def test_what_the_project_does_not_lint_does_not_block(project, program, config, name):
    need(program)
    project.start(config)
    assert not project.stop_after({name: "let (\n"}).stdout


def test_rubocop_is_not_started_where_it_would_correct(project):
    need("rubocop")
    project.start({".rubocop.yml": "", ".rubocop": "-A\n"})
    assert "would make it rewrite" in project.stop_after({"a.rb": "puts( 1 )\n"}).message


def test_tsc_does_not_blame_the_turn_for_packages_that_are_not_installed(project):
    need("tsc")
    project.start({"tsconfig.json": "{}", "package.json": '{"dependencies": {"a": "1"}}'})
    outcome = project.stop_after({"b.ts": 'export { a } from "a";\n'})
    assert not outcome.blocked
    assert "dependencies are not installed" in outcome.message


def test_mypy_does_not_blame_a_new_file_for_the_old_one_that_it_imports(project):
    need("mypy")
    project.start({"mypy.ini": "[mypy]\n", "old.py": 'x: int = ""\n'})
    assert not project.stop_after({"new.py": "import old\n"}).stdout


def test_tsc_also_runs_where_the_workspace_calls_it(project):
    need("tsc")
    config = '{"compilerOptions": {"lib": ["es5"], "types": []}}'
    project.start(
        {
            "package.json": '{"scripts": {"types": "tsc --noEmit"}}',
            "tsconfig.json": config,
            "core/tsconfig.json": config,
            "core/a.ts": "export const one = 1;\n",
            "app/b.ts": 'export { one } from "../core/a";\n',
        }
    )
    assert "app/b.ts:1" in project.stop_after({"core/a.ts": "export const uno = 1;\n"}).reason
