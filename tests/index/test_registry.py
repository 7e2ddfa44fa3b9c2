import json
import random

import pytest

from hookpack.index.errors import BadRegistry
from hookpack.index.registry import (
    Archive,
    KeyStatement,
    Registry,
    Release,
    Revocation,
    parse_registry,
    write_registry,
)
from tests.bundle.samples import damaged

DIGEST, SIGNER = "sha256:" + "a" * 64, "SHA256:" + "b" * 43
RELEASE = Release("1.0.0", "Dé", DIGEST, SIGNER, 3, SIGNER, Archive("demo-1.0.0.zip", DIGEST, 9))
TEAM = Registry(
    "acme",
    7,
    "2030-01-31T12:00:00Z",
    [KeyStatement("text", ["signature"])],
    [Revocation("demo", "0.9.0", DIGEST, "it leaks")],
    {},
).with_releases("demo", [RELEASE])


def test_a_team_index_round_trips():
    registry = parse_registry(write_registry(TEAM))
    assert registry == TEAM
    assert registry.releases("demo") == {"1.0.0": RELEASE}
    assert registry.releases("absent") == {}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "upgrade hookpack"),
        ({"serial": True}, "integer"),
        ({"serial": -1}, "negative"),
        ({"expires": "tomorrow"}, "expires"),
        ({"name": "a/b"}, "name"),
        ({"revocations": [{}]}, "missing"),
        ({"packs": []}, "packs"),
    ],
)
def test_refuses_a_bad_index(change, cause):
    with pytest.raises(BadRegistry, match=cause):
        parse_registry(json.dumps(json.loads(write_registry(TEAM)) | change).encode())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([RELEASE, RELEASE], "twice"),
        ([RELEASE._replace(digest="md5:0")], "digest"),
        ([RELEASE._replace(archive=None)], "either"),
        ([RELEASE._replace(archive=Archive("../x.zip", DIGEST, 1))], "inside the index"),
        ([RELEASE._replace(archive=Archive("file:x.zip", DIGEST, 1))], "inside the index"),
    ],
)
def test_a_bad_row_stops_only_its_own_pack(rows, cause):
    registry = parse_registry(write_registry(TEAM.with_releases("bad", rows)))
    assert registry.releases("demo")
    with pytest.raises(BadRegistry, match=cause):
        registry.releases("bad")


def test_damage_is_refused_or_round_trips():
    rng, data = random.Random(7), write_registry(TEAM)
    for _ in range(1500):
        try:
            registry = parse_registry(damaged(data, rng))
            registry.releases("demo")
        except BadRegistry:
            continue
        assert parse_registry(write_registry(registry)) == registry
