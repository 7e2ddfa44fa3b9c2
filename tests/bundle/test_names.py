import pytest

from hookpack.bundle.errors import NameCollision, UnsafeName
from hookpack.bundle.names import check_names


@pytest.mark.parametrize(
    "name",
    [
        *("", "/a", "../a", "a/../b", "./a", "a//b", "a/", "a\\b", "C:a", "a.", "a /b", " a"),
        *("a\0b", "a\n", "\x1b[2J", "é", "\udcff", "*", "x" * 201, "NUL", "a/com1.txt", "aux .c"),
        *(".git/config", "a/.GIT", "GIT~1/config", "__pycache__/a.pyc"),
    ],
)
def test_refuses_unsafe(name):
    with pytest.raises(UnsafeName) as refusal:
        check_names([name])
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    "names", [("a", "a"), ("a", "A"), ("a", "a/b"), ("a/b/c", "a"), ("a/b/c", "A/b/d")]
)
def test_refuses_collisions(names):
    with pytest.raises(NameCollision):
        check_names(names)
