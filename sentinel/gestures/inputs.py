"""What each kind of gesture network is shown of a hand, in training and in use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Floats, Image
from sentinel.gestures.clip import Landmarks
from sentinel.hands.pose import HandPose, hand_length, palm_centre

CROP_PX, VIEW_PX = 48, 32
"""A network on pixels is given crops of the first size, and looks at a part of the second."""
Inputs = tuple[NDArray[Any], ...]


@dataclass(frozen=True)
class History(Landmarks):
    crops: Image | None = None
    """Of shape (times, size, size, channels), where they are kept."""

    @classmethod
    def of(cls, poses: Sequence[HandPose]) -> Self:
        crops = [pose.crop for pose in poses if pose.crop is not None]
        landmarks = Landmarks.of(poses)
        return cls(landmarks.times_s, landmarks.points, np.array(crops) if crops else None)

    def at(self, times_s: Floats) -> tuple[Floats, NDArray[np.bool]]:
        """The points between readings, and whether the hand was in sight."""
        place = np.interp(times_s, self.times_s, np.arange(len(self.times_s)))
        row = place.astype(int)
        before, after = self.points[row], self.points.take(row + 1, axis=0, mode="clip")
        return before + (after - before) * (place % 1)[..., None, None], self.nearest(times_s)[1]


def heat_map_inputs(hand: History, other: History | None, ends_s: Floats, ages_s: Floats) -> Inputs:
    return hand.clips(ends_s, ages_s)


def joint_inputs(hand: History, other: History | None, ends_s: Floats, ages_s: Floats) -> Inputs:
    """Points (ends, 2 hands, ages, 21, 2), and whether each hand was seen (ends, 2, ages).

    Points are in hand lengths from where the first hand's palm ends, and are neither turned nor
    mirrored, so that up differs from down and left from right.
    """
    times_s = ends_s[:, None] - ages_s
    points = np.zeros((len(ends_s), 2, len(ages_s), 21, 2), np.float32)
    seen = np.zeros(points.shape[:3], np.float32)
    for slot, history in enumerate([hand, other] if other else [hand]):
        points[:, slot], seen[:, slot] = history.at(times_s)
    weights = seen[:, 0] + 1e-6
    length = (hand_length(points[:, 0]) * weights).sum(axis=1) / weights.sum(axis=1)
    points -= palm_centre(points[:, :1, -1:])[..., None, :]
    points *= (seen / length[:, None, None])[..., None, None]
    return points, seen


def crop_inputs(hand: History, other: History | None, ends_s: Floats, ages_s: Floats) -> Inputs:
    """Bytes of shape (ends, ages, size, size, channels), black while the hand was not seen."""
    assert hand.crops is not None
    index, seen = hand.nearest(ends_s[:, None] - ages_s)
    return (hand.crops[index] * seen[..., None, None, None],)


INPUTS: dict[str, Callable[[History, History | None, Floats, Floats], Inputs]] = {
    "landmarks": heat_map_inputs,
    "joints": joint_inputs,
    "rgb": crop_inputs,
}
"""By the kind that a model file states."""
