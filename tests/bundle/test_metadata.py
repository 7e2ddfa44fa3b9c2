import codecs
import random

import pytest

from hookpack.bundle.errors import BadMetadata
from hookpack.bundle.metadata import HOOKS_FILE, PLUGIN_FILE, Option, Suit, read_metadata
from tests.bundle.samples import PACK_TOML, as_json, damaged, hooks_table, launcher_pack, plugin

DOCUMENTS = (PLUGIN_FILE, HOOKS_FILE, "pack.toml")


def test_reads_pack_toml():
    metadata = read_metadata(launcher_pack())
    assert (metadata.name, metadata.package, metadata.guard) == ("demo-pack", "demo_pack", True)
    assert (metadata.capabilities, metadata.oldest_client) == (["blocks-tools"], "2.1.295")
    assert metadata.suits == [Suit(["*.py"], [".hg"], "it has Python files")]
    assert metadata.options == {"greeting": Option("string", "héllo", "What to say", runs=True)}
    assert metadata.commands == {"greet": "Say it"}
    assert metadata.uses_launcher


def test_a_plugin_needs_only_a_name_and_hooks():
    metadata = read_metadata(plugin() | {PLUGIN_FILE: b'{"name": "x", "author": {}}'})
    assert (metadata.version, metadata.options, metadata.uses_launcher) == ("0.0.0", {}, False)
    assert [entry.event for entry in metadata.entries] == ["Stop"]


@pytest.mark.parametrize(
    "declared",
    [
        "./more.json",
        ["./hooks/hooks.json", "more.json"],
        hooks_table("b"),
        {"hooks": hooks_table("b")},
    ],
)
def test_hooks_named_in_plugin_json_are_added(declared):
    files = {
        PLUGIN_FILE: as_json({"name": "x", "hooks": declared}),
        HOOKS_FILE: as_json({"hooks": hooks_table("a")}),
        "more.json": as_json({"hooks": hooks_table("b")}),
    }
    assert [entry.handler["command"] for entry in read_metadata(files).entries] == ["a", "b"]


@pytest.mark.parametrize("name", DOCUMENTS)
def test_bom_and_crlf_change_nothing(name):
    files = launcher_pack()
    saved = codecs.BOM_UTF8 + files[name].replace(b"\n", b"\r\n")
    assert read_metadata(files | {name: saved}) == read_metadata(files)


REFUSED = [
    (PLUGIN_FILE, b"[]", "must be a table"),
    (PLUGIN_FILE, b'{"name": "x",}', "line 1"),
    (PLUGIN_FILE, b'{"name": "../x"}', "'name' must be"),
    (PLUGIN_FILE, b'{"name": "x\\n"}', "'name' must be"),
    (PLUGIN_FILE, b'{"name": "x", "version": "1/2"}', "'version' must be"),
    (PLUGIN_FILE, b'{"name": "x", "description": "\\ud800"}', "UTF-8"),
    (PLUGIN_FILE, b'{"name": "x", "hooks": "../h.json"}', "not in the pack"),
    (PLUGIN_FILE, b"[" * 100_000, "nested"),
    (PLUGIN_FILE, b"[" * 40 + b"]" * 40, "nested"),
    (PLUGIN_FILE, b" " * 300_000, "larger"),
    (HOOKS_FILE, b'{"hooks": {}}', "no hooks"),
    (HOOKS_FILE, b'{"hooks": {"Stopp": []}}', "not a known event"),
    (HOOKS_FILE, b'{"hooks": {"Stop": [{"type": "command", "command": "x"}]}}', "inner array"),
    ("pack.toml", b"guard = true", "'format' is missing"),
    ("pack.toml", b"format = 2\nnew = 1", "upgrade hookpack"),
    ("pack.toml", b"a." * 50_000 + b"a = 1", "dots"),
    ("pack.toml", PACK_TOML.replace(b"guard", b"gaurd"), "unknown key 'gaurd'"),
    ("pack.toml", PACK_TOML.replace(b"blocks-tools", b"flies"), "unknown capability"),
    ("pack.toml", PACK_TOML.replace(b'"string"', b'"list"'), "'default' must be a list"),
    ("pack.toml", PACK_TOML.replace(b'"Say it"', b"2020-01-01"), "date"),
    ("pack.toml", PACK_TOML.replace(b"*.py", b"../*"), "inside the project"),
    ("pack.toml", PACK_TOML.replace(b"greeting", b'"a.b"'), "lower-case"),
]


@pytest.mark.parametrize(("name", "data", "cause"), REFUSED, ids=[row[2] for row in REFUSED])
def test_refusals_name_the_file_and_cause(name, data, cause):
    with pytest.raises(BadMetadata, match=cause) as refusal:
        read_metadata(launcher_pack() | {name: data})
    assert name in str(refusal.value)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_damage_gives_metadata_or_a_printable_refusal(name):
    rng, files = random.Random(6), launcher_pack()
    for _ in range(500):
        try:
            assert read_metadata(files | {name: damaged(files[name], rng)}).entries
        except BadMetadata as refusal:
            assert str(refusal).isprintable()
