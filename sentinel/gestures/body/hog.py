"""Histograms of oriented gradients of what MOG2 finds moving, for an SVM.

The cells, bins, blocks and norm are those of "First Step toward Gestural Recognition in Harsh
Environments". It reads the whole picture; here it is what one person's arms can reach.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats
from sentinel.gestures.body.stills import SQUARE_PX, within_reach
from sentinel.gestures.body.window import Kind, once_per_pose, sampled

_SIDE_PX, _CELL_PX, _BLOCK_CELLS, _BINS = 60, 10, 2, 9
_BLOCKS_ACROSS = _SIDE_PX // _CELL_PX - _BLOCK_CELLS + 1
_NOTHING = np.zeros((_BLOCKS_ACROSS * _BLOCK_CELLS) ** 2 * _BINS + 1, np.float32)
_PRESENT = 2.0
"""A last value, since someone who stands still leaves as little foreground as nobody."""


def encode_hog(poses: Sequence[BodyPose], times_s: Floats) -> NDArray[np.float32]:
    """Each sample's histograms, one after another."""
    return np.concatenate([_hog(pose) if pose else _NOTHING for pose in sampled(poses, times_s)])


@once_per_pose
def _hog(pose: BodyPose) -> NDArray[np.float32]:
    from skimage.feature import hog

    if pose.foreground is None:
        return _NOTHING
    # Blocks are normalised, so one speck of noise would weigh as much as an arm.
    mask = within_reach(np.asarray(cv2.medianBlur(pose.foreground, 3), np.uint8), _SIDE_PX)
    histograms = hog(mask, _BINS, (_CELL_PX,) * 2, (_BLOCK_CELLS,) * 2, block_norm="L2")
    return np.append(histograms, _PRESENT).astype(np.float32)


_NEEDS = Needs(crop_px=SQUARE_PX, foreground=True)
HOG = Kind(encode_hog, _NEEDS)
HOG_VOTE = Kind(encode_hog, _NEEDS, votes=True)
