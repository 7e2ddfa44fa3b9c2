"""`install --agent`: the lock, verify, consent, the offer, and an exact uninstall."""

import json

import pytest

from hookpack.settings.spans import comments_in, without_comments
from tests.authoring.sources import build

BOTH = ("--agent", "codex", "--agent", "gemini")
THEIRS = (
    b'\xef\xbb\xbf{\r\n\t"model": {"name": "pro"},\r\n'
    b'\t"hooks": {"disabled": [], "BeforeTool": []}\r\n}'
)


def files(box):
    return {p: p.is_file() and p.read_bytes() for p in box.project.rglob("*")}


def events(box, name):
    return set(json.loads((box.project / name).read_bytes())["hooks"])


def test_uninstall_gives_the_bytes_back(box):
    box.write(".gemini/settings.json", THEIRS)
    before = files(box)
    said = box.install("protect-files", "compact-restore", *BOTH)
    assert "In Codex, compact-restore cannot work" in " ".join(said.stderr.split())
    assert "/hooks" in said.stderr and "On Windows" in said.stderr

    box.install("test-gate")
    assert "Stop" in events(box, ".codex/hooks.json")
    assert "AfterAgent" in events(box, ".gemini/settings.json")
    box.hookpack("verify")
    box.hookpack("uninstall", "test-gate")
    assert "Stop" not in events(box, ".codex/hooks.json")
    box.hookpack("uninstall", "--agent", "codex")
    assert not (box.project / ".codex").exists()
    box.hookpack("verify")
    box.hookpack("uninstall", "--all")
    assert files(box) == before


def test_verify_finds_a_changed_entry_and_install_mends_it(box):
    box.install("protect-files", *BOTH)
    before = files(box)
    hooks = box.project / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace("exit 2", "exit 0"))
    (box.project / ".gemini/settings.json").unlink()
    done = box.hookpack("verify", check=False)
    assert done.returncode == 1
    assert ".codex/hooks.json" in done.stdout and ".gemini/settings.json" in done.stdout
    box.install()
    box.hookpack("verify")
    assert files(box).keys() == before.keys()


def test_consent_outlasts_the_install_and_covers_the_new_file(box):
    box.install("protect-files")
    box.hookpack("trust", "--yes")
    box.install(*BOTH)
    box.hookpack("trust", "--check")
    assert ".codex" not in box.hookpack("audit").stdout
    hooks = box.project / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace("exit 2", "./other.sh"))
    assert box.hookpack("trust", "--check", check=False).returncode == 1


def test_a_bare_install_offers_an_agent_that_the_project_uses(box):
    box.write("GEMINI.md", "Be brief.\n")
    assert "--agent" not in box.install("protect-files").stdout
    assert "hookpack install --agent gemini" in box.install().stdout
    box.hookpack("uninstall", "--all")
    done = box.hookpack_tty("install", answers=["y", "y"], check=True)
    assert "This project seems to use Gemini CLI" in done.stdout
    assert "BeforeTool" in events(box, ".gemini/settings.json")
    assert not (box.project / ".codex").exists()


@pytest.mark.parametrize(
    "content",
    [
        "{ // ours\n}",
        '// top "\r\n{\r\n  /* a, } */ "url": "http://x/*" // why\r\n}\r\n// end',
        '{"hooks": { /* none */ }}',
        '{"hooks": {\n  // mine\n  "BeforeTool": [\n    // later\n  ] // too\n}}',
        '{\n "hooks": {\n  // mine\n  "AfterModel": [] // too\n }\n}',
    ],
)
def test_geminis_comments_stay(box, content):
    box.write(".gemini/settings.json", content.encode())
    before = files(box)
    box.install("protect-files", *BOTH)
    text = (box.project / ".gemini/settings.json").read_text()
    assert comments_in(text) == comments_in(content)
    assert json.loads(without_comments(text))["hooks"]["BeforeTool"]
    box.hookpack("verify")
    assert ".gemini" not in box.hookpack("audit").stdout
    box.hookpack("uninstall", "--all")
    assert files(box) == before


def test_a_comment_among_our_entries_is_not_lost(box):
    box.install("protect-files", *BOTH)
    file = box.project / ".gemini/settings.json"
    file.write_text(file.read_text().replace('"timeout"', '/* why */ "timeout"', 1))
    before = files(box)
    done = box.hookpack("uninstall", "--all", check=False)
    assert done.returncode == 1 and "Move it to the top" in done.stderr
    assert files(box) == before


def test_verify_finds_geminis_hooks_switched_off(box):
    box.write(".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')
    box.install("protect-files", *BOTH)
    done = box.hookpack("verify", check=False)
    assert done.returncode == 1 and "No pack runs in gemini" in done.stdout


@pytest.mark.parametrize(
    ("name", "content"), [(".codex/hooks.json", "{ // ours\n}"), (".gemini/settings.json", "[]")]
)
def test_a_file_that_cannot_be_edited_stops_the_install(box, name, content):
    box.write(name, content)
    before = files(box)
    done = box.hookpack("install", "protect-files", *BOTH, "--yes", check=False)
    assert done.returncode == 1 and f"{name}: line 1" in done.stderr
    assert files(box) == before


def test_nothing_is_written_outside_the_project(box):
    (box.home / ".codex").mkdir()
    (box.project / ".codex").symlink_to(box.home / ".codex")
    for extra, cause in (((), "link out of"), (("--scope=user",), "project scope only")):
        done = box.hookpack("install", "protect-files", *BOTH, "--yes", *extra, check=False)
        assert done.returncode == 1 and cause in done.stderr
    assert not list((box.home / ".codex").iterdir())


def test_a_teams_own_pack_works_there_too(box, send):
    box.hookpack("new", "mine", cwd="..")
    fingerprint = build(box, box.root / "mine")[1]
    box.install(box.root / "mine-0.1.0.zip", "--fingerprint", fingerprint, *BOTH)
    push = {"tool_input": {"command": "git push --force"}}
    assert send("gemini", "BeforeTool.run_shell_command", **push).blocked
    assert send("codex", "PreToolUse.Bash", **push).blocked
    assert not send("gemini", "BeforeTool.run_shell_command").blocked
    assert not send("gemini", "BeforeTool.read_file").runs


@pytest.mark.parametrize("key", ["hooks", "codex_hooks"])
@pytest.mark.parametrize("place", ["project", "home"])
def test_codexs_hooks_switched_off_are_reported(box, place, key):
    box.write(getattr(box, place) / ".codex/config.toml", f"[features]\n{key} = false\n")
    assert "No pack runs in codex" in box.install("protect-files", *BOTH).stderr
    done = box.hookpack("verify", check=False)
    assert done.returncode == 1 and f"features.{key}" in done.stdout
    box.write(".codex/config.toml", "features.hooks = true\n")
    box.hookpack("verify")
