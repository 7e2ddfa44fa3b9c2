import json
import random

import pytest

from hookpack.settings.document import MAX_BYTES, SettingsError, parse_settings, settings_warnings

HANDLER = {"type": "command", "command": "true"}
MALFORMED = [
    [HANDLER],
    {"hooks": [HANDLER]},
    [{"matcher": None, "hooks": [HANDLER]}],
    [{"hooks": [{"type": "command"}]}],
    [{"hooks": [{"type": ["command"]}]}],
    [{"hooks": [HANDLER | {"timeout": 0}]}],
    [{"hooks": [HANDLER | {"timeout": "5"}]}],
    [{"hooks": [HANDLER | {"shell": "zsh"}]}],
]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ('{\r\n  "a": [1,\r\n  ]\r\n}', 2, 10, "trailing comma"),
        ('{"é": 1,}', 1, 8, "trailing comma"),
        ('{\n  // why\n  "a": 1\n}', 2, 3, "comment"),
        ("{} /* done */", 1, 4, "comment"),
        ('{"a": NaN}', 1, 7, "NaN"),
        ('{"a": 1 "b": 2,}', 1, 9, "invalid JSON"),
        ('{"a": "b', 1, 7, "unterminated"),
        ("\n[]", 2, 1, "object"),
        ('{\n"permissions": {"allow": "x"}}', 2, 17, "permissions.allow must be an array"),
        ('{"Hooks": {"PreToolUse": [{"hooks": [{}]}]}}', 1, 12, "belongs directly under"),
        ('{"a": [{"b": {"PreToolUse": 1}}]}', 1, 15, "belongs directly under"),
        ('{"hooks": [{"hooks": [{}]}]}', 1, 2, "under an event"),
        ('{"statusLine": {"command": "x"}}', 1, 2, "statusLine must be"),
        ('{"PreToolUse": [{"hooks": [{}]}]}', 1, 2, "belongs directly under"),
        ('{"hooks": {"PreToolUse": [\n {"type": "command"}]}}', 2, 2, "inner array"),
        pytest.param("[" * 100_000, 1, 101, "nested", id="deep"),
    ],
)
def test_a_refusal_gives_the_place_and_the_cause(mark, text, line, column, words):
    with pytest.raises(
        SettingsError, match=f"s.json: line {line}, column {column}: .*{words}"
    ) as e:
        parse_settings((mark + text).encode(), "s.json")
    assert (e.value.line, e.value.column) == (line, column)


def test_a_huge_file_is_refused():
    with pytest.raises(SettingsError, match="MiB"):
        parse_settings(b" " * (MAX_BYTES + 1), "s.json")


@pytest.mark.parametrize("groups", MALFORMED)
def test_a_malformed_entry_is_fatal_only_on_a_guard_event(groups):
    for event in ("PreToolUse", "PermissionRequest"):
        with pytest.raises(SettingsError, match="whole file"):
            parse_settings(json.dumps({"hooks": {event: groups}}).encode(), "s.json")
    [warning] = settings_warnings(json.dumps({"hooks": {"Stop": groups}}).encode(), "s.json")
    assert "hooks.Stop" in warning


def test_warnings():
    assert settings_warnings(b'{"a": "// ,] NaN"}', "s.json") == []
    text = '\ufeff{"hooks": {"\\u001b[2J": []}}'
    mark, unknown = settings_warnings(text.encode(), "s.json")
    assert "byte-order mark" in mark
    assert "hooks.\\u001b[2J is not a known event" in unknown


def test_damaged_text_is_parsed_as_json_would_or_refused():
    sample = json.dumps({"a": ['x\\"', 1.5, None], "hooks": {"Stop": [{"hooks": [HANDLER]}]}})
    rng = random.Random(0)
    for _ in range(3000):
        at = rng.randrange(len(sample))
        text = sample[:at] + rng.choice(["", *'{}[]",:/\\ 1']) + sample[at + rng.randrange(3) :]
        try:
            expected = json.loads(text)
        except ValueError:
            with pytest.raises(SettingsError):
                parse_settings(text.encode(), "s.json")
        else:
            assert parse_settings(text.encode(), "s.json") == expected
            assert all("line 1" in line for line in settings_warnings(text.encode(), "s.json"))


def test_a_merge_conflict_is_named():
    with pytest.raises(SettingsError, match="line 2, column 1: a merge conflict"):
        parse_settings(b'{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> other\n}', "settings.json")
