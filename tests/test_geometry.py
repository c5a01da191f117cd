import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.geometry import Box, Region

places, sizes = st.integers(-99, 99), st.integers(0, 99)
boxes = st.builds(Box.centred, places, places, sizes, sizes)


@given(boxes, boxes)
def test_overlap_is_a_symmetric_fraction(one, other):
    assert 0 <= one.iou(other) == other.iou(one) <= 1


@pytest.mark.parametrize(
    ("other", "iou"), [(Box(0, 0, 2, 2), 1), (Box(1, 0, 3, 2), 1 / 3), (Box(5, 5, 7, 7), 0)]
)
def test_overlap_is_the_shared_area_over_the_whole(other, iou):
    assert Box(0, 0, 2, 2).iou(other) == pytest.approx(iou)


def test_a_box_around_points_holds_them_and_padding_holds_more():
    box = Box.around(np.array([[1.0, 5.0], [4.0, 2.0]]))
    assert box == Box(1, 2, 4, 5)
    assert (box.contains(4, 2), box.contains(5, 2), box.padded(1).contains(5, 2)) == (1, 0, 1)


@given(boxes)
def test_an_unturned_region_is_its_box(box):
    assert Region.of(box).bounds == pytest.approx(box)


def test_a_positive_angle_turns_the_top_to_the_right():
    region = Region(10, 10, 2, 6, math.pi / 2)
    assert region.to_picture(np.array([0.5, 0])) == pytest.approx([13, 10])
    assert region.bounds == pytest.approx((7, 9, 13, 11))
