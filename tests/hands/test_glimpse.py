import cv2
import numpy as np
import pytest

from sentinel.hands.glimpse import Glimpse
from sentinel.video.frame import Frame

PALM = np.array([100.0, 100.0])


def texture(seed):
    noise = np.random.default_rng(seed).integers(0, 256, (40, 60, 3), np.uint8)
    return cv2.resize(noise, (300, 200))


def still(_):
    return np.zeros(2)


def test_a_palm_is_followed_further_than_one_search_reaches():
    glimpse = Glimpse(Frame.from_rgb(0, texture(0)), PALM, 48)
    for step in range(1, 5):
        assert glimpse.finds(Frame.from_rgb(step, np.roll(texture(0), 16 * step, axis=1)), still)
    assert glimpse.shift == pytest.approx([64, 0], abs=2)


def test_a_palm_that_looks_different_is_not_found():
    glimpse = Glimpse(Frame.from_rgb(0, texture(0)), PALM, 48)
    assert not glimpse.finds(Frame.from_rgb(1, texture(1)), still)
    assert glimpse.shift == pytest.approx([0, 0])


def test_a_blank_patch_is_found_nowhere():
    blank = np.full((200, 300, 3), 255, np.uint8)
    glimpse = Glimpse(Frame.from_rgb(0, blank), PALM, 48)
    assert not glimpse.finds(Frame.from_rgb(1, blank), still)
