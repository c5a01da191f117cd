"""Whole performances as the body follower would give them, without any video."""

import numpy as np

from sentinel.bodies.pose import BodyPose
from sentinel.bodies.separator import Separator
from sentinel.geometry import Box
from sentinel.training.body.takes import BodyTake

# In trunk lengths from between the shoulders: the left of each pair of joints, in COCO's order.
_ACROSS = 0.06, 0.14, 0.36, 0.42, 0.44, 0.22, 0.22, 0.22
_BELOW = -0.46, -0.42, 0, 0.55, 1.05, 1, 1.8, 2.6
_STANDING = np.array(
    [(0, -0.4), *((side * x, y) for x, y in zip(_ACROSS, _BELOW, strict=True) for side in (1, -1))]
)
_DOWN = (0.44, 1.05)
_RISE_S, _REST_S, _STEP_S = 0.6, 1.0, 0.125


def _circle(phase):
    return 0.7 + 0.25 * np.cos(phase), -0.5 + 0.25 * np.sin(phase)


MOVES = {
    "standing": lambda _: (_DOWN, _DOWN),
    "left_circle": lambda phase: (_circle(phase), _DOWN),
    "right_circle": lambda phase: (_DOWN, _circle(phase)),
    "spread": lambda _: ((1.35, 0), (1.35, 0)),
    "overhead": lambda _: ((0.5, -1), (0.5, -1)),
    "phone": lambda _: (_DOWN, (0.15, -0.35)),
    "clap": lambda phase: ((0.15 + 0.15 * np.cos(phase), 0.3),) * 2,
    "point": lambda _: ((1.35, 0), _DOWN),
    "held_hand": lambda _: ((0.7, -0.5), _DOWN),
}
"""From a phase to the left and right wrists, each outwards and downwards."""


def perform(seed, *moves, duration_s=3.0, trunk_px=100.0, at=(400, 300)):
    """Each move in turn, from rest to rest."""
    rng = np.random.default_rng(seed)
    habit, start, rate = rng.normal(0, 0.04, (17, 2)), rng.uniform(0, 7), rng.uniform(4.5, 7)
    separator, poses = Separator(), []
    period_s = _REST_S + 2 * _RISE_S + duration_s
    for time_s in np.arange(0, len(moves) * period_s + _REST_S, _STEP_S).tolist():
        move, since_s = moves[min(int(time_s // period_s), len(moves) - 1)], time_s % period_s
        risen = np.clip(min(since_s - _REST_S, period_s - since_s) / _RISE_S, 0, 1)
        wrists = _DOWN + risen * (np.array(MOVES[move](start + rate * time_s)) - _DOWN)
        points = _STANDING.copy()
        points[9:11] = wrists * [[1, 1], [-1, 1]]
        points[7:9] = (points[5:7] + points[9:11]) / 2
        points = at + trunk_px * (points + habit + rng.normal(0, 0.015, (17, 2)))
        keypoints = np.column_stack([points, np.ones(17)])
        activity = separator.classify(time_s, keypoints, 1.05 * trunk_px)
        poses.append(BodyPose(time_s, Box.around(points), keypoints, activity))
    return poses


def takes_of(*moves, people=5):
    return [
        BodyTake(move, f"p{person}", perform([person, number], move))
        for number, move in enumerate(moves)
        for person in range(people)
    ]
