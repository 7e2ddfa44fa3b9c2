import itertools
import random

import pytest

from tests.fuzz.targets import TARGETS
from tests.support.environment import ROOT
from tests.support.shop import build_shop


@pytest.mark.parametrize("name", TARGETS)
def test_a_few_seeded_rounds(box, monkeypatch, name):
    monkeypatch.syspath_prepend(ROOT / "packs/protect-files")
    build_shop(box)
    rounds = TARGETS[name](random.Random(1), box)
    assert len(set(itertools.islice(rounds, 300))) > 200
