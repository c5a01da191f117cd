import math

import cv2
import numpy as np
import pytest

from sentinel.hands.pose import HandPose
from sentinel.hands.trail import Trail
from sentinel.video.frame import Frame

RATE = 15
WALL = cv2.resize(np.random.default_rng(0).integers(0, 256, (50, 150, 3), np.uint8), (1200, 400))


def hand_points(*, closed):
    tip = -8 if closed else -36
    fingers = [[x, y] for x in (-8, -3, 3, 8) for y in np.linspace(-8, tip, 4)]
    return np.array([[0, 18], *([-10 - n, 12 - 4 * n] for n in range(4)), *fingers], float)


class Carried:
    """A hand that the picture carries along, and a reader that finds it only where it is."""

    def __init__(self, px_per_frame=0, angle=0.0, closes_at_s=math.inf):
        self.frames = [
            Frame.from_rgb(n / RATE, np.roll(WALL, n * px_per_frame, axis=1)) for n in range(46)
        ]
        self._speed, self._closes_at_s = px_per_frame * RATE, closes_at_s
        self._turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        self.readings = 0

    def pose(self, time_s):
        points = hand_points(closed=time_s >= self._closes_at_s) @ self._turn
        return HandPose(time_s, points + np.array([100 + self._speed * time_s, 200]), 1.0)

    def read(self, frame, palm, length_px, angle, closed):
        self.readings += 1
        pose = self.pose(frame.time_s)
        return pose if math.dist(palm, pose.centre) < 12 else HandPose(pose.time_s, pose.points, 0)

    def follow(self, *, folds_only=True):
        self.trail = Trail(self, self.frames[0], self.pose(0), np.zeros(2), folds_only=folds_only)
        return self.trail.follow(self.frames[1:])


def test_a_walkers_open_hand_is_read_no_more_often_than_a_standing_persons():
    walking, standing = Carried(px_per_frame=16), Carried()
    assert len(walking.follow()) == len(standing.follow()) == walking.readings == 12


def test_other_gestures_than_folds_get_the_whole_path():
    assert len(Carried(px_per_frame=16).follow(folds_only=False)) > 20


def test_the_hand_is_known_to_have_moved_on_since_it_was_read():
    hand = Carried(px_per_frame=16, closes_at_s=-1, angle=1.5)
    assert hand.follow()[-1].time_s < 2.9
    assert hand.trail.latest.centre == pytest.approx(hand.pose(3).centre, abs=4)


@pytest.mark.parametrize("angle", [0, 1.5])
def test_every_frame_of_a_fold_is_read_even_on_a_hand_that_lies_on_its_side(angle):
    poses = Carried(angle=angle, closes_at_s=1.0).follow()
    assert set(range(14, 30)) <= {round(pose.time_s * RATE) for pose in poses}
