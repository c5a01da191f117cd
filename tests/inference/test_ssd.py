import numpy as np
import pytest

from sentinel.inference.ssd import Anchors

ANCHORS = Anchors(100, {50: 2})


def test_anchors_that_see_the_same_thing_are_averaged():
    offsets, logits = np.zeros((8, 6)), np.full(8, -9.0)
    offsets[2], offsets[3] = [-1, 0, 20, 20, 4, 10], [1, 0, 20, 20, 6, 10]
    logits[2:4] = 2
    [hit] = ANCHORS.decode(offsets, logits, 0.5)
    assert hit.box == pytest.approx((0.65, 0.15, 0.85, 0.35))
    assert hit.points == pytest.approx(np.array([[0.8, 0.35]]))


def test_nothing_over_the_threshold_gives_no_hits():
    assert ANCHORS.decode(np.zeros((8, 6)), np.full(8, -1.0), 0.5) == []
