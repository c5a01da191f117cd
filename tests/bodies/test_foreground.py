import math

import cv2
import numpy as np
import pytest

from sentinel.bodies.foreground import Foreground
from sentinel.geometry import Region
from sentinel.video.frame import Frame

AROUND = Region(160, 120, 200, 200)


def picture(time_s, angle, size=(320, 240), sleeve=(200, 200, 220)):
    """A noisy wall and a figure whose arm hangs at an angle of 0, or nobody at None."""
    noise = np.random.default_rng(round(time_s * 1000)).normal(0, 2, (size[1], size[0], 1))
    image = np.clip(noise + np.full(3, 90), 0, 255).astype(np.uint8)
    if angle is not None:
        cv2.rectangle(image, (145, 90), (175, 220), (30, 30, 40), -1)
        hand = round(180 + 70 * math.sin(angle)), round(100 + 70 * math.cos(angle))
        cv2.line(image, (180, 100), hand, sleeve, 10)
    return Frame.from_rgb(time_s, image)


def watched(angle_at, start_s, end_s, fps=10, **look):
    foreground = Foreground()
    for index in range(round(start_s * fps), round(end_s * fps) + 1):
        foreground.watch(picture(index / fps, angle_at(index / fps), **look))
    return foreground


def sweep(time_s):
    """Nobody until 10 s, then standing, and sweeping an arm from 20 s."""
    return None if time_s < 10 else 1.4 * (1 - math.cos(3 * max(time_s - 20, 0)))


def share(foreground, time_s):
    return foreground.mask(time_s, AROUND, 100).mean() / 255


def test_a_moving_arm_is_foreground_and_a_still_trunk_is_not():
    mask = watched(sweep, 20, 20.5).mask(20.5, AROUND, 200)
    angle = sweep(20.5)
    assert mask[round(80 + 50 * math.cos(angle)), round(120 + 50 * math.sin(angle))] == 255
    assert not mask[:, :110].any()
    assert set(np.unique(mask)) == {0, 255}


def test_a_sleeve_as_bright_as_the_wall_is_found_by_its_colour():
    assert share(watched(sweep, 20, 20.5, sleeve=(160, 60, 60)), 20.5) > 0.01


@pytest.mark.parametrize("clip_fps", [10, 30])
def test_a_short_clip_gives_the_masks_of_a_camera_with_a_long_history(clip_fps):
    live, clip = watched(sweep, 0, 23), watched(sweep, 20, 23, clip_fps)
    first, second = (
        np.array([each.mask(time_s, AROUND, 100) > 0 for time_s in np.arange(21, 23, 0.1)])
        for each in (live, clip)
    )
    assert (first & second).sum() / (first | second).sum() > 0.85


def test_the_last_two_seconds_can_be_asked_for_later():
    then, later = watched(sweep, 20, 20.5), watched(sweep, 20, 22.5)
    assert np.array_equal(later.mask(20.5, AROUND, 64), then.mask(20.5, AROUND, 64))


def test_older_moments_are_not_kept():
    foreground = watched(sweep, 20, 26)
    assert np.array_equal(foreground.mask(20.5, AROUND, 64), foreground.mask(23.9, AROUND, 64))


def test_nothing_is_foreground_before_there_is_a_background():
    assert share(Foreground(), 0) == 0
    assert share(watched(sweep, 20, 20), 20) == 0


@pytest.mark.parametrize(("time_s", "size"), [(60, (320, 240)), (1.1, (640, 360))])
def test_an_outage_or_a_new_picture_size_starts_a_new_background(time_s, size):
    foreground = watched(sweep, 0, 1)
    for moment_s in (time_s, time_s + 0.1):
        foreground.watch(picture(moment_s, 0, size))
        assert share(foreground, moment_s) == 0
