"""The strip of close-ups: a row for each gesture, from before it until just after."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from sentinel.geometry import Image, Region
from sentinel.store.records import Fold
from sentinel.video.frame import Frame
from sentinel.workers.pictures import ARMS_REACH, encode_jpeg

MOMENTS_S = (-0.9, -0.6, -0.3, 0.0, 0.2)
"""From when a fold was recognised, which is as the fingers close."""
BODY_MOMENTS_S = (-1.2, -0.8, -0.4, 0.0, 0.4)
"""Arms take longer."""
MOST_FOLDS = 6

_CROP_PX, _GAP_PX, _LABEL_PX = 160, 4, 32
_HAND_LENGTHS = 2.2
"""The box is that of a fist, and the open hand must fit too."""
_NEAR_S = 0.5
_BACKGROUND, _INK = 18, (235, 235, 235)


def strip_jpeg(frames: Iterable[Frame], folds: Sequence[Fold]) -> bytes | None:
    """None if the frames show none of the folds. It reads no further than it must."""
    folds, pitch_px = folds[:MOST_FOLDS], _CROP_PX + _GAP_PX
    crops = _crops(frames, folds) if folds else {}
    if not crops:
        return None
    shape = len(folds) * pitch_px - _GAP_PX, _LABEL_PX + len(MOMENTS_S) * pitch_px - _GAP_PX, 3
    sheet = np.full(shape, _BACKGROUND, np.uint8)
    for (row, column), crop in crops.items():
        y, x = row * pitch_px, _LABEL_PX + column * pitch_px
        sheet[y : y + _CROP_PX, x : x + _CROP_PX] = crop
    for row in range(len(folds)):
        corner = 8, row * pitch_px + _CROP_PX // 2 + 8
        cv2.putText(sheet, str(row + 1), corner, cv2.FONT_HERSHEY_DUPLEX, 0.8, _INK, 1, cv2.LINE_AA)
    return encode_jpeg(sheet, quality=90)


def moments_shown_s(fold: Fold) -> list[float]:
    return [fold.time_s + offset_s for offset_s in (BODY_MOMENTS_S if fold.is_body else MOMENTS_S)]


def _crops(frames: Iterable[Frame], folds: Sequence[Fold]) -> dict[tuple[int, int], Image]:
    """By row and column, each from the frame nearest to its moment."""
    moments_s = {
        (row, column): moment_s
        for row, fold in enumerate(folds)
        for column, moment_s in enumerate(moments_shown_s(fold))
    }
    last_s = max(moments_s.values())
    distances_s = dict.fromkeys(moments_s, _NEAR_S)
    nearest: dict[tuple[int, int], Frame] = {}
    for frame in frames:
        for cell, moment_s in moments_s.items():
            if (distance_s := abs(frame.time_s - moment_s)) < distances_s[cell]:
                distances_s[cell], nearest[cell] = distance_s, frame
        if frame.time_s >= last_s:
            break
    return {cell: _crop(frame, folds[cell[0]]) for cell, frame in nearest.items()}


def _crop(frame: Frame, fold: Fold) -> Image:
    x, y = fold.hand.centre
    length_px = max(fold.hand.width * frame.width, fold.hand.height * frame.height, 1)
    side_px = (ARMS_REACH if fold.is_body else _HAND_LENGTHS) * length_px
    return frame.crop(
        Region(x * frame.width, y * frame.height, side_px, side_px), _CROP_PX, _CROP_PX
    )
