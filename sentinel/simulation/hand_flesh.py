"""Puts flesh on a hand's joints: tapered capsules for the palm, fingers and nails, and creases.

Coordinates are pixels: x right, y down and z towards the viewer.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sentinel.geometry import Floats
from sentinel.simulation.space import unit

# Skin is coded from 0 to 1: the forearm fading in, the back of the hand, the palm, then the nails.
FADED, BACK, PALM, NAIL = 0.02, 0.3, 0.8, 0.95

_RADII = np.array(
    [
        [0.090, 0.074, 0.062, 0.051],
        [0.064, 0.056, 0.049, 0.043],
        [0.064, 0.057, 0.050, 0.044],
        [0.061, 0.054, 0.047, 0.042],
        [0.056, 0.048, 0.043, 0.038],
    ]
)
# A joint, an offset from it in the hand's frame, and a radius: the ends of the palm's capsules.
_PALM = np.array(
    [
        [(0, 0.05, 0.06, 0, 0.09), (5, 0, 0, 0.004, 0.068)],
        [(0, 0.01, 0.06, -0.01, 0.09), (9, 0, 0, 0.004, 0.068)],
        [(0, -0.02, 0.06, -0.01, 0.09), (13, 0, 0, 0.004, 0.066)],
        [(0, -0.075, 0.13, 0.02, 0.1), (17, 0, 0, 0.004, 0.062)],
        [(1, -0.045, 0.02, 0.005, 0.108), (2, -0.012, -0.01, 0, 0.072)],
        [(2, -0.02, 0, -0.015, 0.056), (5, -0.01, -0.1, 0, 0.058)],
        [(5, 0, 0, 0.008, 0.056), (13, 0, 0, 0.008, 0.056)],
        [(9, 0, 0, 0.008, 0.056), (17, 0, 0, 0.006, 0.05)],
    ]
)
_PALM_JOINTS = _PALM[..., 0].astype(int)
# The heart, head and life lines and the wrist's crease, in the hand's frame.
_LINES = (
    ((-0.23, 0.35), (-0.12, 0.385), (-0.02, 0.41), (0.07, 0.48)),
    ((0.18, 0.42), (0.07, 0.375), (-0.04, 0.32), (-0.14, 0.25)),
    ((0.18, 0.41), (0.07, 0.34), (0.01, 0.25), (-0.01, 0.15), (0.0, 0.06)),
    ((-0.09, 0.02), (0.0, 0.03), (0.09, 0.02)),
)
_PALM_CREASES = np.array([[(*a, 0.07), (*b, 0.07)] for line in _LINES for a, b in pairwise(line)])


@dataclass(frozen=True, slots=True, eq=False)
class Capsules:
    ends: Floats
    """(N, 2, 3), and likewise `radii` and `codes` have a value for each end."""
    radii: Floats
    codes: Floats
    pads: Floats
    """(N, 3): the way that each one's palm side faces. Zero where it has none."""


@dataclass(frozen=True, slots=True, eq=False)
class Flesh:
    length_px: float
    palm: Capsules
    digits: Capsules
    creases: Floats
    """(N, 2, 3) short lines on the skin that faces the viewer."""


def flesh(joints: Floats, length_px: float, thickness: float, *, left: bool) -> Flesh:
    """`joints` is the hand's 21, then the elbow."""
    up = unit(joints[9] - joints[0])
    across = joints[5] - joints[17]
    across = unit(across - up * (across @ up))
    # Multiplying a direction by this gives the cross product of `across` with it.
    x, y, z = across if left else -across
    to_pad = np.array([[0, z, -y], [-z, 0, x], [y, -x, 0]])
    axes = np.array([across, up, up @ to_pad])
    girth_px = length_px * thickness

    digits = joints[1:21].reshape(5, 4, 3).copy()
    radii = _RADII * girth_px
    bones = unit(digits[:, 1:] - digits[:, :-1])
    digits[:, 3] -= bones[:, 2] * radii[:, 3:] * 0.5
    pads = bones @ to_pad
    # The thumb rolls as it crosses the palm, so that its nail comes to face outwards.
    thumb_pads = -0.8 * across - 0.5 * up + np.outer(0.6 * bones[0] @ across + 0.2, axes[2])
    pads[0] = thumb_pads - bones[0] * (thumb_pads * bones[0]).sum(axis=1, keepdims=True)
    pads = unit(pads)

    creases = _finger_creases(digits, radii, pads, across)
    if axes[2, 2] > 0.2:
        creases = np.concatenate([creases, joints[0] + _PALM_CREASES @ axes * length_px])
    return Flesh(length_px, _palm(joints, axes, girth_px), _digits(digits, radii, pads), creases)


def _palm(joints: Floats, axes: Floats, girth_px: float) -> Capsules:
    ends = joints[_PALM_JOINTS] + _PALM[..., 1:4] @ axes * girth_px
    # The last two are the webs, which reach a little way up the fingers and bend with them.
    ends[-2:] += 0.2 * (joints[_PALM_JOINTS[-2:] + 1] - joints[_PALM_JOINTS[-2:]])
    forearm = np.array([0.02 * axes[1], 0.22 * unit(joints[21] - joints[0])]) * girth_px
    wrist = joints[0] + forearm + np.array([[[-0.035]], [[0.035]]]) * axes[0] * girth_px
    return Capsules(
        np.concatenate([ends, wrist]),
        np.concatenate([_PALM[..., 4], [(0.095, 0.1)] * 2]) * girth_px,
        np.array([(BACK, BACK)] * len(ends) + [(BACK, FADED)] * 2),
        np.outer([1] * len(ends) + [0, 0], axes[2]),
    )


def _digits(digits: Floats, radii: Floats, pads: Floats) -> Capsules:
    # The thumb's first bone is inside the palm.
    ends = np.stack([digits[:, :-1], digits[:, 1:]], axis=2).reshape(15, 2, 3)[1:]
    widths = np.stack([radii[:, :-1], radii[:, 1:]], axis=2).reshape(15, 2)[1:]
    nails = np.array([[0.48, 0.52], [0.0, 1.0]]) @ digits[:, 2:]
    nails -= (pads[:, 2] * radii[:, 3:] * 0.36)[:, None]
    return Capsules(
        np.concatenate([ends, nails]),
        np.concatenate([widths, radii[:, 3:] * [0.82, 0.74]]),
        np.array([(BACK, BACK)] * 14 + [(NAIL, NAIL)] * 5),
        np.concatenate([pads.reshape(15, 3)[1:], np.zeros((5, 3))]),
    )


def _finger_creases(digits: Floats, radii: Floats, pads: Floats, across: Floats) -> Floats:
    """Across each joint on the palm's side, and over the middle joint on the back."""
    places = np.array([[0.58, 0.42, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]])
    facing = pads[1:, [0, 1, 2, 1]] * [[1], [1], [1], [-1]]
    width = (radii[1:] @ places.T)[..., None]
    middles = places @ digits[1:] + facing * width * 0.85
    lines = np.stack([middles - across * width * 0.65, middles + across * width * 0.65], axis=2)
    visible: Floats = lines[facing[..., 2] > 0.3]
    return visible
