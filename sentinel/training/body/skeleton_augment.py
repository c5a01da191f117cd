"""Makes a batch of skeleton windows look like other people, cameras and detectors."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from sentinel.geometry import Floats
from sentinel.gestures.body.graph import Skeleton, Window

# Standard deviations, of a ratio or of an angle in radians.
_PACE = 0.3
_BONE_LENGTH, _BONE_ANGLE, _SWING = 0.12, 0.04, 0.2
_PITCH_YAW_ROLL, _STRETCH = (0.1, 0.3, 0.07), 0.1
_PACES_PER_WINDOW = 4
_MOST_JITTER_TRUNKS = 0.07
_MISREAD_SHARE = 0.3


def augment(windows: Window, rng: Generator, skeleton: Skeleton) -> Window:
    """It never mirrors: that would turn a gesture to the left into one to the right."""
    axes = skeleton.dimensions
    points, seen, hands = np.split(_retimed(windows, axes, rng), [axes, axes + 1], axis=-1)
    points = _jittered(_viewed(_restyled(points, seen, skeleton, rng), rng), rng)
    windows = np.concatenate([points, seen, _blurred(hands, rng)], axis=-1, dtype=np.float32)
    return misread(windows * seen, skeleton, rng)


def _retimed(windows: Window, axes: int, rng: Generator) -> Window:
    """The same beginning and end, at a pace that varies between them."""
    count, times = windows.shape[:2]
    paces = rng.lognormal(0, _PACE, (count, _PACES_PER_WINDOW))
    progress = paces[:, np.arange(times) * _PACES_PER_WINDOW // times].cumsum(axis=1)
    progress -= progress[:, :1]
    moments = (times - 1) * progress / progress[:, -1:]
    before, rows = moments.astype(int).clip(max=times - 2), np.arange(count)[:, None]
    share = (moments - before).astype(np.float32)[..., None, None]
    earlier, later = windows[rows, before], windows[rows, before + 1]
    is_between = earlier[..., axes, None] * later[..., axes, None] > 0
    return np.asarray(earlier + np.where(is_between, share, share.round()) * (later - earlier))


def _restyled(points: Floats, seen: Floats, skeleton: Skeleton, rng: Generator) -> Floats:
    """Other limb lengths, limbs held a little differently, and wider or narrower movements."""
    count, _, joints, axes = points.shape
    parents = list(skeleton.parents)
    whole = seen * seen[:, :, parents]
    bones = (points - points[:, :, parents]) * whole
    usual = bones.sum(axis=1, keepdims=True) / whole.sum(axis=1, keepdims=True).clip(min=1)
    lengths = np.linalg.norm(bones, axis=-1, keepdims=True)
    changes = bones * rng.normal(0, _BONE_LENGTH, (count, 1, joints, 1))
    changes += lengths * rng.normal(0, _BONE_ANGLE, (count, 1, joints, axes))
    changes += (bones - usual) * whole * rng.normal(0, _SWING, (count, 1, 1, 1))
    return np.asarray(points + _lineage(parents) @ changes)


def _lineage(parents: list[int]) -> Floats:
    """1 where the column's joint is the row's own, or lies between it and the root."""
    itself = np.eye(len(parents))
    return np.linalg.matrix_power(itself + itself[parents], len(parents)).clip(max=1)


def _viewed(points: Floats, rng: Generator) -> Floats:
    count, axes = len(points), points.shape[-1]
    turns = Rotation.from_rotvec(rng.normal(0, _PITCH_YAW_ROLL, (count, 3))).as_matrix()
    views = turns[:, :axes, :axes] * rng.lognormal(0, _STRETCH, (count, 1, axes))
    return np.reshape(points.reshape(count, -1, axes) @ views, points.shape)


def _jittered(points: Floats, rng: Generator) -> Floats:
    """Most bodies are read well, and a few far ones badly."""
    jitter = _MOST_JITTER_TRUNKS * rng.random((len(points), 1, 1, 1)) ** 3
    return points + jitter * rng.standard_normal(points.shape, np.float32)


def _blurred(hands: Floats, rng: Generator) -> Floats:
    """Hand shapes are rough, and a far hand has none."""
    count, _, joints, measures = hands.shape
    is_read = (hands != 0) & (rng.random((count, 1, 1, 1)) > 0.1)
    return np.asarray((hands + rng.normal(0, 0.1, (count, 1, joints, measures))) * is_read)


def misread(windows: Window, skeleton: Skeleton, rng: Generator) -> Window:
    """Limbs exchanged or joints lost for a moment, and parts out of sight throughout."""
    count, times, joints = windows.shape[:3]
    is_misread = rng.random((count, 1, 1)) < _MISREAD_SHARE

    def sometimes(chance: float, moments: int, among: tuple[int, ...]) -> NDArray[np.bool_]:
        happens = is_misread & (rng.random((count, moments, 1)) < chance)
        return np.asarray((happens & np.isin(range(joints), among))[..., None])

    head, left_arm, right_arm, left_leg, right_leg = skeleton.parts
    arms, legs = left_arm[1:] + right_arm[1:], left_leg[1:] + right_leg[1:]
    is_swapped = sometimes(0.03, times, arms) | sometimes(0.05, times, legs)
    windows = np.where(is_swapped, windows[:, :, skeleton.opposites], windows)
    is_hidden = sometimes(0.2, 1, head) | sometimes(0.2, 1, head[1:]) | sometimes(0.2, 1, legs)
    is_hidden |= sometimes(0.15, 1, left_leg + right_leg)
    is_lost = is_misread & (rng.random((count, times, joints)) < 0.05)
    return np.where(is_hidden | is_lost[..., None], 0, windows)
