import random

import pytest

from hookpack.index.versions import BadSpecifier, best_version, version_key

VERSIONS = ["1.9.0", "1.10.0", "2.0.0-rc.1", "1.10.0-nightly", "v0.5"]


@pytest.mark.parametrize(
    ("specifier", "best"),
    [
        ("", "1.10.0"),
        ("<1.10", "1.9.0"),
        (">=2.0.0rc1", "2.0.0-rc.1"),
        ("==1.10.0-nightly", "1.10.0-nightly"),
        ("==0.5.0", "v0.5"),
        (">3", None),
    ],
)
def test_the_best_version(specifier, best):
    assert best_version(VERSIONS, specifier) == best


def test_a_bad_specifier():
    with pytest.raises(BadSpecifier):
        best_version(VERSIONS, "=>1")


def test_the_quick_order_is_that_of_packaging():
    rng = random.Random(1)
    for _ in range(200):
        versions = [".".join(str(rng.randrange(12)) for _ in range(3)) for _ in range(6)]
        assert best_version(versions) == max(versions, key=version_key)
