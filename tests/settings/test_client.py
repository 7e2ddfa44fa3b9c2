"""The real client loads just those files that we accept, and runs what we add to them."""

import json

import pytest

from hookpack.settings.document import SettingsError, parse_settings
from hookpack.settings.edit import add_entries
from hookpack.settings.entries import Entry

MARK = {"type": "command", "command": "touch ran"}


def hook_runs(box, data):
    box.write(".claude/settings.json", data)
    box.session(["done"])
    return (box.project / "ran").exists()


@pytest.mark.parametrize(
    "data",
    [
        '{"model": "sonnet"}'.encode("utf-16"),
        b'\xef\xbb\xbf{"hooks": {}, "hooks": null, "note": "caf\xe9"}',
        b'{"hooks": {"Stop": [{"type": "command"}], "Unheard": [], "PreToolUse": null}}',
    ],
    ids=["utf-16", "mark and stray byte", "ignored entries"],
)
def test_an_added_entry_runs(box, data):
    added, _ = add_entries(data, [Entry("SessionStart", None, MARK)], {}, "s.json")
    assert hook_runs(box, added)


@pytest.mark.parametrize(
    ("events", "others"),
    [
        ({"PreToolUse": [MARK]}, {}),
        ({}, {"disabled": {"old": [{"hooks": [MARK]}]}}),
        ({}, {"permissions": {"defaultMode": "always"}}),
    ],
)
def test_a_refused_file_is_dropped_whole(box, events, others):
    data = json.dumps({"hooks": {"SessionStart": [{"hooks": [MARK]}], **events}, **others}).encode()
    with pytest.raises(SettingsError):
        parse_settings(data, "s.json")
    assert not hook_runs(box, data)
