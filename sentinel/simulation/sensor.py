"""What a camera does to the picture: its rate, optics, noise and compression."""

import functools
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Image

_GRAIN_PX = 512
# Near infrared is closest to red, and lifts dark skin and most dyes.
_INFRARED_WEIGHTS, _INFRARED_GAMMA = (0.7, 0.25, 0.05), 0.7


@dataclass(frozen=True, slots=True)
class Sensor:
    fps: float = 15.0
    dropped_share: float = 0.0
    crf: int = 23
    """H.264's constant rate factor: 23 is clean, and 35 or more is heavy."""
    blur_px: float = 0.0
    exposure: float = 1.0
    noise: float = 0.0
    """Standard deviation, in 8-bit levels."""
    infrared: bool = False

    def frame_times(self, duration_s: float, seed: int) -> list[float]:
        """Frames are lost in runs of one to three, as they are on a poor link."""
        rng = np.random.default_rng(seed)
        count = round(duration_s * self.fps)
        kept = np.ones(count, bool)
        while (~kept).sum() < self.dropped_share * (count - 1):
            start = rng.integers(1, count)
            stop = start + rng.integers(1, 4)
            if kept[start - 1 : stop + 1].all() or self.dropped_share > 0.4:
                kept[start:stop] = False
        return cast(list[float], (np.flatnonzero(kept) / self.fps).tolist())

    def develop(self, image: Image, seed: tuple[int, ...]) -> Image:
        picture: cv2.typing.MatLike = image
        if self.infrared:
            picture = cv2.transform(picture, np.array([_INFRARED_WEIGHTS]))
            curve = 255 * np.linspace(0, 1, 256) ** _INFRARED_GAMMA
            picture = cv2.LUT(picture, curve.astype(np.uint8))
        if self.blur_px:
            picture = cv2.GaussianBlur(picture, (0, 0), self.blur_px)
        if self.exposure != 1:
            picture = cv2.convertScaleAbs(picture, alpha=self.exposure)
        if self.noise:
            self._add_noise(cast(Image, picture), np.random.default_rng(seed))
        return cast(Image, cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if self.infrared else picture)

    def _add_noise(self, image: Image, rng: np.random.Generator) -> None:
        """Tiles cut at random from one sheet, since drawing a frame of fresh noise is slow."""
        grain = _grain(round(self.noise, 1), image.shape[2:])
        for top in range(0, image.shape[0], _GRAIN_PX // 2):
            for left in range(0, image.shape[1], _GRAIN_PX // 2):
                tile = image[top : top + _GRAIN_PX // 2, left : left + _GRAIN_PX // 2]
                y, x = rng.integers(_GRAIN_PX // 2, size=2)
                cut = grain[y : y + tile.shape[0], x : x + tile.shape[1]]
                tile[:] = cv2.addWeighted(tile, 1, cut, 1, -128)


@functools.cache
def _unit_grain(channels: tuple[int, ...]) -> NDArray[np.float32]:
    return np.random.default_rng(0).standard_normal((_GRAIN_PX, _GRAIN_PX, *channels), np.float32)


@functools.lru_cache(maxsize=4)
def _grain(noise: float, channels: tuple[int, ...]) -> Image:
    return cast(Image, cv2.convertScaleAbs(_unit_grain(channels), alpha=noise, beta=128))
