"""The install commit passes the project's own checks, and stays out of its packages."""

import json
import os

import pytest

from hookpack.install.packaging import advice_on_packaging
from tests.support.tools import need

SETTINGS = ".claude/settings.json"
LAUNCHER = ".claude/hookpack/run.sh"
CRATE = '[package]\nname = "a"\nversion = "1.0.0"\nedition = "2021"\n'
HATCH = '[build-system]\nbuild-backend = "hatchling.build"\n'
SCM = '[build-system]\nrequires = ["setuptools-scm"]\n'
FOUR_SPACES = "[*]\nindent_style = space\nindent_size = 4\n"


def write(box, files):
    for name, text in files.items():
        box.write(name, text)


@pytest.mark.parametrize(
    ("formatter", "files", "indent"),
    [
        ("biome", {"biome.json": "{}", ".editorconfig": FOUR_SPACES}, "\t"),
        ("biome", {"biome.jsonc": '{"json": {"formatter": {"indentStyle": "space"}},}'}, "  "),
        (
            "biome",
            {"biome.json": '{"formatter":{"useEditorconfig":true}}', ".editorconfig": FOUR_SPACES},
            "    ",
        ),
        (
            "prettier",
            {"biome.json": '{"formatter": {"enabled": false}}', ".prettierrc": "tabWidth: 3"},
            "   ",
        ),
        ("prettier", {"package.json": '{"prettier": {"useTabs": true}}'}, "\t"),
        ("prettier", {".editorconfig": FOUR_SPACES + "[*.jsonc]\nindent_style = tab\n"}, "    "),
        ("prettier", {".editorconfig": FOUR_SPACES + "[*.{json,yml}]\nindent_size = 2\n"}, "  "),
    ],
)
def test_new_settings_pass_the_projects_formatter(box, formatter, files, indent):
    write(box, files)
    box.install("protect-files")
    box.install("compact-restore")
    text = (box.project / SETTINGS).read_text()
    assert text == json.dumps(json.loads(text), indent=indent) + "\n"
    box.run(need(formatter), "format" if formatter == "biome" else "--check", SETTINGS)
    box.hookpack("uninstall", "--all", "--yes")
    assert not (box.project / ".claude").exists()


def test_existing_settings_keep_their_own_indentation(box):
    original = '{\n    "model": "opus"\n}\n'
    write(box, {"biome.json": "{}", SETTINGS: original})
    box.install("protect-files")
    assert "\t" not in (box.project / SETTINGS).read_text()
    box.hookpack("uninstall", "--all", "--yes")
    assert (box.project / SETTINGS).read_text() == original


@pytest.mark.parametrize("sign", ["Makefile", ".github/workflows/ci.yml"])
def test_shfmt_leaves_the_launcher_alone(box, sign):
    write(box, {sign: "lint: shfmt -d .\n", ".editorconfig": FOUR_SPACES})
    box.install("protect-files")
    for arguments in (["."], ["--indent=8", "."], [LAUNCHER], ["-i", "2", "-ci", LAUNCHER]):
        box.run(need("shfmt"), "--diff", *arguments)
    box.hookpack("verify")
    box.hookpack("uninstall", "--all", "--yes")
    assert not (box.project / ".claude").exists()


def test_cargo_packages_a_fresh_clone_and_the_advice_keeps_the_packs_out(box):
    write(box, {"Cargo.toml": CRATE, "src/lib.rs": ""})
    done = box.install("protect-files")
    assert 'add ".claude" to `exclude` in Cargo.toml' in done.stdout + done.stderr
    box.git_init()
    os.utime(box.project / LAUNCHER, (0, 0))  # As after a clone, the index cannot vouch for it.
    assert LAUNCHER in box.run(need("cargo"), "package", "--list", "--offline").stdout
    box.write("Cargo.toml", CRATE + 'exclude = [".claude"]\n')
    assert ".claude" not in box.run(need("cargo"), "package", "--list", "--allow-dirty").stdout


@pytest.mark.parametrize(
    ("files", "advice", "remedy"),
    [
        ({"Cargo.toml": CRATE}, "crate", {"Cargo.toml": CRATE + 'exclude = ["/.*"]'}),
        ({"Cargo.toml": CRATE}, "crate", {"Cargo.toml": CRATE + 'include = ["src"]'}),
        ({"Cargo.toml": CRATE}, "crate", {"Cargo.toml": CRATE + "publish = false"}),
        ({"package.json": '{"version": "1"}'}, "npm", {".claude/.npmignore": "*"}),
        ({"package.json": '{"version": "1"}'}, "npm", {"package.json": '{"files": []}'}),
        (
            {"setup.py": "import setuptools", "tox.ini": "[tox]\nenvlist = check-manifest"},
            "check-manifest",
            {"MANIFEST.in": "prune .claude"},
        ),
        ({"pyproject.toml": SCM}, "MANIFEST.in", {"MANIFEST.in": "prune .claude"}),
        (
            {"pyproject.toml": HATCH},
            "hatch",
            {"pyproject.toml": HATCH + '[tool.hatch.build.targets.sdist]\ninclude = ["a"]'},
        ),
        ({"Chart.yaml": "", ".helmignore": "*.*~"}, "Helm", {".helmignore": ".claude/"}),
    ],
)
def test_packaging_advice_is_one_line_until_it_is_needless(box, files, advice, remedy):
    write(box, files)
    (line,) = advice_on_packaging(box.project)
    assert advice in line and len(line) < 80
    write(box, remedy)
    assert advice_on_packaging(box.project) == []


def test_a_lock_that_an_editor_saved_as_utf16_is_refused_with_the_cause(box):
    box.install("protect-files")
    lock = box.project / ".claude/hookpack/lock.toml"
    lock.write_bytes(lock.read_text().encode("utf-16"))
    assert "is not in UTF-8" in box.tool("Read", file_path=box.project / ".env").reason
