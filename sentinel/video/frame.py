"""A decoded picture, kept as YUV planes so that only the parts in use are ever converted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, cast

import cv2
import numpy as np

from sentinel.geometry import Box, Floats, Image, Region
from sentinel.video.levels import Counts, Levels


def yuv_to_rgb(*, bt709: bool, full_range: bool) -> Floats:
    """The 3x4 affine map from 8-bit Y, Cb and Cr to RGB."""
    red, blue = (0.2126, 0.0722) if bt709 else (0.299, 0.114)
    green = 1 - red - blue
    from_cr, from_cb = 2 * (1 - red), 2 * (1 - blue)
    linear = np.array(
        [[1, 0, from_cr], [1, -blue * from_cb / green, -red * from_cr / green], [1, from_cb, 0]]
    )
    if not full_range:
        linear = linear * [255 / 219, 255 / 224, 255 / 224]
    return np.column_stack([linear, -linear @ [0 if full_range else 16, 128, 128]])


@dataclass(frozen=True, slots=True)
class Planes:
    """Upright Y, Cb and Cr planes, each of any size, covering the same picture."""

    y: Image
    cb: Image
    cr: Image
    to_rgb: Floats

    @classmethod
    def of_grey(cls, grey: Image) -> Self:
        colourless = np.full_like(grey, 128)
        return cls(grey, colourless, colourless, yuv_to_rgb(bt709=False, full_range=True))


class Frame:
    """`width` and `height` are those of the picture as shown: upright, with square pixels."""

    def __init__(
        self,
        time_s: float,
        width: int,
        height: int,
        load: Callable[[], Planes],
        counts: Counts | None = None,
    ) -> None:
        self.time_s = time_s
        self.width = width
        self.height = height
        self.counts = counts
        """Of a 16-bit grey picture, its own numbers, upright. The planes show them in 8 bits."""
        self._load = load

    @classmethod
    def from_rgb(cls, time_s: float, image: Image) -> Self:
        y, cr, cb = cast(list[Image], cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb)))
        planes = Planes(y, cb, cr, yuv_to_rgb(bt709=False, full_range=True))
        return cls(time_s, image.shape[1], image.shape[0], lambda: planes)

    @classmethod
    def from_counts(cls, time_s: float, counts: Counts) -> Self:
        return cls(time_s, counts.shape[1], counts.shape[0], lambda: shown_alone(counts), counts)

    @cached_property
    def planes(self) -> Planes:
        return self._load()

    def copy(self) -> Frame:
        """For keeping: a decoder's pool of buffers grows with each one held, and never shrinks."""
        own = self.planes
        planes = Planes(own.y.copy(), own.cb.copy(), own.cr.copy(), own.to_rgb)
        counts = None if self.counts is None else self.counts.copy()
        return Frame(self.time_s, self.width, self.height, lambda: planes, counts)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    def crop(self, region: Region, width: int, height: int) -> Image:
        """`region` resampled to an RGB image of the given size, black outside the picture."""
        planes = self.planes
        y = self._sample(planes.y, region, width, height, 0)
        cb, cr = (
            self._sample(plane, region, width, height, 128) for plane in (planes.cb, planes.cr)
        )
        return cast(Image, cv2.transform(cv2.merge([y, cb, cr]), planes.to_rgb))

    def grey(self, region: Region, width: int, height: int) -> Image:
        """Like `crop`, of the brightness alone."""
        return self._sample(self.planes.y, region, width, height, 0)

    def scaled(self, max_width: int) -> Image:
        """The whole picture in RGB, shrunk if it is wider than `max_width`."""
        width = min(max_width, self.width)
        return self.crop(
            Region.of(self.box), width, max(round(self.height * width / self.width), 1)
        )

    def _sample(self, plane: Image, region: Region, width: int, height: int, fill: int) -> Image:
        # Plain numbers, since on arrays this small NumPy would cost more than the warp.
        across, down = plane.shape[1] / self.width, plane.shape[0] / self.height
        (xx, xy, x), (yx, yy, y) = region.matrix.tolist()
        xx, xy, x = xx * across / width, xy * across / height, x * across
        yx, yy, y = yx * down / width, yy * down / height, y * down
        # A warp reads only the nearest pixels, so a strong reduction is averaged first.
        step = 2 * int(math.hypot(xx, yx) / 2 + 1e-6)
        if step >= 2:
            bounds = region.bounds.intersection(self.box)
            x1, y1 = int(bounds.x1 * across), int(bounds.y1 * down)
            columns = min(
                math.ceil((bounds.x2 * across - x1) / step), (plane.shape[1] - x1) // step
            )
            rows = min(math.ceil((bounds.y2 * down - y1) / step), (plane.shape[0] - y1) // step)
            if min(columns, rows) > 0:
                plane = _shrink(
                    plane[y1 : y1 + rows * step, x1 : x1 + columns * step], columns, rows
                )
                xx, xy, x, yx, yy, y = (each / step for each in (xx, xy, x - x1, yx, yy, y - y1))
        # OpenCV puts whole coordinates at pixel centres; ours are at pixel corners.
        matrix = np.array([[xx, xy, x + (xx + xy - 1) / 2], [yx, yy, y + (yx + yy - 1) / 2]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cast(
            Image, cv2.warpAffine(plane, matrix, (width, height), flags=flags, borderValue=(fill,))
        )


def shown_alone(counts: Counts) -> Planes:
    """For a still. Moving pictures need one `Levels` between them."""
    return Planes.of_grey(Levels().show(counts, 0.0))


def _shrink(plane: Image, width: int, height: int) -> Image:
    """Averages 16 pixels at most for each that it gives, so a large picture costs no more."""
    if plane.shape != (2 * height, 2 * width):
        plane = cast(Image, cv2.resize(plane, (2 * width, 2 * height)))
    return cast(Image, cv2.resize(plane, (width, height), interpolation=cv2.INTER_AREA))
