import difflib
import json
import random
import tomllib

import pytest
import tomli_w

from hookpack.settings.document import SettingsError, parse_settings
from hookpack.settings.edit import add_entries, remove_entries
from hookpack.settings.entries import Entry, entries_of

NAME = "settings.json"


def ours(pack, event, matcher=None, **extra):
    command = f'cd "$CLAUDE_PROJECT_DIR"/.claude/hookpack/{pack} && . ./run.sh # é'
    return Entry(event, matcher, {"type": "command", "command": command, **extra})


GUARD = [ours("guard", "PreToolUse", "Edit|Write", timeout=5), ours("guard", "UserPromptSubmit")]
PACKS = [GUARD, [ours("tidy", "PostToolUse", "Edit")], [ours("x", "Stop"), ours("x", "PreToolUse")]]
THEIRS = {"type": "command", "command": "make lint"}
STRINGS = ["", "a", "é日本😀", '"]},', "// no", "\\", "\u2028", "hooks", "NaN"]


def random_value(rng, depth=0):
    kind = rng.randrange(4 if depth < 2 else 2)
    if kind < 2:
        return rng.choice([*STRINGS, 1, -2.5e30, True, None])
    values = [random_value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return values if kind == 2 else {rng.choice(STRINGS): value for value in values}


def random_document(rng, fewest):
    members = [(f"key{n}", random_value(rng)) for n in range(rng.randint(fewest, 3))]
    if rng.random() < 0.7:
        events = rng.sample(["PreToolUse", "PostToolUse", "Stop", "Setup"], rng.randint(fewest, 4))
        group = {"matcher": "Bash", "hooks": [THEIRS]}
        members.append(("hooks", {event: [group] * rng.randint(fewest, 2) for event in events}))
    rng.shuffle(members)
    return dict(members)


def scattered(rng, value):
    """JSON with any white space at all between its tokens."""

    def gap():
        return "".join(rng.choices([" ", "\t", "\n", "\r\n"], k=rng.randrange(3)))

    if isinstance(value, dict):
        parts = [f"{json.dumps(k)}{gap()}:{gap()}{scattered(rng, v)}" for k, v in value.items()]
    elif isinstance(value, list):
        parts = [scattered(rng, item) for item in value]
    else:
        return json.dumps(value, ensure_ascii=rng.random() < 0.5)
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return opening + (",".join(gap() + part + gap() for part in parts) or gap()) + closing


def indented(rng, document):
    text = json.dumps(document, indent=rng.choice([1, 2, 4, "\t"]), ensure_ascii=False)
    return (text + rng.choice(["", "\n", "\n\n"])).replace("\n", rng.choice(["\n", "\r\n"]))


def round_trip(data, entries=GUARD):
    added, created = add_entries(data, entries, {}, NAME)
    found = entries_of(parse_settings(added, NAME))
    assert all(entry in found for entry in entries)
    assert add_entries(added, entries, created, NAME) == (added, created)
    assert remove_entries(added, entries, created, NAME) == (data, {})
    return added


def test_any_order_of_adding_and_removing_gives_back_the_bytes():
    for seed in range(400):
        rng = random.Random(seed)
        document = random_document(rng, fewest=0)
        text = rng.choice([scattered(rng, document), indented(rng, document), json.dumps(document)])
        original = text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
        data, created, installed = original, {}, set()
        steps = rng.choices(range(len(PACKS)), k=6)
        while steps or installed:
            pack = steps.pop() if steps else rng.choice(sorted(installed))
            change = remove_entries if pack in installed else add_entries
            data, created = change(data, PACKS[pack], created, NAME)
            created = tomllib.loads(tomli_w.dumps(created))
            installed ^= {pack}
            now = parse_settings(data, NAME)
            expected = entries_of(document) + [e for n in installed for e in PACKS[n]]
            assert sorted(map(repr, entries_of(now))) == sorted(map(repr, expected)), seed
            assert now | {"hooks": 0} == document | {"hooks": 0}, seed
        assert (data, created) == (original, {}), seed


def test_the_diff_is_our_lines_and_at_most_a_comma():
    for seed in range(200):
        rng = random.Random(seed)
        before = indented(rng, random_document(rng, fewest=1))
        after = round_trip(before.encode(), [e for pack in PACKS for e in pack]).decode()
        remaining = iter(after.split("\n"))
        lines = before.split("\n")
        # Only the line before the closing brace may gain a comma.
        last = max(n for n, line in enumerate(lines) if line.strip() == "}") - 1
        for number, line in enumerate(lines):
            with_comma = line.rstrip("\r") + "," + "\r" * line.endswith("\r")
            allowed = (line, with_comma) if number == last else (line,)
            assert any(other in allowed for other in remaining), seed
        assert after.count("\r\n") in (0, after.count("\n")), seed


@pytest.mark.parametrize("indent", [2, 4, "\t"])
@pytest.mark.parametrize("document", [{"model": "x"}, {"hooks": {"PreToolUse": [{"hooks": []}]}}])
def test_new_lines_follow_the_indentation(document, indent):
    added = round_trip(json.dumps(document, indent=indent).encode()).decode()
    assert added == json.dumps(json.loads(added), indent=indent, ensure_ascii=False)


def test_groups_written_on_one_line_each_are_not_touched():
    group = json.dumps({"hooks": [THEIRS]})
    before = f'{{\n "hooks": {{\n  "PreToolUse": [\n   {group}\n  ],\n  "Stop": [{group}]\n }}\n}}'
    after = round_trip(before.encode()).decode()
    diff = difflib.ndiff(before.splitlines(), after.splitlines())
    assert [line for line in diff if line.startswith("-")] == []


@pytest.mark.parametrize(
    "data",
    [
        None,
        b"",
        b" \r\n",
        b"\xef\xbb\xbf",
        b"{}",
        b"{\r\n\r\n}\r\n",
        b'{"hooks":null}',
        b'{"hooks": [ ]}',
        b'{"hooks":{"PreToolUse":null}}',
        b'{"hooks":{"UserPromptSubmit":{}}}',
        b'{"hooks":{"UserPromptSubmit":[7,{"type":"command"}]}}',
        b'{"hooks":{"Stop":[]},"hooks":{}}',
        b'{"hooks":{"PreToolUse":[{"hooks":[]}],"PreToolUse":[]}}',
        b'{"ho\\u006fks":{},"n":1.0E+2,"s":"\\/\\ud800"}',
        b'{"name":"caf\xe9"}',
    ],
)
def test_unusual_files_come_back(data):
    round_trip(data)


def test_brackets_that_hug_a_group_stay_on_their_lines():
    before = '{\n "hooks": {\n  "PreToolUse": [{\n   "hooks": []\n  }]\n }\n}'
    after = round_trip(before.encode()).decode()
    remaining = iter(after.splitlines())
    assert all(line in remaining for line in before.splitlines())
    assert '\n  }, {\n   "matcher"' in after


def test_a_one_line_file_stays_on_one_line():
    added = round_trip(b'{"model":"x"}').decode()
    assert added == json.dumps(json.loads(added), separators=(",", ":"), ensure_ascii=False)


def test_a_byte_order_mark_is_kept_and_never_added():
    assert round_trip(b"\xef\xbb\xbf{}").startswith(b"\xef\xbb\xbf{")
    assert round_trip(b"{}").startswith(b"{")


@pytest.mark.parametrize("data", [b'{"hooks": "x"}', b'{"hooks": {"UserPromptSubmit": {"a": 1}}}'])
def test_a_value_of_the_wrong_kind_is_not_overwritten(data):
    with pytest.raises(SettingsError, match="before a hook can be added"):
        add_entries(data, GUARD, {}, NAME)


def test_removal_after_any_rewrite():
    for seed in range(100):
        rng = random.Random(seed)
        document = random_document(rng, fewest=1)
        added, created = add_entries(indented(rng, document).encode(), GUARD, {}, NAME)
        rewritten = json.loads(json.dumps(json.loads(added) | {"model": "x"}, sort_keys=True))
        data, _ = remove_entries(scattered(rng, rewritten).encode(), GUARD, created, NAME)
        assert json.loads(data) == document | {"model": "x"}, seed


def settings_with(*groups):
    return json.dumps({"hooks": {"PreToolUse": list(groups)}}, indent=2).encode()


def test_keys_that_the_client_strips_do_not_count():
    entry = ours("guard", "PreToolUse", note="mine")
    saved = settings_with({"matcher": "", "hooks": [ours("guard", "PreToolUse").handler]})
    assert add_entries(saved, [entry], {}, NAME)[0] == saved
    assert remove_entries(saved, [entry], {}, NAME)[0] == b"{}"


@pytest.mark.parametrize("position", range(3))
def test_a_handler_merged_into_another_group_goes_alone(position):
    handlers = [THEIRS, THEIRS]
    expected = settings_with({"matcher": "Edit|Write", "hooks": handlers})
    handlers.insert(position, GUARD[0].handler)
    merged = settings_with({"matcher": "Edit|Write", "hooks": handlers})
    assert remove_entries(merged, GUARD, {}, NAME)[0] == expected


def test_edited_and_repeated_copies_go_unless_kept():
    exact = {"matcher": "Edit|Write", "hooks": [GUARD[0].handler]}
    edited = ours("guard", "PreToolUse", "Read", timeout=60)
    data = settings_with(exact, {"matcher": "Read", "hooks": [edited.handler]}, exact)
    assert remove_entries(data, GUARD, {}, NAME)[0] == b"{}"
    kept, _ = remove_entries(data, GUARD, {}, NAME, keep=[edited])
    assert entries_of(json.loads(kept)) == [edited]


def test_the_users_own_use_of_the_same_command_stays():
    data = settings_with({"matcher": "Bash", "hooks": [THEIRS]})
    round_trip(data, [Entry("PreToolUse", "Edit", THEIRS)])


def test_a_file_that_we_made_stays_once_it_holds_more():
    added, created = add_entries(None, GUARD, {}, NAME)
    grown = json.dumps(json.loads(added) | {"model": "x"}).encode()
    assert remove_entries(grown, GUARD, created, NAME)[0] == b'{"model": "x"}'


def test_removal_does_not_revive_a_shadowed_key():
    shadowed = json.dumps({"Stop": [{"hooks": [THEIRS]}]})
    added, _ = add_entries(b"{}", GUARD, {}, NAME)
    data = f'{{"hooks": {shadowed},'.encode() + added[1:]
    assert json.loads(remove_entries(data, GUARD, {}, NAME)[0]) == {"hooks": {}}


def test_a_tampered_record_writes_nothing_into_the_file():
    added, _ = add_entries(b"{}", GUARD, {}, NAME)
    record = {"hooks": '{}, "model": "x"', "root": "[]", "blank": "x", "hooks.PreToolUse": 3}
    assert remove_entries(added, GUARD, record, NAME)[0] == b"{}"
