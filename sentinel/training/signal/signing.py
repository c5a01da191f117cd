"""Sign language as landmarks: real, quick and varied hand movement that is not the signal."""

from pathlib import Path

import numpy as np

from sentinel.geometry import Floats
from sentinel.gestures.clip import Landmarks
from sentinel.hands.pose import hand_length, palm_centre

# The set records neither. At 4:3, palms measure the same upright and on their side.
FRAME_RATE = 25.0
_PICTURE_PX = (640, 480)

TRAINING, VALIDATION, TEST = (0.0, 0.72), (0.72, 0.8), (0.8, 1.0)
"""Shares of the sequences, in the file's order."""


def read_frames(path: Path, share: tuple[float, float]) -> Floats:
    """The sequences end to end, as pixels of shape (frames, 2, 21, 2). Absent hands are 0."""
    with np.load(path) as archive:
        starts = np.concatenate([[0], np.cumsum(archive["lengths"])])
        first, last = (starts[round(part * (len(starts) - 1))] for part in share)
        return np.asarray(archive["points"][first:last].astype(float) * _PICTURE_PX)


def follow_hands(frames: Floats) -> list[Landmarks]:
    """The two slots swap hands freely, so a hand is followed by where it is, as on a camera."""
    centres, lengths = palm_centre(frames), hand_length(frames)
    trails: list[list[tuple[int, int]]] = []
    for frame, slot in np.argwhere(frames.any(axis=(2, 3))).tolist():
        distances = {
            number: np.hypot(*(centres[trail[-1]] - centres[frame, slot])) / lengths[trail[-1]]
            for number, trail in enumerate(trails[-6:], max(len(trails) - 6, 0))
            if 0 < frame - trail[-1][0] <= 0.3 * FRAME_RATE
        }
        nearest = min(distances, key=distances.__getitem__, default=None)
        if nearest is not None and distances[nearest] < 1:
            trails[nearest].append((frame, slot))
        else:
            trails.append([(frame, slot)])
    indices = (np.array(trail).T for trail in trails if len(trail) >= 6)
    return [Landmarks(at / FRAME_RATE, frames[at, slots]) for at, slots in indices]
