import numpy as np

from sentinel.video.enhancement import EnhancedFrame
from sentinel.video.frame import Frame
from tests.support.clips import quadrants


def test_a_well_lit_picture_is_left_alone():
    frame = Frame.from_rgb(0, quadrants())
    np.testing.assert_array_equal(EnhancedFrame(frame).scaled(96), frame.scaled(96))


def test_a_dark_picture_is_brightened_for_the_models_only():
    frame = Frame.from_rgb(0, quadrants() // 5)
    assert EnhancedFrame(frame).scaled(96).max() > 140
    assert frame.scaled(96).max() < 45
