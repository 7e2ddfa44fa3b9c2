"""What a reader makes of an index that a limited key has signed, with a writer that never asks."""

from datetime import UTC, datetime

import pytest

from hookpack.authoring.keys import load_signer
from hookpack.index.errors import LimitedKey
from hookpack.index.registry import Revocation
from hookpack.index.verify.pin import Pin
from hookpack.index.verify.rules import accept_index
from hookpack.index.writing import edits
from tests.install.plugins import plugin


class Index:
    def __init__(self, root, web, api):
        self.root, self.web, self.api = root, web, api
        self.files, self.pin = {}, None
        self.apply(edits.create, "acme", root)
        for key, pack in ((web, "web"), (api, "api")):
            self.apply(edits.change_key, "add", key.fingerprint, root, "", [pack])
            self.apply(edits.publish, plugin(pack), key)
        self.apply(edits.publish, plugin("house"), root)

    def apply(self, edit, *args):
        self.files |= edit(self.files.get, *args).files
        self.registry = edits.open_index(self.files.get).registry

    def sign_as_web(self, registry):
        self.files |= edits._signed(registry, self.web, "").files

    def fetch(self):
        data, signature = self.files["registry.json"], self.files["registry.json.sig"]
        pin = accept_index(data, signature, self.pin, None, datetime.now(UTC))[1]
        self.pin = Pin.from_json(pin.to_json())


@pytest.fixture
def index(team):
    return Index(*(load_signer(str(key)) for key in (team.key, *map(team.keygen, "ab"))))


def _revoking(registry, pack, digest_of):
    digest = registry.releases(digest_of)["1.0.0"].digest
    return registry._replace(revocations=[Revocation(pack, "1.0.0", digest, "Mine")])


def test_other_packs_cannot_be_dropped_or_revoked(index):
    good = index.registry
    own_fence = good.fences[0]._replace(serial=good.serial + 1)
    for changed in (
        good.with_releases("house", []),
        good.with_releases("api", []),
        _revoking(good, "house", digest_of="house"),
        _revoking(good, "web", digest_of="house"),
        good._replace(fences=()),
        good._replace(fences=(own_fence,)),
    ):
        index.sign_as_web(changed)
        with pytest.raises(LimitedKey, match="Other packs in the index acme were changed"):
            index.fetch()


def test_other_packs_cannot_be_wound_back(index):
    before = index.registry
    index.apply(edits.publish, plugin("api", "2.0.0"), index.api)
    index.fetch()
    index.sign_as_web(before._replace(serial=before.serial + 9))
    with pytest.raises(LimitedKey, match="wound back"):
        index.fetch()


def test_keys_that_keep_to_their_packs_take_turns(index):
    for edit, *args in (
        (edits.publish, plugin("web", "2.0.0"), index.web),
        (edits.revoke, "web", "1.0.0", "Bad", index.web),
        (edits.revoke, "api", "1.0.0", "Bad", index.api),
        (edits.renew, index.web),
        (edits.change_key, "retire", index.api.fingerprint, index.root),
        (edits.renew, index.web),
    ):
        index.apply(edit, *args)
        index.fetch()
    assert [each.pack for each in index.pin.revocations] == ["web", "api"]
