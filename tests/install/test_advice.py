import pytest

from hookpack.install.advice import advice

FILES = ["lock.toml", "pack/boot.py", "pack/README.md"]


@pytest.fixture(autouse=True)
def no_perforce(monkeypatch):
    monkeypatch.delenv("P4CLIENT", raising=False)
    monkeypatch.delenv("P4CONFIG", raising=False)


def advised(project, files=FILES, scope=""):
    claude = project / ".claude"
    folder, settings = claude / f"hookpack{scope}", claude / f"settings{scope}.json"
    return "\n".join(advice(project, folder, settings, files))


def test_a_plain_project_and_a_user_install_need_nothing(box):
    box.git_init()
    assert advised(box.project) == ""
    box.write("biome.json", "{}")
    user = box.home / ".claude"
    assert advice(box.project, user / "hookpack", user / "settings.json", FILES) == []


@pytest.mark.parametrize(
    ("config", "needed"),
    [
        ("repos:\n- entry: .claude/hookpack/x\n", True),
        ("exclude: ^\\.claude/commands/\nrepos: []\n", True),
        ("exclude: ^\\.claude/\nrepos: []\n", False),
        ("\ufeffexclude: |\r\n  (?x)^(\r\n    docs/|\r\n    \\.claude/hookpack/\r\n  )\r\n", False),
    ],
)
def test_an_exclusion_that_is_there_is_not_asked_for(box, config, needed):
    box.write(".pre-commit-config.yaml", config)
    assert ("exclude: ^\\.claude/hookpack/" in advised(box.project)) == needed


def test_paths_are_relative_to_a_configuration_higher_in_the_checkout(box):
    box.write("biome.json", "{}")
    project = box.write("apps/my web/x", "").parent
    box.git_init()
    text = advised(project)
    assert "../../biome.json" in text
    assert '"!apps/my web/.claude/hookpack"' in text


@pytest.mark.parametrize("black", ["[tool.black]", 'dependency-groups.dev = ["black"]'])
def test_a_tool_is_named_only_if_it_would_touch_a_file(box, black):
    box.write("eslint.config.mjs", "export default []")
    box.write("pyproject.toml", black)
    assert advised(box.project) == ""
    text = advised(box.project, [*FILES, "other/check.js", "other/check.py"])
    assert "ESLint" in text
    assert "force-exclude = '^/\\.claude/hookpack/'" in text


def test_ignored_settings_alone(box):
    box.write(".gitignore", "*.json\n")
    box.git_init()
    heading, line = advised(box.project).splitlines()
    assert ".gitignore:1: *.json" in heading
    assert line == "  !/.claude/settings.json"


def test_asking_git_runs_nothing_that_the_checkout_names(box):
    box.git_init()
    box.git("config", "core.fsmonitor", "touch ran; false")
    advised(box.project)
    assert not (box.project / "ran").exists()


def test_perforce_is_found_by_its_configuration(box, monkeypatch):
    box.write("workspace.txt", "P4CLIENT=mine\n")
    assert advised(box.project) == ""
    monkeypatch.setenv("P4CONFIG", "workspace.txt")
    assert "p4 reopen -t binary .claude/hookpack/..." in advised(box.project)
    assert "  .claude/hookpack.local/" in advised(box.project, scope=".local")
