import json
import re

import pytest

from hookpack import __version__
from tests.install.plugins import COMMAND, HTTP, flat, install, plugin, snapshot, zipped

SETTINGS = ".claude/settings.json"
LOCK = ".claude/hookpack/lock.toml"
THEIRS = """{
    "z": "caf\\u00e9",   "a": [ 1,2 ],
    "hooks": {
        "Stop": [
            { "hooks": [ { "type": "command", "command": "echo theirs" } ] }
        ]
    }
}"""


def test_adds_beside_another_tools_hook_and_changes_no_other_line(box):
    path = box.write(SETTINGS, THEIRS, mode=0o640)
    before = snapshot(box.project)
    install(box, plugin())
    remaining = iter(line.rstrip(",") for line in path.read_text().splitlines())
    assert all(line.rstrip(",") in remaining for line in THEIRS.splitlines())
    assert "theirs" in box.fire("Stop").stdout
    assert len(box.fire("Stop").runs) == 2
    assert path.stat().st_mode & 0o777 == 0o640
    box.hookpack("uninstall", "team")
    assert snapshot(box.project) == before


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_a_second_install_changes_nothing_and_uninstall_leaves_nothing(box, scope):
    base = (box.home if scope == "user" else box.project) / ".claude"
    box.install("protect-files", scope=scope, options={"protect-files.secret": ["*.vault"]})
    assert box.tool("Read", file_path=box.write("a.vault", "x")).blocked
    stamps = {path: path.stat().st_mtime_ns for path in base.rglob("*")}
    assert "already installed" in box.hookpack("install", "protect-files", "--scope", scope).stdout
    assert {path: path.stat().st_mtime_ns for path in base.rglob("*")} == stamps
    assert "*.vault" in box.hookpack("uninstall", "protect-files", "--scope", scope).stdout
    assert not base.exists()


def test_two_scopes_share_the_folder_that_one_of_them_made(box):
    install(box, plugin())
    install(box, plugin(), "--scope", "local")
    box.hookpack("uninstall", "team")
    assert "--scope local" in box.hookpack("uninstall", "team", check=False).stderr
    box.hookpack("uninstall", "team", "--scope", "local")
    assert snapshot(box.project) == {}


def test_personal_options_outlive_a_local_copy_of_the_projects_pack(box):
    install(box, plugin())
    install(box, plugin(), "--scope", "local", "--set", "team.limit=7")
    box.hookpack("uninstall", "team", "--scope", "local")
    left = snapshot(box.project / ".claude/hookpack.local")
    assert json.loads(left["options.json"])["team"] == {"limit": 7}
    assert left[".gitignore"] == b"*\n"


def test_an_empty_folder_of_the_users_stays(box):
    (box.project / ".claude").mkdir()
    install(box, plugin())
    box.hookpack("uninstall", "--all")
    assert snapshot(box.project) == {".claude": None}


def test_uninstall_leaves_the_users_own_files(box):
    install(box, plugin())
    folder = box.project / ".claude/hookpack"
    for name in ("mine.zip", "ruff.toml", "team/SHA256SUMS", "copy/SHA256SUMS"):
        box.write(folder / name, (folder / "team.zip").read_bytes())
    box.hookpack("verify")
    box.write(folder / "other.zip", zipped(box, plugin("other")).read_bytes())
    box.hookpack("uninstall", "--all")
    left = {name for name, data in snapshot(folder).items() if data and name[0] != "."}
    assert left == {"mine.zip", "ruff.toml", "other.zip", "team/SHA256SUMS", "copy/SHA256SUMS"}


def test_removing_a_built_in_pack_narrows_the_entries_that_it_shared(box):
    box.install("test-gate", "compact-restore")
    expected = json.loads((box.project / SETTINGS).read_text())
    box.install("protect-files", "format-on-edit")
    box.hookpack("uninstall", "protect-files", "format-on-edit")
    box.hookpack("verify")
    assert json.loads((box.project / SETTINGS).read_text()) == expected


@pytest.mark.parametrize("name", ["run.sh", "team.zip", "_runtime.zip", ".keep"])
def test_no_file_is_written_through_a_link(box, name):
    target = box.write("../mine", "mine")
    (box.project / ".claude/hookpack").mkdir(parents=True)
    (box.project / ".claude/hookpack" / name).symlink_to(target)
    install(box, plugin())
    box.hookpack("verify")
    box.hookpack("uninstall", "--all")
    assert target.read_text() == "mine"


def test_a_command_with_no_interpreter_line_runs(box):
    command = {"type": "command", "command": '"${CLAUDE_PLUGIN_ROOT}/hooks/run.cmd" start'}
    install(box, plugin(hooks={"Stop": command}, files={"hooks/run.cmd": 'echo "ran $1"\n'}))
    assert box.fire("Stop").stdout == "ran start\n"


def test_what_is_committed_is_the_same_on_every_machine(box):
    box.install("protect-files")
    first = snapshot(box.project)
    box.project = box.root / "elsewhere"
    box.project.mkdir()
    box.install("protect-files")
    assert snapshot(box.project) == first
    assert str(box.root).encode() not in first[SETTINGS] + first[LOCK]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ('{\n  "a": 1,\n}', "line [23]"),
        ('{\n  // why\n  "a": 1\n}', "line 2"),
        ('{"hooks": {"PreToolUse": [{"type": "command", "command": "x"}]}}', "line 1"),
    ],
)
def test_settings_that_the_client_rejects_stay_untouched(box, text, place):
    box.write(SETTINGS, text)
    before = snapshot(box.project)
    done = install(box, plugin(), check=False)
    assert done.returncode == 1
    assert re.search(f"{place}, column", done.stderr)
    assert snapshot(box.project) == before


def test_a_byte_order_mark_is_kept_and_warned_of(box):
    path = box.write(SETTINGS, "\ufeff{}\r\n")
    assert "desktop app" in install(box, plugin()).stderr
    assert path.read_text().startswith("\ufeff{")
    box.hookpack("uninstall", "team")
    assert path.read_bytes() == b"\xef\xbb\xbf{}\r\n"


def test_a_linked_settings_file_stays_a_link(box):
    target = box.write("../dotfiles/settings.json", THEIRS)
    link = box.project / SETTINGS
    link.parent.mkdir()
    link.symlink_to(target)
    install(box, plugin())
    assert "run.sh" in target.read_text()
    box.hookpack("uninstall", "team")
    assert link.is_symlink()
    assert snapshot(target.parent) == {"settings.json": THEIRS.encode()}


def test_a_read_only_settings_file_is_not_replaced(box):
    box.write(SETTINGS, THEIRS, mode=0o444)
    before = snapshot(box.project)
    assert "run `p4 edit`" in install(box, plugin(), check=False).stderr
    assert snapshot(box.project) == before


def test_upgrade_and_removal_work_after_the_client_rewrites_the_file(box):
    path = box.write(SETTINGS, THEIRS)
    install(box, plugin(hooks={"Stop": {**COMMAND, "note": "dropped"}, "SessionEnd": HTTP}))
    document = json.loads(path.read_text())
    notes = {group["hooks"][0].pop("note", None) for group in document["hooks"]["Stop"]}
    assert notes == {"dropped", None}
    path.write_text(json.dumps(document, sort_keys=True))
    box.hookpack("verify")
    shown = flat(install(box, plugin(version="2.0.0", files={"extra.txt": ""})))
    assert "Replace team 1.0.0 with 2.0.0" in shown
    assert "Adds extra.txt" in shown
    assert list(json.loads(path.read_text())["hooks"]) == ["Stop"]
    box.hookpack("uninstall", "team")
    assert json.loads(path.read_text()) == json.loads(THEIRS)
    assert not (box.project / ".claude/hookpack").exists()


@pytest.mark.parametrize("handler", [COMMAND, HTTP])
def test_an_entry_with_an_edited_timeout_is_still_removed(box, handler):
    install(box, plugin(hooks={"Stop": {**handler, "timeout": 5}}))
    path = box.project / SETTINGS
    path.write_text(path.read_text().replace('"timeout": 5', '"timeout": 50'))
    assert box.hookpack("verify", check=False).returncode == 1
    box.hookpack("uninstall", "team")
    assert snapshot(box.project) == {}


def test_an_entry_that_the_user_or_another_pack_also_has_outlives_the_pack(box):
    mine = json.dumps({"hooks": {"Stop": [{"hooks": [HTTP]}]}})
    path = box.write(SETTINGS, mine)
    for name in ("one", "two"):
        install(box, plugin(name, hooks={"Stop": HTTP, "SessionEnd": HTTP}))
    box.hookpack("uninstall", "one")
    box.hookpack("verify")
    box.hookpack("uninstall", "two")
    assert path.read_text() == mine


def test_without_a_terminal_it_shows_everything_and_refuses(box):
    done = box.hookpack("install", "protect-files", stdin="y\n", check=False)
    assert done.returncode == 1
    for part in ("SHA256:", "built in", "PreToolUse", "can refuse tool calls", '+  "hooks": {'):
        assert part in done.stdout
    assert "--yes" in done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "\n\\" in done.stdout  # The rest of a long entry is not shown as another added line.
    assert box.hookpack("install", "protect-files", "--dry-run").stdout.startswith(done.stdout)
    assert snapshot(box.project) == {}


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("n", 1), ("", 1)])
def test_the_answer_decides(box, answer, status):
    assert box.hookpack_tty("install", "protect-files", answers=[answer]).returncode == status
    assert (box.project / SETTINGS).exists() == (status == 0)


def test_a_packs_offer_needs_an_answer_of_its_own(box):
    secret = box.write("tests/.env", "A=1")
    box.git_init()
    assert "hookpack config protect-files.allow" in box.install("protect-files").stdout
    assert box.tool("Read", file_path=secret).blocked
    box.hookpack("uninstall", "--all")
    box.hookpack_tty("install", "protect-files", answers=["y", "y"], check=True)
    assert not box.tool("Read", file_path=secret).blocked


def test_a_bare_install_offers_what_suits_and_says_why(box):
    box.write(".env", "A=1")
    assert "such as .env" in flat(box.hookpack("install", "--yes"))
    assert "protect-files" in box.hookpack("list").stdout


@pytest.mark.parametrize("more", [(), ("--fingerprint", plugin(key=2).signer)])
def test_yes_never_accepts_an_unknown_key(box, more):
    done = box.hookpack_tty("install", zipped(box, plugin()), "--yes", *more, answers=["y"])
    assert done.returncode == 1
    assert "unknown key" in flat(done)
    assert snapshot(box.project) == {}


def test_a_key_accepted_at_the_prompt_is_trusted_for_that_pack_only(box):
    done = box.hookpack_tty("install", zipped(box, plugin()), answers=["y", "y"], check=True)
    assert plugin().signer in done.stdout
    box.hookpack("install", zipped(box, plugin(version="1.1.0")), "--yes")
    for other in (plugin("other"), plugin(version="1.2.0", key=2)):
        assert box.hookpack("install", zipped(box, other), "--yes", check=False).returncode == 1


def test_a_changed_bundle_is_refused_before_anything_is_written(box):
    bundle = plugin()
    done = install(box, bundle._replace(files={**bundle.files, "say.sh": b"x"}), check=False)
    assert done.returncode == 1
    assert "say.sh" in done.stderr
    assert snapshot(box.project) == {}


def test_the_prompt_shows_what_the_repository_and_the_pack_bring_as_text(box):
    box.write(".claude/hookpack/options.json", '{"team": {"command": "make check"}}')
    bundle = plugin(description="hi\x1b[2J", files={"skills/a/SKILL.md": "", ".mcp.json": "{}"})
    shown = flat(install(box, bundle, "--dry-run"))
    assert 'command = "make check" (this is run)' in shown
    assert "skills, MCP servers" in shown
    assert "hi\\x1b[2J" in shown


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ("protect-file", "Did you mean protect-files?"),
        ("../x", "no pack named"),
        ("protect-files>99", f"carries {__version__}"),
        ("protect-files=1", "not a version specifier"),
        ("absent.zip", "absent.zip: No such file"),
    ],
)
def test_bad_requests(box, request_, message):
    done = box.hookpack("install", request_, "--yes", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_a_specifier_is_recorded(box):
    box.install(f"protect-files=={__version__}")
    assert f'request = "protect-files=={__version__}"' in (box.project / LOCK).read_text()


def test_project_scope_is_refused_in_home(box):
    done = install(box, plugin(), cwd=box.home, check=False)
    assert "--scope user" in done.stderr
    assert not (box.home / ".claude").exists()


def test_the_users_folder_follows_claude_config_dir(box):
    env = {"CLAUDE_CONFIG_DIR": box.root / "my $config"}
    install(box, plugin(), "--scope", "user", env=env)
    assert box.fire("Stop", env=env).stdout.endswith("/data/team\n")
    assert (box.root / "my $config/hookpack/team.zip").is_file()


def test_a_linked_folder_is_not_written_through(box):
    (box.project / ".claude").mkdir()
    (box.project / ".claude/hookpack").symlink_to(box.bin)
    assert "symbolic link" in install(box, plugin(), check=False).stderr
    assert list(snapshot(box.bin)) == ["python3"]


def test_it_warns_when_git_would_ignore_the_install(box):
    box.write(".gitignore", ".claude/\n")
    box.git_init()
    assert ".gitignore" in install(box, plugin()).stdout


def test_uninstall_says_when_it_leaves_the_folder(box):
    box.install("session-log")
    assert "Left" not in box.hookpack("uninstall", "--all").stdout
    box.install("session-log")
    box.write(".claude/hookpack/rules.json", '{"rules": []}')
    assert "Left .claude/hookpack/" in box.hookpack("uninstall", "--all").stdout
