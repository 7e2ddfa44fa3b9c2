import pytest

from hookpack.install.advice import advice


@pytest.fixture(autouse=True)
def no_perforce(monkeypatch):
    monkeypatch.delenv("P4CLIENT", raising=False)
    monkeypatch.delenv("P4CONFIG", raising=False)


def advised(project, scope=""):
    claude = project / ".claude"
    folder, settings = claude / f"hookpack{scope}", claude / f"settings{scope}.json"
    return "\n".join(advice(project, folder, settings))


def test_a_plain_project_and_a_user_install_need_nothing(box):
    box.git_init()
    assert advised(box.project) == ""
    user = box.home / ".claude"
    assert advice(box.project, user / "hookpack", user / "settings.json") == []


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
    assert "p4 add -I .claude/hookpack/*" in advised(box.project)
    assert "  .claude/hookpack.local/" in advised(box.project, scope=".local")


@pytest.mark.parametrize("leaving", ["session-log", "--all"])
def test_after_the_advice_on_removal_subversion_brings_nothing_back(box, leaving):
    box.run("svnadmin", "create", box.root / "server")
    box.run("svn", "checkout", (box.root / "server").as_uri(), ".")

    def follow(done):
        for line in done.stdout.splitlines():
            if line.startswith("  svn "):
                box.run(*line.split())
        box.run("svn", "commit", "-m", "Change the hooks")
        box.run("svn", "update")

    follow(box.install("session-log", "model-policy"))
    follow(box.hookpack("uninstall", leaving))
    assert not list(box.project.rglob("session-log.zip"))
    assert box.run("svn", "status").stdout == ""
