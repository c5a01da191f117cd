"""Depth clips. No hand model reads them, so each is taken whole, in time and in extent."""

from functools import lru_cache
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from sentinel.errors import SentinelError
from sentinel.geometry import Box, Floats, Image
from sentinel.gestures.inputs import CROP_PX, VIEW_PX
from sentinel.training.data.cache import cached, fingerprint
from sentinel.training.data.clip import Clip

_CLIPS_IN_MEMORY = 4096


class DepthReader:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self.read = lru_cache(_CLIPS_IN_MEMORY)(self._read)

    def _read(self, clip: Clip) -> Image:
        """Of shape (frames, size, size, 1). 0 stays 0, for no reading, and nearer is brighter."""
        key = fingerprint(clip.identity(), "depth")
        arrays = cached(self._cache, key, lambda: {"crops": _shrink(_distances(clip))})
        return arrays["crops"]


def spread(crops: Image, frames: int, start: float = 0.0, end: float = 1.0) -> Image:
    """That many frames, evenly from one share of the clip to another."""
    rows = np.rint(np.linspace(start, end, frames) * (len(crops) - 1)).astype(int)
    return cast(Image, crops[rows])


def _distances(clip: Clip) -> Floats:
    try:
        if clip.path.suffix == ".npy":
            distances = np.load(clip.path).astype(np.float32)
        else:
            distances = np.array([f.scaled(320)[..., 0] for f in clip.frames()], np.float32)
    except ValueError, EOFError:
        distances = np.zeros(0)
    distances = np.nan_to_num(distances, posinf=0)
    if distances.ndim != 3 or not (distances > 0).any():
        raise SentinelError(
            f'"{clip}" holds no depth images. Give a grey video, or an array of shape '
            "(frames, rows, columns), with 0 where there is no reading."
        )
    return np.asarray(distances)


def _shrink(distances: Floats) -> Image:
    valid = distances > 0
    near, far = np.quantile(distances[valid], [0.005, 0.98])
    closeness = (np.clip((far - distances) / max(far - near, 1e-6), 0, 1) * 191 + 64) * valid
    box = Box.around(np.argwhere(valid.any(axis=0))[:, ::-1].astype(float))
    side = round((max(box.width, box.height) + 1) * CROP_PX / VIEW_PX)
    x, y = box.centre
    shift = np.array([[1, 0, side / 2 - x], [0, 1, side / 2 - y]])
    squares = (cv2.warpAffine(each.astype(np.uint8), shift, (side, side)) for each in closeness)
    size = CROP_PX, CROP_PX
    shrunk = [cv2.resize(square, size, interpolation=cv2.INTER_AREA) for square in squares]
    return np.array(shrunk, np.uint8)[..., None]
