import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from hookpack.bundle.archive import write_zip
from hookpack.bundle.manifest import digest_of
from hookpack.bundle.signature import PACK_NAMESPACE
from hookpack.errors import HookpackError
from hookpack.index import errors
from hookpack.index.registry import REGISTRY_FILE
from hookpack.index.verify.pin import Pin
from hookpack.index.verify.rules import INDEX_NAMESPACE, SIGNATURE_FILE, read_signature
from hookpack.index.writing import edits
from tests.support.memory_index import MemoryIndex, new_signer, small_bundle


@pytest.fixture
def index():
    index = MemoryIndex()
    index.publish()
    return index


def test_a_published_bundle_is_accepted(index):
    seen = index.accept(fingerprint=index.root.fingerprint)
    release = seen.release("rules", "1.0.0")
    bundle = seen.accept_archive("rules", release, index.files[release.archive.path])
    assert bundle == small_bundle(index.root)
    assert seen.first_root == index.root.fingerprint


def test_unknown_pack_and_version(index):
    with pytest.raises(errors.UnknownPack):
        index.accept().release("other", "1.0.0")
    with pytest.raises(errors.UnknownVersion):
        index.accept().release("rules", "2")


def test_changed_index(index):
    index.files[REGISTRY_FILE] += b" "
    index.files[SIGNATURE_FILE] = read_signature(index.files[REGISTRY_FILE], index.files.get)
    with pytest.raises(errors.BadIndexSignature):
        index.accept()


def test_a_packs_signature_presented_as_an_indexs(index):
    index.files[SIGNATURE_FILE] = index.root.sign(index.files[REGISTRY_FILE], PACK_NAMESPACE)
    assert (
        read_signature(index.files[REGISTRY_FILE], index.files.get) == index.files[SIGNATURE_FILE]
    )
    with pytest.raises(errors.BadIndexSignature, match=PACK_NAMESPACE):
        index.accept()


def test_a_reader_overtaken_by_publishes_still_finds_its_signature(index):
    data, signature = index.files[REGISTRY_FILE], index.files[SIGNATURE_FILE]
    index.publish("2.0.0")
    index.publish("3.0.0")
    assert read_signature(data, index.files.get) == signature


def test_another_root_under_the_same_name(index):
    for how in ({"pin": index.accept().pin}, {"fingerprint": index.root.fingerprint}):
        with pytest.raises(errors.WrongIndex):
            MemoryIndex().accept(**how)


def test_another_index_of_the_same_root(index):
    with pytest.raises(errors.WrongIndex):
        MemoryIndex("staging", index.root).accept(index.accept().pin)


def test_older_index_replayed(index):
    before = index.files
    index.publish("2.0.0")
    pin, index.files = index.accept().pin, before
    with pytest.raises(errors.OlderIndex):
        index.accept(pin)


def test_same_serial_with_other_bytes(index):
    pin = index.accept().pin
    assert index.accept(pin).pin == pin
    index.forge(index.root, serial=pin.serial, packs={})
    with pytest.raises(errors.ForkedIndex):
        index.accept(pin)


def test_recovery_from_a_fast_forward(index):
    stolen = index.change_key("add", new_signer())
    honest = index.files
    index.forge(stolen, serial=10**15)
    pin, index.files = index.accept().pin, honest
    index.change_key("revoke", stolen)
    assert index.accept(pin).pin.serial == 4


def test_expired_index(index):
    later = datetime.now(UTC) + timedelta(366)
    with pytest.raises(errors.ExpiredIndex):
        index.accept(now=later)
    assert index.accept(now=later, allow_expired=True).registry.name == "acme"


@pytest.mark.parametrize("expires", [None, "2030-13-45T00:00:00Z"])
def test_an_index_must_expire(index, expires):
    index.forge(index.root, expires=expires)
    with pytest.raises(errors.BadRegistry):
        index.accept()


def test_revoked_version(index):
    index.edit(edits.revoke, "rules", "1.0.0", "leaks tokens", index.root)
    with pytest.raises(errors.RevokedVersion, match="leaks tokens"):
        index.accept().release("rules", "1.0.0")


def test_a_publisher_cannot_undo_a_revocation(index):
    publisher = index.change_key("add", new_signer())
    index.edit(edits.revoke, "rules", "1.0.0", "leaks tokens", index.root)
    pin = index.accept().pin
    for _ in range(2):
        index.forge(publisher, revocations=[])
        seen = index.accept(pin)
        pin = Pin.from_json(json.loads(json.dumps(seen.pin.to_json())))
        assert pin == seen.pin
        with pytest.raises(errors.RevokedVersion):
            seen.release("rules", "1.0.0")


def test_changed_bundle(index):
    seen = index.accept()
    release = seen.release("rules", "1.0.0")
    with pytest.raises(errors.ChangedBundle):
        seen.accept_archive("rules", release, index.files[release.archive.path][:-1] + b"x")


@pytest.mark.parametrize("other", [{"name": "other"}, {"version": "0.9"}, {"command": "false"}, {}])
def test_swapped_bundle_under_a_matching_archive_digest(index, other):
    data = write_zip(small_bundle(index.root if other else new_signer(), **other).files)
    seen = index.accept()
    release = seen.release("rules", "1.0.0")
    archive = release.archive._replace(digest=digest_of(data), size=len(data))
    with pytest.raises(errors.SwappedBundle):
        seen.accept_archive("rules", release._replace(archive=archive), data)


def test_a_publisher_cannot_change_anothers_row(index):
    publisher = index.change_key("add", new_signer())
    row = index.registry.releases("rules")["1.0.0"]._replace(digest=digest_of(b""))
    index.forge(publisher, index.registry.with_releases("rules", [row]))
    with pytest.raises(errors.BadVoucher):
        index.accept().release("rules", "1.0.0")


def test_signed_nonsense_is_refused_cleanly(index):
    index.rotate()
    rng, text = random.Random(7), index.files[REGISTRY_FILE]
    refused = 0
    for _ in range(400):
        parent = document = json.loads(text)
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.9):
                break
            parent = parent[key]
        parent[key] = rng.choice([None, True, -1, 1.5, "", "\ud800", [], [[]], {}, [{}]])
        data = json.dumps(document).encode()
        index.files = {REGISTRY_FILE: data, SIGNATURE_FILE: index.root.sign(data, INDEX_NAMESPACE)}
        try:
            seen = index.accept()
            seen.receipt("rules", seen.release("rules", "1.0.0"))
        except HookpackError:
            refused += 1
    assert refused > 250
