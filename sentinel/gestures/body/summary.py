"""A window of skeletons summed up in ways that do not depend on a repeated gesture's phase."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose
from sentinel.geometry import Floats
from sentinel.gestures.body.graph import COCO, GRAPH, Skeleton, Window, encode_graph
from sentinel.gestures.body.window import Kind

_PHASE_SHARPNESS = 2.0
_LOWER_BODY_WEIGHT = 0.3
"""People stand in more ways than they gesture, so the legs count for less."""


def encode_summary(
    poses: Sequence[BodyPose], times_s: Floats, skeleton: Skeleton = COCO
) -> NDArray[np.float32]:
    return summarise(encode_graph(poses, times_s, skeleton), skeleton)


def summarise(window: Window, skeleton: Skeleton) -> NDArray[np.float32]:
    """Each measure's mean, spread, range and speed, and its value with the hands up and down."""
    points = np.where(window[..., -1:] > 0, window[..., :-1], np.nan)
    measures = _measures(points, skeleton)
    seen = np.isfinite(measures)
    counts = seen.sum(axis=0).clip(min=1)
    means = np.nansum(measures, axis=0) / counts
    offsets = np.nan_to_num(measures - means)
    ordered = np.sort(offsets, axis=0)
    summaries = [
        means,
        np.sqrt(np.square(offsets).sum(axis=0) / counts),
        # The very ends are often a detector's mistakes.
        means + ordered[[1, -2]],
        np.nansum(np.abs(np.diff(measures, axis=0)), axis=0) / counts,
        means + _by_phase(offsets, seen, hand_heights=offsets[:, 0] + offsets[:, 1]),
    ]
    return np.concatenate([summary.ravel() for summary in summaries], dtype=np.float32)


def _measures(points: Floats, skeleton: Skeleton) -> Floats:
    """(times, measures), the heights of the two hands first. NaN where a joint is not seen."""
    head, left_arm, right_arm, left_leg, right_leg = skeleton.parts
    middle = points[:, skeleton.shoulders].mean(axis=1, keepdims=True)
    places = points - middle
    arms, hands = places[:, [left_arm, right_arm]], places[:, [left_arm[-1], right_arm[-1]]]
    bones = np.diff(arms, axis=2)
    lengths = np.linalg.norm(bones, axis=-1, keepdims=True)
    directions = bones / np.hypot(lengths, 0.1)
    inner, outer = directions[:, :, :-1], directions[:, :, 1:]
    parts = [
        hands[..., 1],
        places[:, head[0]],
        arms,
        lengths,
        directions,
        (inner * outer).sum(axis=-1),
        inner[..., 0] * outer[..., 1] - inner[..., 1] * outer[..., 0],
        np.linalg.norm(hands[:, 0] - hands[:, 1], axis=-1),
        _LOWER_BODY_WEIGHT * places[:, left_leg + right_leg],
        _LOWER_BODY_WEIGHT * np.tanh(middle),
    ]
    return np.concatenate([part.reshape(len(points), -1) for part in parts], axis=1)


def _by_phase(offsets: Floats, seen: NDArray[np.bool], hand_heights: Floats) -> Floats:
    """The mean of `offsets` near each end of the hands' rise and fall."""
    phases = hand_heights / np.sqrt(np.square(hand_heights).mean() + 0.01)
    weights = np.exp(np.outer([-_PHASE_SHARPNESS, _PHASE_SHARPNESS], phases))
    return np.asarray(weights @ offsets / (weights @ seen + 1e-6))


SUMMARY = Kind(encode_summary, GRAPH.needs, GRAPH.samples)
