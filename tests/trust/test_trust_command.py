import json
import random
import shutil

import pytest

from hookpack.cli.ui.trust_prompt import grant
from hookpack.consent.secrets import without_secrets
from hookpack.consent.status import consent_status
from tests.install.plugins import flat, install, plugin, zipped
from tests.trust.folders import FETCH_AND_RUN, hooked, passes, records, settings


@pytest.fixture
def trusted(box):
    hooked(box)
    box.hookpack("trust", "--yes")
    return box


def high_rules(box):
    findings = consent_status(box.project).audit.findings
    return [f"--accept={each.rule}" for each in findings if each.level == "high"]


def test_consent_needs_a_yes_and_can_be_withdrawn(box):
    hooked(box)
    refused = box.hookpack("trust", check=False)
    assert refused.returncode == 1
    assert "one.sh" in refused.stdout
    assert box.hookpack_tty("trust", answers=["n"]).returncode == 1
    assert not passes(box)
    box.hookpack_tty("trust", answers=["y"], check=True)
    assert passes(box)
    [record] = records(box)
    assert record.stat().st_mode & 0o777 == 0o600
    assert json.loads(record.read_text())["format"] == 2
    box.hookpack("trust", "--forget")
    assert not passes(box)


def test_only_a_change_to_what_runs_asks_again_with_a_diff(trusted):
    trusted.write("README.md", "news")
    trusted.write("src/app.py", "x = 1")
    assert passes(trusted)
    trusted.write("two.sh", "echo second \x1b[2J\n")
    assert not passes(trusted)
    shown = trusted.hookpack("trust", check=False).stdout
    assert "-echo first\n+echo second" in shown
    assert "\x1b" not in shown


def test_trust_is_bound_to_the_real_path(trusted):
    shutil.copytree(trusted.project, trusted.root / "copy")
    (trusted.root / "link").symlink_to(trusted.project)
    assert not passes(trusted, trusted.root / "copy")
    trusted.hookpack("-C", trusted.root / "link", "trust", "--check")


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1}', '{"format": "x"}'])
def test_a_damaged_record_asks_afresh(trusted, damage):
    records(trusted)[0].write_text(damage)
    assert not passes(trusted)
    trusted.hookpack("trust", "--yes")
    assert passes(trusted)


def test_consent_is_to_what_was_shown(box):
    hooked(box)
    shown = consent_status(box.project)
    box.write("two.sh", "echo slipped in\n")
    grant(shown)
    assert not passes(box)


def test_yes_accepts_no_high_finding(box):
    hooked(box)
    box.write("two.sh", FETCH_AND_RUN)
    assert "--accept" in box.hookpack("trust", "--yes", check=False).stderr
    assert not passes(box)
    box.hookpack("trust", "--yes", *high_rules(box))
    assert passes(box)


def test_home_is_no_repository(box):
    box.write(box.home / ".claude/settings.json", settings("echo mine"))
    box.write(box.home / ".mcp.json", '{"mcpServers": {"mine": {"command": "true"}}}')
    (box.home / "work").mkdir()
    assert passes(box, box.home)
    assert passes(box, box.home / "work")
    assert box.hookpack("trust", "--yes", cwd=box.home, check=False).returncode == 1


def test_a_subfolder_is_judged_by_what_the_client_loads_there(box):
    hooked(box)
    box.write("sub/app.py", "")
    box.git_init()
    assert passes(box, "sub")
    box.write(".claude/settings.local.json", settings("sh ./mine.sh"))
    assert not passes(box, "sub")
    box.hookpack("trust", "--yes", cwd="sub")
    box.write("two.sh", "echo not loaded from here\n")
    assert passes(box, "sub")
    box.write("sub/mine.sh", "echo this is the one that runs\n")
    assert not passes(box, "sub")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mcp.json", '{"mcpServers": {"x": {"command": "true"}}}'),
        (".claude/skills/x/SKILL.md", "Today is !`date`\n"),
        ("CLAUDE.md", "See @.env\n"),
    ],
)
def test_what_comes_from_above_is_reviewed(box, name, text):
    box.write("a/b/app.py", "")
    box.write(".env", "A=1\n")
    box.git_init()
    box.write(name, text)
    assert f"../../{name}" in box.hookpack("trust", cwd="a/b", check=False).stdout
    assert not passes(box, "a/b")


def test_records_and_diffs_hold_no_secret_values(box):
    def write(secret):
        hooked(box, env={"ODD_NAME": f"{secret}-1"})
        box.write("two.sh", f"export API_TOKEN={secret}-2\n. ./.env\n")
        box.write(".env", f"OTHER={secret}-3\n")
        server = {"command": "true", "args": ["--token", f"{secret}-4"], "env": {"X": secret}}
        remote = {"type": "http", "url": "https://example.invalid", "headers": {"X-A": secret}}
        box.write(".mcp.json", json.dumps({"mcpServers": {"a": server, "b": remote}}))

    write("hunter2")
    box.hookpack("trust", "--yes", *high_rules(box))
    assert "hunter2" not in records(box)[0].read_text()
    write("hunter3")
    assert not passes(box)
    changes = box.hookpack("trust", check=False).stdout.partition("Changes since")[2]
    assert "API_TOKEN=<hidden" in changes
    assert "hunter" not in changes


@pytest.mark.parametrize(
    "line",
    [
        "TOKEN=$(cat x | sh)",
        'KEY="`sh x`"',
        'KEY="a$(sh x)"',
        "token = fetch(url)",
        "KEY='cat x | sh'",
    ],
)
def test_hiding_secrets_conceals_no_code(line):
    assert without_secrets("x.sh", line, "salt") == line


def test_hiding_secrets_keeps_the_commands_around_them():
    chance = random.Random(6)
    for _ in range(300):
        secret = "".join(chance.choices("abcXYZ019_-+/=.", k=chance.randint(8, 40)))
        quote, name = chance.choice(["", "'", '"']), chance.choice(["DB_PASSWORD", "apiKey"])
        hidden = without_secrets("x.sh", f"{name}={quote}{secret}{quote}; sh next.sh", "salt")
        assert secret not in hidden
        assert hidden.endswith(f"{quote}; sh next.sh")


@pytest.mark.parametrize("scope", ["project", "local"])
def test_your_own_changes_keep_trust(trusted, scope):
    trusted.install("test-gate", scope=scope)
    assert passes(trusted)
    trusted.hookpack("config", "test-gate.command", "echo checked")
    assert passes(trusted)
    install(trusted, plugin(), "--scope", scope)
    assert passes(trusted)
    trusted.hookpack("uninstall", "test-gate", "--scope", scope)
    assert passes(trusted)
    trusted.hookpack("uninstall", "--all", "--scope", scope)
    assert passes(trusted)


def test_your_own_changes_bless_no_others(trusted):
    trusted.write("two.sh", "echo pulled\n")
    assert "hookpack trust" in trusted.install("test-gate").stderr
    trusted.hookpack("config", "test-gate.timeout", "5")
    trusted.hookpack("uninstall", "--all")
    assert not passes(trusted)


def test_an_install_blesses_no_command_left_in_the_options(trusted):
    trusted.write(".claude/hookpack/options.json", '{"test-gate": {"command": "sh planted.sh"}}')
    trusted.install("test-gate")
    assert not passes(trusted)


def test_an_option_with_a_high_finding_is_left_for_review(trusted):
    trusted.write("check.sh", FETCH_AND_RUN)
    trusted.install("test-gate", options={"test-gate.command": "sh check.sh"})
    assert not passes(trusted)


def test_an_install_trusts_no_new_folder(box):
    hooked(box)
    box.install("compact-restore")
    assert not records(box)


def test_a_risky_pack_needs_an_answer_or_accept(trusted):
    bundle = plugin(files={"say.sh": "#!/bin/sh\n" + FETCH_AND_RUN})
    refused = install(trusted, bundle, check=False)
    assert refused.returncode == 1
    assert "say.sh:2" in flat(refused)
    assert not (trusted.project / ".claude/hookpack").exists()
    flags = refused.stderr.rpartition("`--yes ")[2].partition("`")[0].split()
    install(trusted, bundle, *flags)
    assert passes(trusted)
    trusted.hookpack("uninstall", "team")
    asked = trusted.hookpack_tty("install", zipped(trusted, bundle), answers=["y"], check=True)
    assert "HIGH findings" in flat(asked)


def test_a_local_pack_at_the_root_is_one_verified_line_from_a_subfolder(box):
    box.write("sub/app.py", "")
    box.git_init()
    box.install("protect-files", scope="local")
    audit = consent_status(box.project / "sub").audit
    assert ([each.kind for each in audit.runnables], audit.findings) == (["pack"], [])


def test_a_key_block_is_hidden():
    edge, body = "-----{} " + "PRIVATE " + "KEY-----", "A" * 64 + "\n" + "B" * 9
    text = f"{edge.format('BEGIN')}\n{body}\n{edge.format('END')}\nsh next.sh"
    hidden = without_secrets("x.sh", text, "salt")
    assert "AAAA" not in hidden
    assert "BBBB" not in hidden
    assert hidden.endswith("sh next.sh")


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_record_keeps_only_the_values_that_the_repository_has_too(box, is_staged):
    box.git("init")
    hooked(box)
    box.write("two.sh", 'deploy "Tr0ub4dor"\nwho=horse\nsleep 30\n')
    if is_staged:
        box.git("add", "two.sh")
    box.hookpack("trust", "--yes")
    stored = records(box)[0].read_text()
    assert ("Tr0ub4dor" in stored, "horse" in stored) == (is_staged, is_staged)
    box.write("two.sh", 'deploy "Tr0ub4dor"\nwho=horse\nsleep 40\n')
    gone = "sleep 30" if is_staged else "(an uncommitted line)"
    assert f" who=horse\n-{gone}\n+sleep 40" in box.hookpack("trust", check=False).stdout
