import numpy as np

from sentinel.detection.motion import MotionDetector
from sentinel.video.frame import Frame


def motion_in(*images):
    detector = MotionDetector()
    for number, image in enumerate(images):
        detector.watch(Frame.from_rgb(number / 5, image.clip(0, 255).astype(np.uint8)))
    return detector.take()


def wall(level=100, size=(720, 1280)):
    return np.full((*size, 3), float(level))


def test_a_movement_is_reported_even_if_it_has_been_undone():
    moved = wall()
    moved[300:324, 600:624] = 160
    (patch,) = motion_in(wall(), moved, wall())
    assert patch.contains(612, 312)
    assert patch.width < 40


def test_noise_and_a_slight_change_of_exposure_are_not_motion():
    noise = np.random.default_rng(0).normal(0, 8, wall().shape)
    assert motion_in(wall(), wall() + noise, wall(104)) == []


def test_lights_coming_on_change_the_whole_picture():
    assert motion_in(wall(20), wall(130)) == [(0, 0, 1280, 720)]


def test_a_change_of_resolution_starts_afresh():
    assert motion_in(wall(), wall(200, size=(480, 640))) == []
