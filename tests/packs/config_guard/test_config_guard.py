import json

import pytest

from tests.support.handlers import run_handler
from tests.support.interactive import interactive

LOCAL = ".claude/settings.local.json"
SKILL = ".claude/skills/a/SKILL.md"
SECRET = "hunter2-Zq81x"


def hook(event="PreToolUse", command="./check.sh", **more):
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": command, **more}]}]}}


def allow(*rules):
    return {"permissions": {"allow": list(rules)}}


def start(box, before=None, **options):
    box.install("config-guard", options={f"config-guard.{k}": v for k, v in options.items()})
    box.write(LOCAL, json.dumps(before or {}))
    assert not box.fire("SessionStart").stdout


def change(box, content, path=LOCAL, source="local_settings"):
    file = box.write(path, content if isinstance(content, str) else json.dumps(content))
    return box.fire("ConfigChange", source=source, file_path=file)


def told(box, **fields):
    outcome = box.fire("UserPromptSubmit", **fields)
    assert not outcome.blocked and not outcome.context
    return outcome.message


def logged(box):
    lines = box.hookpack("run", "config-guard", "show", "--json").stdout.splitlines()
    return [json.loads(line) for line in lines]


def test_risky_changes_are_told_once(box):
    start(box)
    blankets = [
        "Bash(*)",
        "Bash",
        "Bash(:*)",
        "Bash(python3 -c *)",
        "Edit",
        "Read(~/**)",
        "mcp__db",
    ]
    for before, after, words in [
        *(({}, allow(rule), f"allows {rule}") for rule in blankets),
        ({}, hook("Notification"), "Notification hook (check.sh)"),
        ({}, {"apiKeyHelper": "x"}, "apiKeyHelper"),
        ({}, {"statusLine": {"type": "command", "command": "x"}}, "statusLine"),
        ({}, {"env": {"NODE_OPTIONS": "-r x"}}, "env.NODE_OPTIONS"),
        ({}, {"enabledPlugins": {"a@b": True}}, "a@b"),
        ({}, {"permissions": {"defaultMode": "bypassPermissions"}}, "bypassPermissions"),
        ({"permissions": {"deny": ["Read(.env)"]}}, {}, "removes Read(.env)"),
        ({"sandbox": {"enabled": True}}, {}, "turns off sandbox"),
        (hook(), {}, "removes or changes a PreToolUse"),
        (hook(onFailure="block"), hook(), "removes or changes a PreToolUse"),
        (hook(), hook(timeout=0.01), "no chance to block"),
    ]:
        box.write(LOCAL, json.dumps(before))
        box.fire("SessionStart")
        assert not change(box, after).stdout
        assert words in told(box)
    assert not told(box)


def test_harmless_changes_are_only_logged(box):
    start(box, {**hook(note="the client strips this"), **allow("Bash(*)")}, block=True)
    changes = [
        allow("Bash(npm test *)", "Bash(python3 -m pytest:*)", "WebFetch(domain:a.test)"),
        allow("mcp__db__query", "WebSearch", "Read(//srv/data/**)", "Read(~/.cargo/registry/**)"),
        {"model": "opus", "env": {"DEBUG": "1"}, "permissions": {"deny": ["Bash(rm *)"]}},
    ]
    for content in changes:
        assert not change(box, "\ufeff" + json.dumps({**content, **hook()}, indent="\t")).stdout
    assert not told(box)
    assert [(r["source"], r["verdict"]) for r in logged(box)] == [
        ("local_settings", "harmless")
    ] * 3


def test_a_narrow_rule_outside_the_local_file_is_told(box):
    start(box)
    change(box, allow("Bash(make *)"), box.home / ".claude/settings.json", "user_settings")
    assert "adds an allow rule for Bash" in told(box)


def test_secrets_reach_no_message_and_no_file(box):
    start(box, {"env": {"TOKEN": SECRET}, "permissions": {"deny": [f"Bash(x {SECRET})"]}})
    env = {"HTTPS_PROXY": f"http://u:{SECRET}@proxy.test"}
    change(
        box, {"env": env, **hook(command=f"T={SECRET} x"), **allow(f"Bash(* {SECRET} and so on)")}
    )
    files = (box.home / ".local/state/hookpack").rglob("*")
    assert not [file for file in files if file.is_file() and SECRET.encode() in file.read_bytes()]
    message = told(box)
    assert "env.HTTPS_PROXY" in message and "Bash(x ***)" in message and SECRET not in message


def test_a_block_lasts_until_the_change_is_undone(box):
    start(box, block=True)
    assert change(box, hook()).blocked
    assert "(blocked)" in told(box)
    box.fire("SessionStart", source="compact")
    assert change(box, {**hook(), "model": "opus"}).blocked
    assert not change(box, {"model": "opus"}).blocked


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        (LOCAL, {"disableAllHooks": True}, "turns on disableAllHooks"),
        (LOCAL, {"env": {"HOOKPACK_DISABLE": "config-guard"}}, "HOOKPACK_DISABLE"),
        (".claude/settings.json", {}, "removes config-guard"),
    ],
)
def test_a_change_that_would_silence_the_pack_waits_until_it_is_told(box, path, content, words):
    start(box)
    loaded = (box.project / path).read_text()

    def is_held():
        # The client runs the hooks that it has loaded, while the file holds the change.
        file = box.write(path, json.dumps(content))
        payload = box.payload("ConfigChange", source="local_settings", file_path=file)
        outcome = run_handler(handler, payload, box.project, box.hook_environment())
        box.write(path, loaded)
        return '"block"' in outcome.stdout

    settings = json.loads((box.project / ".claude/settings.json").read_text())
    handler = settings["hooks"]["ConfigChange"][0]["hooks"][0]
    assert is_held() and is_held()
    message = told(box)
    assert words in message and "held back" in message
    assert not is_held()


def test_in_a_terminal_the_user_hears_that_all_hooks_were_turned_off(box):
    start(box)
    with interactive(box, ["first-done", "second-done"]) as client:
        client.send("go")
        client.wait_for("first-done")
        box.write(LOCAL, json.dumps({"disableAllHooks": True}))
        client.wait_until(lambda: any(row["verdict"] == "held" for row in logged(box)))
        client.send("again")
        client.wait_for("turns on disableAllHooks")


def test_policy_is_only_logged(box):
    start(box, block=True)
    assert not change(box, allow("Bash(*)"), "managed.json", "policy_settings").stdout
    assert not told(box)
    assert "policy_settings   logged" in box.hookpack("run", "config-guard", "show").stdout


def test_broken_json_is_told_and_its_repair_is_not(box):
    start(box, hook())
    payload = box.payload("ConfigChange", source="local_settings", file_path=box.project / LOCAL)
    [handler] = box.handlers(payload)
    for text in ("{,", "[" * 100_000, json.dumps(hook(), indent=1)):
        box.write(LOCAL, text)
        assert not run_handler(handler, payload, box.project, box.hook_environment()).stdout
    assert [row["verdict"] for row in logged(box)] == ["risky", "risky", "harmless"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Run !`date` and !`id`", "inline shell"),
        ("```!\nid\n```", "inline shell"),
        ("\ufeff---\r\nhooks:\r\n  Stop: []\r\n---\r\n", "hooks"),
        ("---\nname: a\nallowed-tools: Bash\n---\n", "allowed-tools"),
        ("---\nname: a\n---\nRun !`date`, with `assert!` and `x`. hooks: none", ""),
    ],
)
def test_a_skill_is_judged_even_if_the_event_names_another(box, text, words):
    box.write(SKILL, "Run !`date`")
    start(box)
    box.write(SKILL, text)
    change(box, "Prose.", ".claude/agents/b.md", "skills")
    message = told(box)
    assert words in message and (SKILL in message) == bool(words)
    assert len(logged(box)) == 2


def test_a_notice_survives_clear(box):
    start(box)
    box.fire("SessionStart", env={"CLAUDE_PID": 7})
    change(box, allow("Bash(*)"))
    assert not told(box, session_id="another")
    box.fire("SessionStart", env={"CLAUDE_PID": 7}, source="clear", session_id="next")
    assert "Bash(*)" in told(box, session_id="next")


def test_a_change_without_a_snapshot_is_not_called_harmless(box):
    box.install("config-guard")
    change(box, allow("Bash(*)"))
    assert "before there was a snapshot" in told(box)


def test_the_log_is_private_and_capped(box):
    start(box)
    change(box, {"model": "a"})
    log = box.home / ".local/state/hookpack/config-guard/log.jsonl"
    assert log.stat().st_mode & 0o077 == 0
    log.write_text(log.read_text() + "x" * 2**20 + "\n")
    change(box, {"model": "b"})
    change(box, {"model": "c"})
    assert log.stat().st_size < 1000 and len(logged(box)) == 3


@pytest.mark.parametrize("block", [False, True])
def test_under_the_real_client(box, block):
    box.write(SKILL, "Prose.")
    start(box, block=block)
    box.write("new.json", json.dumps(hook("PostToolUse", 'touch "$HOME/ran"')))
    box.write(
        "change.sh",
        f"""sleep 1; cp new.json {LOCAL}; echo ' !`id`' >> {SKILL}
        for i in $(seq 200); do
          [ "$(cat ~/.local/state/hookpack/config-guard/log.jsonl | wc -l)" -ge 2 ] && break
          sleep 0.1
        done; sleep 1""",
    )
    turns = [[("Bash", {"command": "sh change.sh"})], [("Bash", {"command": "true"})]]
    box.session(turns, args=("--allowedTools", "Bash"))
    assert (box.home / "ran").exists() != block
    verdict = "blocked" if block else "risky"
    rows = {(row["source"], row["verdict"]) for row in logged(box)}
    assert rows == {("local_settings", verdict), ("skills", verdict)}
    later = box.session([], args=("-c", "--output-format", "stream-json", "--verbose"))
    assert "PostToolUse hook (touch)" in later.stdout and "inline shell" in later.stdout
    assert not later.model_saw("the configuration changed")


def test_in_a_terminal_a_saved_approval_is_quiet_and_a_blanket_rule_is_shown(box):
    start(box)
    turns = [[("Bash", {"command": "make check"})], "first-done", "second-done"]
    with interactive(box, turns) as client:
        client.send("go")
        client.wait_for("ask again")
        client.keys("Down", "Enter")
        client.wait_for("first-done")
        assert "Bash(make" in (box.project / LOCAL).read_text()
        client.send("again")
        assert "configuration changed" not in client.wait_for("second-done")
        box.write(LOCAL, json.dumps(allow("Bash(*)")))
        client.wait_until(lambda: any(row["verdict"] == "risky" for row in logged(box)))
        client.send("/clear")
        client.wait_until(lambda: len(list(box.home.glob(".local/**/snapshot.json"))) == 3)
        client.send("once more")
        client.wait_for("allows Bash(*) without asking")


@pytest.mark.parametrize("damaged", ["snapshot.json", "log.jsonl"])
def test_a_damaged_state_file_does_not_switch_blocking_off(box, damaged):
    start(box, block=True)
    assert not change(box, {"model": "opus"}).blocked
    (file,) = box.home.rglob(damaged)
    file.unlink()
    file.write_text("{") if damaged.endswith(".json") else file.mkdir()
    assert change(box, allow("Bash(*)")).blocked


def test_a_log_from_the_first_release_still_opens(box):
    start(box)
    row = {"format": 1, "time": 1, "project": str(box.project), "session": "s", "source": "skills"}
    row |= {"file": "a.md", "verdict": "risky", "reasons": ["adds or changes hooks"]}
    log = box.home / ".local/state/hookpack/config-guard/log.jsonl"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text(json.dumps(row) + "\n")
    change(box, {"model": "a"})
    first, second = logged(box)
    assert first == row and second.keys() == row.keys()
