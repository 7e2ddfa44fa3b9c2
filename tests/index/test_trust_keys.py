import tomllib

import pytest
import tomli_w

from hookpack.index import errors
from hookpack.index.registry import KeyStatement
from hookpack.index.verify.keys import KEYS_NAMESPACE, Change, Retirement
from hookpack.index.verify.receipts import roots_vouching
from hookpack.index.verify.seals import Tree, seal_from
from tests.support.memory_index import MemoryIndex, new_signer, small_bundle

NOTHING_SEALED = Retirement(0, Tree([]).seal)


@pytest.fixture
def index():
    return MemoryIndex()


@pytest.fixture
def publisher(index):
    signer = index.change_key("add", new_signer())
    index.publish(by=signer)
    return signer


def with_statement(index, change, *signers):
    text = index.accept().keys.text_for(change)
    signatures = [each.sign(text.encode(), KEYS_NAMESPACE).decode() for each in signers]
    return [*index.registry.keys, KeyStatement(text, signatures)]


def receipt_of(index, version="1.0.0"):
    seen = index.accept()
    return tomllib.loads(tomli_w.dumps(seen.receipt("rules", seen.release("rules", version))))


def test_index_signed_by_an_unknown_key(index):
    index.forge(new_signer())
    with pytest.raises(errors.UnknownKey):
        index.accept()


@pytest.mark.parametrize(
    ("action", "refusal"), [("retire", errors.RetiredKey), ("revoke", errors.RevokedKey)]
)
def test_index_signed_by_a_former_key(index, publisher, action, refusal):
    index.change_key(action, publisher)
    index.forge(publisher)
    with pytest.raises(refusal):
        index.accept()


def test_row_vouched_for_by_an_unknown_key(index, publisher):
    stranger = new_signer()
    index.forge_row(small_bundle(stranger, "2"), stranger, publisher, serial=9)
    with pytest.raises(errors.UnknownKey):
        index.accept().release("rules", "2")


def test_what_a_revoked_key_signed_or_vouched_for_is_invalid(index, publisher):
    author = new_signer()
    index.publish("2", by=publisher, author=new_signer())
    index.publish("3", author=author)
    index.change_key("revoke", publisher)
    index.change_key("revoke", author)
    for version in ("1.0.0", "2", "3"):
        with pytest.raises(errors.RevokedKey, match="stolen"):
            index.accept().release("rules", version)


@pytest.mark.parametrize("role", ["author", "publisher"])
@pytest.mark.parametrize("serial", [1, 99], ids=["backdated", "new"])
def test_a_retired_key_on_something_new(index, publisher, role, serial):
    accomplice = index.change_key("add", new_signer())
    index.change_key("retire", publisher)
    author, voucher = (publisher, accomplice) if role == "author" else (accomplice, publisher)
    index.forge_row(small_bundle(author, "2"), voucher, accomplice, serial)
    with pytest.raises(errors.RetiredKey):
        index.accept().release("rules", "2")


def test_what_a_retired_key_signed_stays_valid(index, publisher):
    index.change_key("retire", publisher)
    index.publish("2")
    assert index.accept().release("rules", "1.0.0").signer == publisher.fingerprint


def test_a_former_key_cannot_drop_the_statement_about_it(index, publisher):
    index.change_key("revoke", publisher)
    pin = index.accept().pin
    index.forge(publisher, keys=index.registry.keys[:-1])
    with pytest.raises(errors.OlderIndex):
        index.accept(pin)


def test_no_statement_can_be_dropped_from_the_middle(index, publisher):
    index.change_key("revoke", publisher)
    index.change_key("add", new_signer())
    first, added, _, last = index.registry.keys
    index.forge(publisher, keys=[first, added, last])
    with pytest.raises(errors.BadKeyStatement):
        index.accept()


@pytest.mark.parametrize("action", ["add", "rotate", "create"])
def test_a_publisher_cannot_change_the_keys(index, publisher, action):
    friend = new_signer()
    change = Change(action, friend.fingerprint, retirement=NOTHING_SEALED)
    index.forge(publisher, keys=with_statement(index, change, publisher, friend))
    with pytest.raises(errors.BadKeyStatement):
        index.accept()


def test_a_retired_root_cannot_add_a_key(index):
    old, friend = index.rotate(), new_signer()
    index.forge(friend, keys=with_statement(index, Change("add", friend.fingerprint), old))
    with pytest.raises(errors.BadKeyStatement):
        index.accept()


def test_a_retired_root_cannot_fork_the_chain(index):
    before = index.files
    old, new = index.rotate(), index.root
    pin = index.accept(fingerprint=old.fingerprint).pin
    index.files, index.root = before, old
    index.change_key("add", new_signer())
    with pytest.raises(errors.ForkedIndex):
        index.accept(pin)
    with pytest.raises(errors.WrongIndex):
        index.accept(fingerprint=new.fingerprint)


def test_nobody_can_claim_to_have_rotated_to_anothers_root(index):
    change = Change("rotate", new_signer().fingerprint, retirement=NOTHING_SEALED)
    index.forge(index.root, keys=with_statement(index, change, index.root))
    with pytest.raises(errors.BadKeyStatement):
        index.accept()


def test_rotation_keeps_pins_fingerprints_packs_and_publishers(index, publisher):
    index.publish("2")
    pin = index.accept().pin
    roots = [index.rotate().fingerprint, index.rotate().fingerprint, index.root.fingerprint]
    index.publish("3", by=publisher)
    for fingerprint in roots:
        seen = index.accept(pin, fingerprint)
        assert (seen.first_root, seen.pin.root) == (roots[0], roots[-1])
        assert seen.release("rules", "2").signer == roots[0]


def test_a_receipt_leads_from_an_authors_key_to_every_root(index, publisher):
    bundle = index.publish("2", by=publisher, author=new_signer())
    before = receipt_of(index, "2")
    index.change_key("retire", publisher)
    assert receipt_of(index, "2") == before
    old = index.rotate()
    assert roots_vouching(before, bundle) == {old.fingerprint}
    after = receipt_of(index, "2")
    assert roots_vouching(after, bundle) == {old.fingerprint, index.root.fingerprint}


def test_a_receipt_proves_nothing_of_another_bundle(index, publisher):
    for other in (small_bundle(publisher, command="false"), small_bundle(new_signer())):
        assert roots_vouching(receipt_of(index), other) == set()


@pytest.mark.parametrize("action", [None, "retire", "revoke"])
def test_a_receipt_made_by_a_stranger_or_a_former_key(index, publisher, action):
    genuine = receipt_of(index)
    forger = index.change_key(action, publisher) if action else new_signer()
    bundle = small_bundle(forger, "2")
    forged = genuine | {
        "keys": [each._asdict() for each in index.registry.keys],
        "publisher": forger.fingerprint,
        "voucher": index.voucher(bundle, forger),
    }
    assert roots_vouching(forged, bundle) == set()


@pytest.mark.parametrize("field", ["format", "index", "publisher", "voucher", "keys"])
@pytest.mark.parametrize("value", [None, 7, "x", "\ud800", [{}], {}])
def test_a_damaged_receipt(index, publisher, field, value):
    assert roots_vouching(receipt_of(index) | {field: value}, small_bundle(publisher)) == set()


def test_a_seal_proves_its_own_rows_only():
    for count in range(1, 20):
        claims = [f"row {number}" for number in range(count)]
        tree = Tree(claims)
        for claim in claims:
            assert seal_from(claim, tree.proof(claim)) == tree.seal
            assert seal_from("other", tree.proof(claim)) != tree.seal
