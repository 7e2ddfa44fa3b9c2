"""Each real formatter: it formats, it keeps to its ignore rules, and it reports a syntax error."""

import http.server
import json
import threading
from typing import NamedTuple

import pytest

from tests.support.environment import ROOT
from tests.support.tools import need

PLUGIN = str(ROOT / ".tools/formatters-npm/node_modules/@dprint/json/plugin.wasm")


class Case(NamedTuple):
    config: dict
    name: str
    messy: str
    tidy: str
    broken: str | None
    ignored: str | None = "gen"


PYTHON = ("a.py", "import os\n\nx=( 1 )\n", "import os\n\nx = 1\n", "def f(:\n")
SCRIPT = ("a.ts", "let  a='é ✔'\n", 'let a = "é ✔";\n', "let = (\n")
GO = "package a\n\nfunc f() {\n%s\tg()\n}\n"
CASES = {
    "ruff": Case({"pyproject.toml": '[tool.ruff]\nextend-exclude = ["gen"]\n'}, *PYTHON),
    "black": Case(
        {"pyproject.toml": "[tool.black]\nextend-exclude = '''\n^/( gen # x\n)/\n'''"}, *PYTHON
    ),
    "yapf": Case(
        {".style.yapf": "[style]\n", ".yapfignore": "gen/*.py"},
        "a.py",
        "x=1\n",
        "x = 1\n",
        "def f(:\n",
    ),
    "prettier": Case({".prettierrc": "{}", ".prettierignore": "gen\n"}, *SCRIPT),
    "biome": Case({"biome.json": '{"files": {"includes": ["**", "!gen"]}}'}, *SCRIPT),
    "oxfmt": Case({".oxfmtrc.json": '{"ignorePatterns": ["gen"]}'}, *SCRIPT),
    "dprint": Case(
        {"dprint.json": json.dumps({"plugins": [PLUGIN], "excludes": ["gen"]})},
        "a.json",
        '{"a":1}\n',
        '{ "a": 1 }\n',
        '{"a\n',
    ),
    "gofmt": Case(
        {"go.mod": "module a\n"},
        "a.go",
        "package  a\n",
        "package a\n",
        "package a\nfunc (\n",
        "vendor",
    ),
    "gofumpt": Case(
        {"go.mod": "module a\n", ".golangci.yml": "formatters:\n  enable:\n    - gofumpt\n"},
        "a.go",
        GO % "\n",
        GO % "",
        "package a\nfunc (\n",
        "testdata",
    ),
    "rustfmt": Case(
        {"Cargo.toml": '[package]\nedition = "2021"\n', "rustfmt.toml": 'ignore = ["gen"]'},
        "a.rs",
        "async fn  f(){}\n",
        "async fn f() {}\n",
        "fn (\n",
    ),
    "clang-format": Case(
        {".clang-format": "BasedOnStyle: LLVM\n", ".clang-format-ignore": "gen/*\n"},
        "a.c",
        "int  a ;\n",
        "int a;\n",
        None,
    ),
    "shfmt": Case(
        {".editorconfig": "[*.sh]\nspace_redirects = true\n[gen/**]\nignore = true\n"},
        "a.sh",
        "a  >b\n",
        "a > b\n",
        "if a\n",
    ),
    "taplo": Case({"taplo.toml": 'exclude = ["gen/**"]\n'}, "a.toml", "a=1\n", "a = 1\n", "a=\n"),
    "stylua": Case(
        {"stylua.toml": "", ".styluaignore": "gen/\n"}, "a.lua", "a=1\n", "a = 1\n", "a=(\n"
    ),
    "terraform": Case({".terraform.lock.hcl": ""}, "a.tf", "a=1\n", "a = 1\n", "a = {\n", None),
    "gersemi": Case(
        {".gersemirc": "indent: 2\n"},
        "CMakeLists.txt",
        "if(a)\nset( b )\nendif()\n",
        "if(a)\n  set(b)\nendif()\n",
        "set(\n",
        None,
    ),
    "mdformat": Case(
        {".mdformat.toml": "number = true\n"}, "a.md", "1. a\n1. b\n", "1. a\n2. b\n", None, None
    ),
}


@pytest.mark.parametrize("tool", CASES)
def test_formatter(editor, box, tool):
    need(tool)
    case = CASES[tool]
    editor.given(case.config)
    name = f"-a $x 'é'/{case.name}"
    assert editor.edit(name, case.messy) == case.tidy
    assert editor.outcome.context.startswith(f"{tool} formatted ")
    assert not editor.outcome.message
    if case.ignored:
        assert editor.edit(f"{case.ignored}/{case.name}", case.messy) == case.messy
        assert not editor.outcome.context
    if case.broken:
        assert editor.edit(name, case.broken) == case.broken
        assert f"{tool} could not format" in editor.outcome.context
        assert 2 <= len(editor.outcome.context.splitlines()) <= 9
        assert "\\x1b" not in editor.outcome.context
    assert [path.name for path in (box.project / name).parent.iterdir()] == [case.name]


def test_no_lint_fix_removes_an_import_and_no_other_file_changes(editor, box):
    need("ruff")
    editor.given({"ruff.toml": "fix = true\n", "other.py": "y=2\n"})
    before = set(box.project.rglob("*"))
    assert editor.edit("a.py", "import  os\n") == "import os\n"
    assert (box.project / "other.py").read_text() == "y=2\n"
    assert set(box.project.rglob("*")) - before == {box.project / "a.py"}


def test_rustfmt_leaves_modules_alone_and_takes_the_workspace_edition(editor, box):
    need("rustfmt")
    editor.given(
        {
            "Cargo.toml": '[workspace.package]\nedition = "2021"\n',
            "c/Cargo.toml": '[package]\nname = "c"\nedition.workspace = true\n',
            "c/src/child.rs": "fn  g(){}\n",
        }
    )
    after = editor.edit("c/src/lib.rs", "mod  child;\nasync fn f(){}\n")
    assert after == "mod child;\nasync fn f() {}\n"
    assert (box.project / "c/src/child.rs").read_text() == "fn  g(){}\n"


def test_a_monorepo_keeps_each_package_style_and_the_top_ignore_file(editor):
    need("prettier")
    editor.given({".prettierrc": "{}", ".prettierignore": "gen", "a/.prettierrc": "semi: false"})
    assert editor.edit("a/x.js", "f( );\n", cwd="a") == "f()\n"
    assert editor.edit("b/x.js", "f( )\n", cwd="a") == "f();\n"
    assert editor.edit("a/gen/x.js", "f( )\n") == "f( )\n"


def test_what_a_prettier_configuration_prints_stays_out_of_the_file(editor):
    need("prettier")
    editor.given({"prettier.config.cjs": 'console.log("loading settings"); module.exports = {}'})
    assert editor.edit("a.js", "f( )\n") == "f( )\n"
    assert "printed something other" in editor.outcome.message


def test_notebook(editor, box):
    need("ruff")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["x=1"]}
    notebook = {"cells": [{**cell, "execution_count": None}], "metadata": {}}
    path = box.write("a.ipynb", json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 4}))
    editor.given({"ruff.toml": ""})
    box.fire(
        "PostToolUse",
        tool_name="NotebookEdit",
        tool_input={"notebook_path": path},
        tool_response={"original_file": path.read_text().replace("x=1", "x = 2")},
    )
    assert json.loads(path.read_text())["cells"][0]["source"] == ["x = 1"]


def test_dprint_downloads_no_plugin(editor):
    need("dprint")
    requests = []

    class Plugins(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Plugins) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        plugin = f"http://127.0.0.1:{server.server_port}/json.wasm"
        editor.given({"dprint.json": json.dumps({"plugins": [plugin]})})
        after = editor.edit("a.json", '{"a":1}')
        server.shutdown()
    assert (after, requests) == ('{"a":1}', [])
    assert "Run it once yourself" in editor.outcome.message


def test_the_environment_that_pre_commit_built_is_used_with_the_hook_style(editor, box):
    black, pre_commit = need("black"), need("pre-commit")
    # A hook repository whose environment pre-commit can build with no network.
    hooks = box.root / "hooks"
    manifest = "- {id: black, name: black, entry: black, language: system}\n"
    box.write(hooks / ".pre-commit-hooks.yaml", manifest)
    for step in ("init -q", "add -A", "commit -qm hooks", "tag v1"):
        box.git(*step.split(), cwd=hooks)
    config = (
        f"repos:\n- repo: {hooks}\n  rev: v1\n  hooks:\n  - id: black\n    args: [-S, --diff]\n"
    )
    editor.given({".pre-commit-config.yaml": config + "    exclude: ^old/\n"})
    box.git_init()
    box.run(pre_commit, "install-hooks")
    (clone,) = (box.home / ".cache/pre-commit").glob("repo*")
    editor.program(clone / "py_env-python3/bin/black", f'exec "{black}" "$@"')
    editor.program(box.bin / "black", "exit 3")
    assert editor.edit("a.py", "x=( 'a' )\n") == "x = 'a'\n"
    assert editor.edit("old/a.py", "x=1\n") == "x=1\n"


def test_text_that_is_not_utf_8_is_not_mangled(editor, box):
    need("prettier")
    editor.given({".prettierrc": ""})
    path = box.write("a.js", b"f( 'caf\xe9' )\n")
    box.tool("Edit", "PostToolUse", file_path=str(path))
    assert path.read_bytes() == b"f( 'caf\xe9' )\n"


def test_biome_in_a_monorepo_that_uses_gitignore(editor, box):
    need("biome")
    top = {
        "vcs": {"enabled": True, "clientKind": "git", "useIgnoreFile": True},
        "files": {"includes": ["**", "!**/gen"]},
    }
    nested = {"root": False, "extends": "//", "javascript": {"formatter": {"quoteStyle": "single"}}}
    editor.given({"biome.json": json.dumps(top), "a/biome.json": json.dumps(nested)})
    editor.given({".gitignore": "out\n"})
    box.git_init()
    assert editor.edit("a/x.js", 'f( "x\u200d⚠" )\n') == "f('x\u200d⚠');\n"
    for name in ("a/gen/x.js", "out/x.js", "a/out/x.js"):
        assert editor.edit(name, "f( )\n") == "f( )\n"


def test_files_as_windows_saves_them(editor):
    need("black")
    editor.given({"pyproject.toml": "[tool.black]\r\nexclude = '''\r\n/gen/\r\n'''\r\n"})
    assert editor.edit("a.py", "\ufeffx='語'\r\n") == '\ufeffx = "語"\r\n'
    assert editor.edit("gen/a.py", "x=1\r\n") == "x=1\r\n"
