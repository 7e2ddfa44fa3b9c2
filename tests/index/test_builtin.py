import ast

import pytest

from hookpack import __version__
from hookpack.bundle.bundle import open_bundle
from hookpack.bundle.errors import BadSignature, ChangedFile
from hookpack.bundle.signature import PACK_NAMESPACE, sign
from hookpack.index import builtin
from hookpack.index.errors import StaleBuiltin, UnknownPack
from hookpack.index.registry import Release
from tests.bundle.samples import KEY

NAMES = builtin.builtin_names()


def test_every_folder_in_packs_is_listed():
    folders = (builtin.BUILTIN_ROOT / "packs").glob("*/pack.toml")
    assert sorted(path.parent.name for path in folders) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_verifies_and_agrees_with_its_metadata(name):
    bundle = builtin.builtin_bundle(name)
    assert open_bundle(bundle.files) == bundle
    assert bundle.metadata == builtin.builtin_metadata(name)
    assert builtin.builtin_signer(name, __version__, bundle.digest) == bundle.signer
    assert builtin.builtin_signer(name, __version__, "sha256:" + "0" * 64) is None
    assert builtin.builtin_signer(name, "999", bundle.digest) is None


@pytest.mark.parametrize("name", NAMES)
def test_holds_every_module_that_it_imports(name):
    files = builtin.builtin_bundle(name).files
    trees = [ast.parse(source) for path, source in files.items() if path.endswith(".py")]
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, "assembly follows absolute imports only"
            if node.module.startswith("hookpack"):
                path = node.module.replace(".", "/")
                assert {f"{path}.py", f"{path}/__init__.py"} & files.keys()


@pytest.mark.parametrize(
    "change",
    [
        {"signer": "SHA256:" + "a" * 43},
        {"digest": "sha256:" + "0" * 64},
        {"signature": sign(b"other", KEY, PACK_NAMESPACE).decode()},
    ],
)
def test_a_releases_row_must_agree_with_the_pack(monkeypatch, change):
    bundle = builtin.builtin_bundle(NAMES[0])
    signature = bundle.files["SHA256SUMS.sig"].decode()
    row = Release(__version__, "", bundle.digest, bundle.signer, 1, signature=signature)
    registry = builtin.builtin_registry().with_releases(NAMES[0], [row._replace(**change)])
    monkeypatch.setattr(builtin, "builtin_registry", lambda: registry)
    monkeypatch.setattr(builtin, "IN_DEVELOPMENT", False)
    with pytest.raises(StaleBuiltin):
        builtin.builtin_bundle.__wrapped__(NAMES[0])


@pytest.mark.parametrize("name", ["absent", "", "..", "../hookpack", "a\0"])
def test_unknown_names(name):
    with pytest.raises(UnknownPack, match=NAMES[0]):
        builtin.builtin_bundle(name)


def test_a_known_signature_covers_only_its_own_manifest_and_files():
    bundle = builtin.builtin_bundle(NAMES[0])
    known = {(bundle.digest, bundle.files["SHA256SUMS.sig"])}
    assert open_bundle(bundle.files, known=known) == bundle
    with pytest.raises(ChangedFile):
        open_bundle({**bundle.files, "run.sh": b"changed"}, known=known)
    other = builtin.builtin_bundle(NAMES[1]).files
    with pytest.raises(BadSignature):
        open_bundle({**other, "SHA256SUMS.sig": bundle.files["SHA256SUMS.sig"]}, known=known)
