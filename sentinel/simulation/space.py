"""Rotations and easing. Space is right-handed: x to the right, y up, z towards the viewer."""

import numpy as np
from numpy.typing import ArrayLike

from sentinel.geometry import Floats


def rotation(pitch: ArrayLike = 0.0, yaw: ArrayLike = 0.0, roll: ArrayLike = 0.0) -> Floats:
    """(..., 3, 3) matrices that turn about z by `roll`, then x by `pitch`, then y by `yaw`."""
    angles = np.array(np.broadcast_arrays(pitch, yaw, roll), float)
    (cx, cy, cz), (sx, sy, sz) = np.cos(angles), np.sin(angles)
    rows = np.array(
        [
            [cy * cz + sy * sx * sz, sy * sx * cz - cy * sz, sy * cx],
            [cx * sz, cx * cz, -sx],
            [cy * sx * sz - sy * cz, sy * sz + cy * sx * cz, cy * cx],
        ]
    )
    return rows.transpose(*range(2, rows.ndim), 0, 1)


def ease(progress: ArrayLike) -> Floats:
    """Rises from 0 to 1 as `progress` does, starting and ending at rest."""
    clipped: Floats = np.minimum(np.maximum(progress, 0.0), 1.0)
    return clipped * clipped * (3 - 2 * clipped)


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return vectors / (lengths + 1e-9)
