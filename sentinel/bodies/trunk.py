"""Where a body is and how large, which is what its arms are measured against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sentinel.detection.people import Joint
from sentinel.geometry import Box, Floats, Region

SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
ELBOWS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
SURE = 0.35
"""The confidence from which a joint is believed."""

_BONE_STARTS = [*SHOULDERS, *SHOULDERS, *ELBOWS, Joint.LEFT_SHOULDER]
_BONE_ENDS = [Joint.LEFT_HIP, Joint.RIGHT_HIP, *ELBOWS, *WRISTS, Joint.RIGHT_SHOULDER]
# In arm lengths, from the shoulder to the wrist.
_BONE_LENGTHS = np.array([0.95, 0.95, 0.54, 0.54, 0.48, 0.48, 0.68])
_HANDS_PER_ARM = 2.9
_SQUARE_SIDE, _SQUARE_DROP = 4.4, 0.55
_UPPER_SIDE, _UPPER_DROP = 3.3, 0.2


@dataclass(frozen=True, slots=True, eq=False)
class Trunk:
    neck: Floats
    """Midway between the shoulders."""
    arm_px: float

    @classmethod
    def of(cls, keypoints: Floats) -> Self:
        starts, ends = keypoints[_BONE_STARTS], keypoints[_BONE_ENDS]
        estimates = np.hypot(*(starts - ends)[:, :2].T) / _BONE_LENGTHS
        is_sure = np.minimum(starts[:, 2], ends[:, 2]) >= SURE
        # Perspective only ever shortens a bone, so the three that look longest are believed.
        longest = np.sort(estimates[is_sure] if is_sure.any() else estimates)[-3:]
        return cls(keypoints[SHOULDERS, :2].mean(axis=0), max(float(longest.mean()), 1.0))

    @property
    def hand_px(self) -> float:
        return self.arm_px / _HANDS_PER_ARM

    @property
    def square(self) -> Region:
        """Holds the feet, and the arms wherever they are."""
        side = _SQUARE_SIDE * self.arm_px
        return Region(self.neck[0], self.neck[1] + _SQUARE_DROP * self.arm_px, side, side)

    @property
    def upper_square(self) -> Region:
        """Holds the arms and little else."""
        side = _UPPER_SIDE * self.arm_px
        return Region(self.neck[0], self.neck[1] + _UPPER_DROP * self.arm_px, side, side)

    def is_swept(self, motion: Sequence[Box]) -> bool:
        """Whether what moved here has the shape of two raised arms: wide, high and legless."""
        x, y = self.neck
        arms = Box.centred(x, y - 0.6 * self.arm_px, 3 * self.arm_px, 1.2 * self.arm_px)
        patches = [patch for patch in motion if patch.overlaps(arms)]
        if not patches:
            return False
        moved = Box.around((np.reshape(patches, (-1, 2)) - self.neck) / self.arm_px)
        is_wide = -2.2 < moved.x1 < -0.6 and 0.6 < moved.x2 < 2.2
        return is_wide and -1.9 < moved.y1 < -0.45 and moved.y2 < 2.1

    def distance(self, other: Trunk) -> float:
        """In arm lengths. A body of quite another size is far away, wherever it is."""
        apart = float(np.hypot(*(self.neck - other.neck))) / self.arm_px
        return apart + max(abs(float(np.log(other.arm_px / self.arm_px))) - 0.3, 0) * 3


def reaches(keypoints: Floats, arm_px: float) -> Floats:
    """How far outwards and upwards of its shoulder each wrist is, in arm lengths.

    The rows are the picture's left and right, since detectors swap the sides of crossed arms
    and of people seen from behind. A wrist that is not believed is NaN. It takes many poses too.
    """
    shoulders, wrists = (_left_first(keypoints[..., pair, :]) for pair in (SHOULDERS, WRISTS))
    offsets = (wrists - shoulders)[..., :2] * [[-1, -1], [1, -1]] / arm_px
    return np.where(np.minimum(wrists, shoulders)[..., 2:] >= SURE, offsets, np.nan)


def _left_first(pair: Floats) -> Floats:
    return np.where(pair[..., :1, :1] <= pair[..., 1:, :1], pair, pair[..., ::-1, :])
