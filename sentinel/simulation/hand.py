"""A hand of 21 joints, in MediaPipe's order, bent by a pose vector.

Lengths are in hand lengths: wrist to middle fingertip of the open hand. The wrist is the origin,
y runs up the fingers, z out of the palm, and x towards the thumb. That is a right hand showing
its palm to a viewer on the z axis; negate x for a left one.

A pose is 22 angles in radians, and any blend of two poses is a pose. Each finger, from the index,
has its spread towards the thumb and the bend of its three joints. Then each thumb bone has its
bearing in the palm's plane (from y towards x) and its rise out of that plane.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats

THUMB_TIP, MIDDLE_KNUCKLE = 4, 9
POSE_SIZE = 22
FINGER_ANGLES, THUMB_ANGLES = slice(0, 16), slice(16, 22)

_BASES = np.array(
    [
        [0.125, 0.115, 0.035],
        [0.135, 0.500, 0.0],
        [0.018, 0.515, -0.008],
        [-0.092, 0.485, 0.0],
        [-0.192, 0.430, 0.018],
    ]
)
_BONES = np.array(
    [
        [0.210, 0.170, 0.135],
        [0.205, 0.128, 0.108],
        [0.228, 0.145, 0.112],
        [0.212, 0.135, 0.110],
        [0.165, 0.103, 0.098],
    ]
)
# Bent fingers lean towards the base of the thumb, which closes the gaps between them in a fist.
_CONVERGENCE = np.array([-0.08, 0.0, 0.07, 0.17])


@dataclass(frozen=True, slots=True, eq=False)
class HandShape:
    """One person's proportions. Rows run from the thumb to the little finger."""

    bases: Floats
    bones: Floats
    thickness: float

    @classmethod
    def random(cls, rng: Generator) -> Self:
        width = rng.uniform(0.9, 1.12)
        bases = _BASES * [width, rng.uniform(0.94, 1.06), 1] + rng.normal(0, 0.003, (5, 3))
        bones = _BONES * rng.normal(1, 0.025, (5, 1)) * rng.normal(1, 0.02, (5, 3))
        length = bases[2, 1] + bones[2].sum()
        return cls(bases / length, bones / length, width * rng.uniform(0.94, 1.06))


def hand_joints(poses: Floats, shape: HandShape) -> Floats:
    """(T, 22) poses as (T, 21, 3) joints."""
    count = len(poses)
    directions = np.empty((count, 5, 3, 3))

    bearing, rise = poses[:, 16::2], poses[:, 17::2]
    directions[:, 0, :, 0] = np.sin(bearing) * np.cos(rise)
    directions[:, 0, :, 1] = np.cos(bearing) * np.cos(rise)
    directions[:, 0, :, 2] = np.sin(rise)

    fingers = poses[:, FINGER_ANGLES].reshape(count, 4, 4)
    spread, bend = fingers[..., :1], fingers[..., 1:].cumsum(axis=-1)
    along, out = np.cos(bend), np.sin(bend)
    directions[:, 1:, :, 0] = np.sin(spread) * along + np.sin(_CONVERGENCE)[:, None] * out
    directions[:, 1:, :, 1] = np.cos(spread) * along
    directions[:, 1:, :, 2] = np.cos(_CONVERGENCE)[:, None] * out
    directions /= np.linalg.norm(directions, axis=-1, keepdims=True)

    digits = np.zeros((count, 5, 4, 3))
    digits[:, :, 1:] = (directions * shape.bones[..., None]).cumsum(axis=2)
    digits += shape.bases[:, None]
    return np.concatenate([np.zeros((count, 1, 3)), digits.reshape(count, 20, 3)], axis=1)


# Bends of the three joints in degrees, and how far apart two people's may be.
_FINGERS = {
    "|": ((2, 4, 3), 4),  # straight
    ")": ((18, 26, 13), 6),  # at rest
    "c": ((35, 50, 28), 6),  # round a ball or against the thumb
    "?": ((5, 75, 55), 7),  # hooked
    "7": ((72, 14, 8), 7),  # bent at the knuckle only
    "n": ((80, 92, 42), 6),  # wrapped over the thumb
    "o": ((84, 102, 58), 4),  # clenched
}
# Bearing and rise of the three bones in degrees, and the same.
_THUMBS = {
    "out": ((45, 15, 40, 8, 50, 0), 8),
    "wide": ((50, 10, 66, 4, 84, 0), 6),
    "alongside": ((26, 15, 7, -4, 4, -4), 3),
    "resting": ((33, 28, 17, 22, 8, 14), 5),
    "opposed": ((22, 45, 4, 44, -12, 24), 4),
    "tucked": ((8, 27, -48, 0, -76, -14), 7),
    "holding": ((8, 34, -44, 26, -64, 10), 4),
    "over": ((25, 36, -20, 44, -68, 16), 4),
    "beside": ((31, 22, 6, 20, -12, 16), 4),
}
_FAN = np.array([11.0, 0.5, -9.0, -22.0])
_TOGETHER = np.array([-2.0, 0.0, 1.5, 2.0])

# The fingers from the index, the thumb, and the range of the fan from together (0) to spread (1).
POSES: dict[str, tuple[str, str, tuple[float, float]]] = {
    "open": ("||||", "out", (0.25, 1.1)),
    "flat": ("||||", "alongside", (0.0, 0.25)),
    "tucked": ("||||", "tucked", (0.0, 0.9)),
    "folded": ("nnnn", "tucked", (0.0, 0.1)),
    "fist_thumb_over": ("oooo", "over", (0.0, 0.1)),
    "fist_thumb_beside": ("oooo", "beside", (0.0, 0.1)),
    "fist_thumb_out": ("nnnn", "out", (0.0, 0.1)),
    "relaxed": ("))))", "resting", (0.1, 0.5)),
    "claw": ("????", "resting", (0.4, 1.0)),
    "cupped": ("cccc", "resting", (0.1, 0.7)),
    "flapped": ("7777", "out", (0.0, 0.3)),
    "beak": ("7777", "opposed", (0.0, 0.1)),
    "point": ("|ooo", "over", (0.0, 0.3)),
    "hook": ("?ooo", "over", (0.0, 0.3)),
    "ell": ("|ooo", "wide", (0.0, 0.3)),
    "two": ("||nn", "holding", (0.4, 1.3)),
    "three": ("|||n", "holding", (0.4, 1.1)),
    "three_with_thumb": ("||nn", "out", (0.4, 1.1)),
    "thumbs_up": ("oooo", "wide", (0.0, 0.1)),
    "ok": ("c|||", "opposed", (0.5, 1.1)),
    "pinch": ("cnnn", "opposed", (0.0, 0.3)),
    "horns": ("|nn|", "holding", (0.3, 0.8)),
    "phone": ("ooo|", "wide", (0.5, 1.1)),
    "spread": ("||||", "out", (0.8, 1.3)),
    "four": ("||||", "tucked", (0.5, 1.1)),
}


def named_pose(name: str, rng: Generator) -> Floats:
    """One person's way of making a pose from `POSES`."""
    fingers, thumb, fan_range = POSES[name]
    bends = np.array([_FINGERS[finger][0] for finger in fingers], float)
    variation = np.array([[_FINGERS[finger][1]] for finger in fingers])
    bends += variation * (rng.uniform(-1.6, 1.6, 3) + rng.normal(0, 0.4, (4, 3)))
    fan = rng.uniform(*fan_range) * (bends.sum(axis=1) < 180)
    spread = _TOGETHER + fan * (_FAN - _TOGETHER) + rng.normal(0, 0.8, 4)

    angles, thumb_variation = _THUMBS[thumb]
    # The bones turn together, and further within the palm's plane than out of it.
    offsets = rng.uniform(-1, 1) * np.array([0.6, 0, 1.4, 0, 2, 0]) + rng.normal(0, 0.4, 6)
    thumb_angles = np.array(angles) + thumb_variation * offsets
    degrees: Floats = np.concatenate([np.column_stack([spread, bends]).ravel(), thumb_angles])
    return np.radians(degrees)
