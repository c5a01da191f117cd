import math

import numpy as np
import pytest

from sentinel.geometry import Box, Region
from sentinel.video.frame import Frame
from tests.support.clips import BLUE, GREEN, GREY, RED, quadrants

FRAME = Frame.from_rgb(0, quadrants())


def test_planes_are_loaded_once_and_only_when_needed():
    loads = []
    frame = Frame(0, 96, 64, lambda: loads.append(1) or FRAME.planes)
    assert (frame.box, loads) == (Box(0, 0, 96, 64), [])
    frame.scaled(48)
    frame.scaled(24)
    assert loads == [1]


def test_a_crop_at_full_size_is_the_pictures_own_pixels():
    image = np.random.default_rng(0).integers(30, 220, (40, 60, 3), np.uint8)
    crop = Frame.from_rgb(0, image).crop(Region.of(Box(10, 5, 30, 35)), 20, 30)
    assert np.abs(crop.astype(int) - image[5:35, 10:30]).max() <= 2


def test_a_turned_region_has_its_top_towards_its_angle():
    crop = FRAME.crop(Region(48, 32, 40, 40, math.pi / 2), 2, 2)
    assert np.abs(crop.reshape(4, 3) - [GREEN, GREY, RED, BLUE]).max() <= 2


@pytest.mark.parametrize("side_px", [4, 400])
def test_outside_the_picture_is_black(side_px):
    assert FRAME.crop(Region(-200, 500, 100, 100), side_px, side_px).max() == 0


def test_shrinking_averages_fine_detail():
    stripes = np.zeros((64, 96, 3), np.uint8)
    stripes[:, ::4] = 200
    assert Frame.from_rgb(0, stripes).scaled(24) == pytest.approx(np.full((16, 24, 3), 50), abs=1)


@pytest.mark.parametrize("side_px", [25, 37, 100, 300])
def test_a_spot_stays_where_the_region_says_at_any_scale(side_px):
    image = np.zeros((200, 200, 3), np.uint8)
    image[80:96, 110:126] = 255
    region = Region(103.3, 97.6, 100, 100, 0.4)
    weights = Frame.from_rgb(0, image).crop(region, side_px, side_px)[..., 1].ravel()
    cells = np.indices((side_px, side_px))[::-1].reshape(2, -1).T + 0.5
    centre = region.to_picture(np.average(cells, axis=0, weights=weights) / side_px)
    assert centre == pytest.approx([118, 88], abs=0.3)


def test_scaling_never_enlarges():
    assert FRAME.scaled(500).shape == (64, 96, 3)


@pytest.mark.parametrize("side", [41, 67.5, 99])
def test_a_shrunken_crop_has_no_dark_edge(side):
    frame = Frame.from_rgb(0, np.full((200, 200, 3), 200, np.uint8))
    assert frame.crop(Region(100.3, 99.6, side, side), 18, 18).min() == 200
