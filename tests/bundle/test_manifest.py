import random

import pytest

from hookpack.bundle import errors
from hookpack.bundle.manifest import check_files, parse_manifest, sha256, write_manifest
from tests.bundle.samples import damaged, plugin

HASH = sha256(b"")


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("", errors.BadManifest),
        (f"{HASH}  a", errors.BadManifest),
        (f"{HASH} a\n", errors.BadManifest),
        (f"{HASH[1:]}  a\n", errors.BadManifest),
        (f"{HASH}  a\n\n", errors.BadManifest),
        (f"{HASH}  ../a\n", errors.UnsafeName),
        (f"{HASH}  a\n{HASH}  ./a\n", errors.NameCollision),
        (f"{HASH}  SHA256SUMS.sig\n", errors.NameCollision),
    ],
)
def test_refuses(text, refusal):
    with pytest.raises(refusal):
        parse_manifest(text.encode())


def test_round_trip():
    rng = random.Random(3)
    for _ in range(100):
        names = ("".join(rng.choices("aB./ -_(", k=5)) for _ in range(rng.randint(1, 8)))
        files = {
            f"{n}" + name.replace("/", "x/y") + "z": rng.randbytes(9)
            for n, name in enumerate(names)
        }
        assert parse_manifest(write_manifest(files)) == {n: sha256(d) for n, d in files.items()}


def test_a_damaged_manifest_never_matches():
    rng, files = random.Random(4), plugin()
    manifest = write_manifest(files)
    for _ in range(2000):
        text = damaged(manifest, rng)
        if text.replace(b" *", b"  ") != manifest:
            with pytest.raises(errors.BundleError):
                check_files(files, parse_manifest(text))
