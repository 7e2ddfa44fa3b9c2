import json
import sys

import pytest

from hookpack.bundle.assemble import assemble
from hookpack.bundle.folder import write_folder
from hookpack.bundle.metadata import LAUNCHER_COMMAND
from hookpack.cli import main
from tests.install.plugins import install, plugin, signed, zipped
from tests.support.environment import ROOT


# `hookpack claude --help` would start the client, whose flag that is.
@pytest.mark.parametrize("words", [(), *((name,) for name in main.COMMANDS if name != "claude")])
def test_help_has_examples_and_fits(box, words):
    text = box.hookpack(*words, "--help").stdout
    assert "Examples:" in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.parametrize(
    "args",
    [
        ["nope"],
        ["uninstall"],
        ["install", "--set", "x"],
        ["install", "--scope", "x"],
        ["install", "--scope"],
        ["config", "--nope"],
    ],
)
def test_wrong_usage_exits_2(box, args):
    assert box.hookpack(*args, check=False).returncode == 2


def test_a_bug_is_a_sentence_and_a_log(monkeypatch, capsys, scratch_home):
    monkeypatch.setattr("hookpack.cli.listing.check_scope", lambda scope: 1 / 0)
    monkeypatch.setattr(sys, "argv", ["hookpack", "-C", str(scratch_home), "list"])
    with pytest.raises(SystemExit, match="3"):
        main.main()
    assert "Traceback" not in capsys.readouterr().err
    assert "Traceback" in (scratch_home / ".local/state/hookpack/crash.log").read_text()


def test_several_projects_do_not_stop_at_a_failure(box):
    box.write("a/.claude/settings.json", "{,}")
    (box.project / "b").mkdir()
    places = ("-C", "a", "-C", "absent", "-C", "b")
    done = box.hookpack(*places, "install", "protect-files", "--yes", check=False)
    assert done.returncode == 1
    assert "2 of 3 projects failed: a, absent" in done.stderr
    listed = box.hookpack("-C", "a", "-C", "b", "list", "--format", "json").stdout
    assert [len(json.loads(row)["packs"]) for row in listed.splitlines()] == [0, 1]


def test_the_project_is_found_upward_but_not_past_a_checkouts_root(box):
    install(box, plugin())
    box.write("src/deep/file", "")
    done = box.hookpack("list", cwd="src/deep")
    assert "team" in done.stdout
    assert "only when started in that very folder" in done.stderr
    box.git("init", "--quiet", cwd="src")
    assert "No packs" in box.hookpack("list", cwd="src/deep").stdout
    env = {"CLAUDE_PROJECT_DIR": box.project}
    assert "team" in box.hookpack("list", cwd="src/deep", env=env).stdout


def test_the_users_install_does_not_make_home_the_project(box):
    install(box, plugin(), "--scope", "user")
    box.project = box.home / "work"
    box.project.mkdir()
    install(box, plugin())
    assert (box.project / ".claude/hookpack/team.zip").is_file()


def test_colour_is_for_terminals_that_want_it(box):
    args = ("install", "protect-files", "--dry-run")
    assert "\x1b[" in box.hookpack_tty(*args, env={"NO_COLOR": None}).stdout
    assert "\x1b[" not in box.hookpack_tty(*args, env={"NO_COLOR": 1}).stdout
    assert "\x1b[" not in box.hookpack(*args).stdout


def test_install_loads_nothing_that_it_does_not_need(box):
    env = {"PYTHONPATH": ROOT, "PYTHONPROFILEIMPORTTIME": 1}
    log = box.hookpack("install", "protect-files", "--yes", env=env).stderr
    loaded = {row.rpartition("|")[2].strip() for row in log.splitlines()}
    assert "hookpack.install.apply" in loaded
    assert not loaded & {"packaging", "hookpack.install.uninstall"}


def test_show_describes_built_in_zipped_and_installed_packs(box):
    text = box.hookpack("show", "protect-files").stdout
    assert "not installed" in text
    assert "read_only (list)" in text
    assert max(map(len, text.splitlines())) <= 80
    assert "UNKNOWN KEY" in box.hookpack("show", zipped(box, plugin())).stdout
    install(box, plugin(), "--set", "team.limit=7")
    shown = json.loads(box.hookpack("show", "team", "--format", "json").stdout)
    assert (shown["scope"], shown["options"]["limit"]["value"]) == ("project", 7)


COMMANDS = """
def where(pack, args):
    print(pack.cwd, args)
    return 7


COMMANDS = {"where": where}
"""


def test_run_verifies_then_runs_in_the_users_folder(box):
    source = plugin(
        hooks={"Stop": {"type": "command", "command": LAUNCHER_COMMAND}},
        files={
            "pack.toml": 'format = 1\n[commands]\nwhere = "Says where"\n',
            "team/__init__.py": "",
            "team/hooks.py": "HOOKS = {}\n",
            "team/commands.py": COMMANDS,
        },
    )
    unsigned = {name: data for name, data in source.files.items() if "SHA256SUMS" not in name}
    write_folder(unsigned, box.root / "source")
    install(box, signed(assemble(box.root / "source")))
    folder = box.write("api/file", "").parent
    args = ("run", "team", "where", "--scope", "a b")
    done = box.hookpack(*args, cwd="api", check=False)
    assert (done.returncode, done.stdout) == (7, f"{folder} ['--scope', 'a b']\n")
    assert box.hookpack("run", "team", "nope", check=False).returncode == 2
    box.write(".claude/hookpack/run.sh", "echo ran")
    done = box.hookpack(*args, check=False)
    assert (done.returncode, done.stdout) == (1, "")


def test_a_misspelt_command_gets_a_suggestion(box):
    done = box.hookpack("instal", check=False)
    assert (done.returncode, "Did you mean install?" in done.stderr) == (2, True)


def output_and_parser(box, *words):
    done = box.hookpack(*words, env={"PYTHONPROFILEIMPORTTIME": 1})
    return done.stdout, "click.core" in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        ["-y"],
        ["--scope", "local", "--yes", "--set", "test-gate.command=a=b"],
        ["--yes", "--scope=user", "--set=test-gate.timeout=9", "--set", "test-gate.command="],
    ],
)
def test_the_shortcuts_load_no_parser_and_do_what_the_parsed_lines_do(box, options):
    installed, has_parser = output_and_parser(box, "-C", ".", "install", *options, "test-gate")
    listed, has_parser_too = output_and_parser(box, "list")
    assert not (has_parser or has_parser_too)
    assert output_and_parser(box, "list", "--format", "text") == (listed, True)
    values = box.hookpack("config").stdout
    box.hookpack("uninstall", "--all", "--scope", listed.split()[2])
    assert output_and_parser(box, "install", *options, "--", "test-gate") == (installed, True)
    assert box.hookpack("config").stdout == values


def test_colour_loads_no_parser(box):
    env = {"NO_COLOR": None, "PYTHONPROFILEIMPORTTIME": 1}
    text = box.hookpack_tty("install", "session-log", "--yes", env=env).stdout
    assert "\x1b[32mInstalled" in text
    assert "hookpack.cli.dialogue" in text
    assert "click.core" not in text
