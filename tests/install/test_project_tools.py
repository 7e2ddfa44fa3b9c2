"""Installed packs meet the project's own tools: nothing trips, and no signed byte changes."""

import re
import shlex
import sys

import pytest

from hookpack.index.builtin import builtin_names
from tests.support.tools import need

FOLDER = ".claude/hookpack"
# Settings that no code of ours happens to satisfy.
STRICT = {
    "pyproject.toml": (
        "[tool.black]\nline-length = 40\n"
        '[tool.ruff]\nline-length = 40\npreview = true\nlint.select = ["ALL"]\n'
        'format = {quote-style = "single", indent-style = "tab", line-ending = "cr-lf"}\n'
    ),
    ".prettierrc": "useTabs: true\nproseWrap: always\nprintWidth: 40\nendOfLine: crlf\n",
    ".editorconfig": "root = true\n[*]\nend_of_line = crlf\nindent_style = tab\n",
    ".shellcheckrc": "enable=all\n",
}


def install(box):
    """Install every built-in pack, and return what was printed."""
    done = box.install(*builtin_names())
    return done.stdout + done.stderr


def contents(box):
    paths = sorted(path for path in (box.project / FOLDER).rglob("*") if path.is_file())
    return {path.relative_to(box.project).as_posix(): path.read_bytes() for path in paths}


def lines_after(output, heading):
    """The indented lines that follow the paragraph with `heading`, however that is wrapped."""
    found = re.search(heading.replace(" ", r"\s") + r"(?s:.*?):\n((?:  .*\n)+)", output)
    assert found, output
    return [line.strip() for line in found[1].splitlines()]


def clone_and_verify(box, *options):
    expected = contents(box)
    box.git("clone", "--quiet", *options, ".", box.root / "clone")
    box.project = box.root / "clone"
    assert contents(box) == expected
    box.hookpack("verify")


@pytest.mark.parametrize(
    ("command", "suffixes"),
    [
        ("ruff check --fix --unsafe-fixes .claude", None),
        ("ruff check --fix --unsafe-fixes", ".py"),
        ("ruff check --isolated --select E,F,I,UP,D --fix", ".py"),
        ("ruff format .claude", None),
        ("ruff format", (".py", ".md")),
        ("ruff format --isolated --line-length 40", ".py"),
        ("black --workers 1 .claude", None),
        ("black --workers 1 --check", ".py"),
        (f"prettier --write {FOLDER}", None),
        ("prettier --check --ignore-unknown", ""),
        ("prettier --check --no-config --no-editorconfig .claude/settings.json", None),
        ("shellcheck", ".sh"),
        ("codespell --write-changes .", None),
        ("codespell", (".py", ".md", ".sh", ".json", ".toml")),
        ("trailing-whitespace-fixer", ""),
        ("end-of-file-fixer", ""),
        ("mixed-line-ending --fix=lf", ""),
        ("fix-byte-order-marker", ""),
        ("check-json", ".json"),
        ("check-toml", ".toml"),
        ("detect-private-key", ""),
    ],
)
def test_a_tool_passes_and_changes_nothing(box, command, suffixes):
    program, *args = command.split()
    program = need(program)
    for name, text in STRICT.items():
        box.write(name, text)
    install(box)
    before = contents(box)
    if suffixes is not None:  # named one by one, as a commit hook does
        args += [name for name in before if name.endswith(suffixes)]
    box.run(program, *args)
    assert contents(box) == before


def test_the_tools_still_act_outside_the_folder(box):
    ruff, prettier = need("ruff"), need("prettier")
    install(box)
    script, data = box.write(".claude/mine.py", "x=1"), box.write(".claude/mine.json", '{"a":1}')
    box.run(ruff, "format", ".")
    box.run(prettier, "--write", ".")
    assert (script.read_text(), data.read_text()) == ("x = 1\n", '{ "a": 1 }\n')
    box.hookpack("verify")


@pytest.mark.parametrize("setting", ["", "norecursedirs = build"])
def test_pytest_collects_only_the_project(box, setting):
    config = f"[pytest]\naddopts = --doctest-modules\n{setting}"
    box.write("pytest.ini", config)
    box.write("test_mine.py", "def test_mine():\n    pass\n")
    output = install(box)
    if setting:
        box.write("pytest.ini", f"{config} {lines_after(output, 'keep pytest')[0]}")
    else:
        assert "keep pytest" not in output
    before = contents(box)
    assert "1 passed" in box.run(sys.executable, "-m", "pytest", "-q").stdout
    assert contents(box) == before


def test_the_line_for_pre_commit_keeps_its_fixers_out(box):
    pre_commit, fixer = need("pre-commit"), need("mixed-line-ending")
    config = (
        "repos:\n- repo: local\n  hooks:\n  - id: crlf\n    name: crlf\n    language: system\n"
        f"    entry: {shlex.quote(fixer)} --fix=crlf\n"
    )
    box.write(".pre-commit-config.yaml", config)
    [line] = lines_after(install(box), "keep pre-commit")
    box.write(".pre-commit-config.yaml", f"{line}\n{config}")
    box.git_init()
    box.run(pre_commit, "run", "--all-files", check=False)
    assert b"\r\n" in (box.project / ".claude/settings.json").read_bytes()
    box.hookpack("verify")
    box.hookpack("uninstall", "--all")
    assert "keep pre-commit" not in install(box)


@pytest.mark.parametrize(
    ("name", "config"),
    [(".codespellrc", "[codespell]\n"), ("pyproject.toml", "[tool.codespell]\n")],
)
def test_the_line_for_codespell_keeps_it_out(box, name, config):
    codespell = need("codespell")
    box.write(name, config)
    [line] = lines_after(install(box), "keep codespell")
    box.write(name, f"{config}{line}\n")
    (box.root / "words").write_text("import->export\n")
    before = contents(box)
    for target in (".", f"{FOLDER}/protect-files/boot.py"):
        box.run(codespell, "--check-hidden", "-w", "-D", box.root / "words", target)
    assert contents(box) == before


@pytest.mark.parametrize(
    "attributes", ["", "* text=auto", "* text eol=crlf", "*.py ident working-tree-encoding=UTF-16"]
)
def test_a_clone_with_converted_line_endings_verifies(box, attributes):
    box.write(".gitattributes", attributes)
    install(box)
    box.git_init()
    clone_and_verify(box, "--config", "core.autocrlf=true")
    assert b"\r\n" in (box.project / ".claude/settings.json").read_bytes()
    assert box.tool("Read", file_path=box.project / ".env").blocked


def test_the_projects_ignore_rules_leave_out_no_file(box):
    box.write(".gitignore", "dist/\nlib/\nruntime/\nhooks/\n*.sig\n*.toml\n*.sh\n.claude-plugin\n")
    box.git_init()
    assert "git ignores" not in install(box)
    box.git("add", "--all")
    box.git("commit", "--message=Add hooks")
    clone_and_verify(box)


@pytest.mark.parametrize("rule", [".claude/", ".claude/*", "**/.claude/**", ".*", "hookpack/"])
def test_the_lines_for_an_ignored_folder_bring_back_only_what_is_needed(box, rule):
    box.write(".gitignore", f"{rule}\n")
    box.write(".claude/notes.md", "mine")
    box.git_init()
    notes_before = box.git("ls-files", ".claude/notes.md").stdout
    box.write(".gitignore", "\n".join([rule, *lines_after(install(box), "git ignores")]))
    box.git("add", "--all")
    box.git("commit", "--message=Add hooks")
    assert box.git("ls-files", ".claude/notes.md").stdout == notes_before
    clone_and_verify(box)


def test_a_local_install_stays_out_of_git(box):
    box.git_init()
    done = box.install("protect-files", scope="local")
    box.write(".git/info/exclude", lines_after(done.stdout + done.stderr, "out of git")[0])
    assert box.git("status", "--porcelain").stdout == ""


def test_the_commands_for_subversion_keep_the_bytes(box):
    svn, repository = need("svn"), box.root / "repository"
    box.run(need("svnadmin"), "create", repository)
    box.run(svn, "checkout", repository.as_uri(), ".")
    box.run(svn, "propset", "svn:auto-props", "*.py = svn:eol-style=CRLF;svn:keywords=Id", ".")
    box.run(svn, "propset", "svn:global-ignores", "*.sig .claude-plugin", ".")
    box.run(svn, "commit", "--message=Start")
    output = install(box)
    expected = contents(box)
    for command in lines_after(output, "Subversion:"):
        box.run(*shlex.split(command))
    box.run(svn, "commit", "--message=Add hooks")
    box.run(svn, "checkout", repository.as_uri(), box.root / "checkout")
    box.project = box.root / "checkout"
    assert contents(box) == expected
    box.hookpack("verify")
