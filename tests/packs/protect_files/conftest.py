import pytest

from tests.support.sandbox import Sandbox
from tests.support.shop import build_shop


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A guarded project with secrets of every kind. Shared, so tests must not change it."""
    box = Sandbox(tmp_path_factory.mktemp("shop"))
    build_shop(box)
    box.install("protect-files")
    return box
