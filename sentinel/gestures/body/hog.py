"""Histograms of oriented gradients of what MOG2 finds moving, for an SVM.

The cells, bins, blocks and norm are those of "First Step toward Gestural Recognition in Harsh
Environments". It reads the whole picture; here it is the square about one person.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.bodies.pose import BodyPose, Needs
from sentinel.geometry import Floats
from sentinel.gestures.body.window import Kind, once_per_pose, sampled

_SIDE_PX, _CELL_PX, _BLOCK_CELLS, _BINS = 80, 10, 2, 9
_BLOCKS_ACROSS = _SIDE_PX // _CELL_PX - _BLOCK_CELLS + 1
_NOTHING = np.zeros((_BLOCKS_ACROSS * _BLOCK_CELLS) ** 2 * _BINS, np.float32)


def encode_hog(poses: Sequence[BodyPose], times_s: Floats) -> NDArray[np.float32]:
    """Each sample's histograms, one after another."""
    return np.concatenate([_hog(pose) if pose else _NOTHING for pose in sampled(poses, times_s)])


@once_per_pose
def _hog(pose: BodyPose) -> NDArray[np.float32]:
    from skimage.feature import hog

    if pose.foreground is None:
        return _NOTHING
    mask = cv2.resize(pose.foreground, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    histograms = hog(mask, _BINS, (_CELL_PX,) * 2, (_BLOCK_CELLS,) * 2, block_norm="L2")
    return np.asarray(histograms, np.float32)


_NEEDS = Needs(crop_px=_SIDE_PX, foreground=True)
HOG = Kind(encode_hog, _NEEDS)
HOG_VOTE = Kind(encode_hog, _NEEDS, votes=True)
