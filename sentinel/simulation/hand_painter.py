"""Paints a hand from a depth map of its flesh, whose slopes give shading and steps give shadow."""

import functools
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sentinel.geometry import Box, Floats
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.canvas import SUBPIXEL_BITS, Canvas, Colour
from sentinel.simulation.hand_flesh import BACK, FADED, NAIL, PALM, Capsules, Flesh

Map = NDArray[Any]

# A surface map packs depth, in whole steps, with the skin's code as the fraction. One maximum
# then keeps both for whatever is nearest.
_STEPS_PER_PX = 8
_EMPTY = -30000.0


def paint_hand(
    canvas: Canvas, hand: Flesh, look: Appearance, light: Floats, detail_px: int
) -> None:
    """Small hands are drawn enlarged, to about `detail_px` long, and averaged down."""
    ends = np.concatenate([hand.palm.ends, hand.digits.ends]).reshape(-1, 3)
    part = canvas.part(Box.around(ends[:, :2]).padded(0.12 * hand.length_px + 1))
    if part is None:
        return
    zoom = min(max(round(detail_px / hand.length_px), 1), 3)
    rows, columns = part.image.shape[:2]
    size, origin = (rows * zoom, columns * zoom), np.array([part.left, part.top, 0])
    length = hand.length_px * zoom

    palm = _smoothed(_surface(hand.palm, origin, zoom, size), 0.025 * length)
    surface = np.maximum(palm, _surface(hand.digits, origin, zoom, size))
    steps = np.floor(surface)
    codes: Map = cv2.convertScaleAbs(surface - steps, alpha=255)
    depth = np.maximum(steps / _STEPS_PER_PX, float(ends[:, 2].min() * zoom - 0.1 * length))
    brightness = _lit(depth, (surface > _EMPTY).astype(np.float32), light, length)
    brightness *= _creased(depth, (hand.creases - origin) * zoom, length)

    colours = _palette(*look.hand_colours).take(codes, axis=0)
    colours *= cv2.merge([brightness, brightness, brightness, np.ones_like(brightness)])
    sprite: Map = cv2.GaussianBlur(colours, (3, 3), 0.6)
    sprite = cv2.resize(sprite, (columns, rows), interpolation=cv2.INTER_AREA)
    behind = part.image * cv2.cvtColor(1 - sprite[..., 3], cv2.COLOR_GRAY2RGB)
    part.image[:] = cv2.convertScaleAbs(behind + cv2.cvtColor(sprite, cv2.COLOR_RGBA2RGB))


def _surface(capsules: Capsules, origin: Floats, zoom: int, size: tuple[int, int]) -> Map:
    """Traces all the capsules at once, each in a patch of its own, and keeps the nearest."""
    ends, radii = (capsules.ends - origin) * zoom, capsules.radii * zoom
    low = np.floor((ends[..., :2] - radii[..., None]).min(axis=1))
    span = ((ends[..., :2] + radii[..., None]).max(axis=1) - low).max(axis=0) + 1
    columns, rows = np.minimum(span, size[::-1]).astype(int).tolist()
    corners = np.minimum(np.maximum(low, 0), (size[1] - columns, size[0] - rows))

    axis = ends[:, 1] - ends[:, 0]
    axis[:, 0] += 1e-3
    flat = np.hypot(axis[:, 0], axis[:, 1])
    cos, sin = axis[:, 0] / flat, axis[:, 1] / flat
    tilt = axis[:, 2] / np.hypot(flat, axis[:, 2])
    pad_x, pad_y, pad_z = 0.45 * capsules.pads.T / radii.mean(axis=1)
    numbers = [
        *(corners + 0.5 - ends[:, 0, :2]).T, cos, sin, flat, tilt,
        ends[:, 0, 2], axis[:, 2], radii[:, 0], radii[:, 1] - radii[:, 0], radii.mean(axis=1),
        capsules.codes[:, 0], capsules.codes[:, 1] - capsules.codes[:, 0],
        pad_x * cos + pad_y * sin, pad_y * cos - pad_x * sin, pad_z,
        0.15 * capsules.pads.any(axis=1),
    ]  # fmt: skip
    patches = _trace(np.array(numbers, np.float32)[..., None, None], rows, columns)

    surface = np.full(size, _EMPTY, np.float32)
    for (x, y), patch in zip(corners.astype(int).tolist(), patches, strict=True):
        area = surface[y : y + rows, x : x + columns]
        np.maximum(area, patch, out=area)
    return surface


def _trace(numbers: Map, rows: int, columns: int) -> Map:
    left, top, cos, sin, length, tilt, z, climb, radius, taper, mean_radius = numbers[:11]
    code, fade, pad_along, pad_aside, pad_z, wrap = numbers[11:]
    x = left + np.arange(columns, dtype=np.float32)
    y = top + np.arange(rows, dtype=np.float32)[:, None]
    along, aside = x * cos + y * sin, y * cos - x * sin
    aside_squared = aside * aside
    # A capsule is a sliding ball. Where it is tilted, the ball that a ray meets first is uphill.
    uphill = tilt * np.sqrt((mean_radius * mean_radius - aside_squared).clip(0, 1e9))
    share = ((along + uphill) / length).clip(0, 1)
    along -= share * length
    height_squared = np.square(radius + share * taper) - aside_squared - along * along
    height = np.sqrt(np.abs(height_squared))
    palm_side = (along * pad_along + aside * pad_aside + height * pad_z + wrap).clip(0, PALM - BACK)
    packed = (
        np.floor((z + share * climb + height) * _STEPS_PER_PX) + code + share * fade + palm_side
    )
    packed[height_squared <= 0] = _EMPTY
    return cast(Map, packed)


def _blurred(values: Map, sigma: float) -> Map:
    width = 2 * round(1.5 * sigma) + 1
    return cv2.blur(values, (width, width))


def _smoothed(surface: Map, sigma: float) -> Map:
    """Melts the palm's capsules into one."""
    inside = surface > _EMPTY
    steps = np.floor(surface)
    weight = _blurred(inside.astype(np.float32), sigma) + 1e-6
    depth, codes = (
        _blurred(values * inside, sigma) / weight for values in (steps, surface - steps)
    )
    return np.where(inside | (weight > 0.55), np.floor(depth) + codes, np.float32(_EMPTY))


def _lit(depth: Map, inside: Map, light: Floats, length: float) -> Map:
    soft = cv2.GaussianBlur(depth, (3, 3), 0)
    slope_x, slope_y = (
        cv2.Sobel(soft, cv2.CV_32F, dx, 1 - dx, ksize=1, scale=0.5).clip(-2, 2) for dx in (1, 0)
    )
    x, y, z = light.tolist()
    upright = 1 / np.sqrt(1 + slope_x * slope_x + slope_y * slope_y)
    diffuse = ((z - x * slope_x - y * slope_y) * upright).clip(0, 1)

    # Whatever stands above a point, on the side that the light comes from, shades it.
    anchor_reach = round(0.06 * length) + 1
    box = (2 * anchor_reach + 1,) * 2
    anchor = (round(anchor_reach * (1 - 0.8 * x)), round(anchor_reach * (1 - 0.8 * y)))
    around = cv2.blur(depth * inside, box, anchor=anchor) / (
        cv2.blur(inside, box, anchor=anchor) + 1e-6
    )
    shadow = ((around - depth) / (0.06 * length)).clip(0, 1)
    return cast(Map, (0.56 + 0.36 * diffuse + 0.14 * upright) * (1 - 0.36 * shadow))


def _creased(depth: Map, creases: Floats, length: float) -> Map:
    rows, columns = depth.shape
    x, y, z = creases.transpose(2, 0, 1)
    skin = depth[y.clip(0, rows - 1).astype(int), x.clip(0, columns - 1).astype(int)]
    showing = creases[(np.abs(skin - z) < 0.075 * length).all(axis=1), :, :2]
    ink = np.zeros(depth.shape, np.uint8)
    lines = list(Canvas(ink).fixed_point(showing))
    cv2.polylines(ink, lines, False, (255,), 1, cv2.LINE_AA, SUBPIXEL_BITS)
    return 1 - ink * np.float32(min(length / 100, 1.5) * 0.16 / 255)


@functools.lru_cache(maxsize=32)
def _palette(skin: Colour, palm: Colour, nail: Colour) -> Map:
    """Premultiplied RGBA for each of the 256 codes."""
    stops = [FADED, BACK - 0.06, BACK, PALM, NAIL - 0.02]
    colours = np.array([(0, 0, 0, 0), (*skin, 1), (*skin, 1), (*palm, 1), (*nail, 1)])
    codes = np.linspace(0, 1, 256)
    return np.column_stack([np.interp(codes, stops, c) for c in colours.T]).astype(np.float32)
