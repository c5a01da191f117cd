"""Settings drawn at random: a floor, and a wall along x that is built of bays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.random import Generator

from sentinel.geometry import Box, Image
from sentinel.simulation.camera import Camera
from sentinel.simulation.canvas import Canvas, Colour, any_shade, shaded
from sentinel.simulation.props import Face, Prop, block, disc, door, panel, slab, upright

WALL_Z = -4.6

_BAY_M = 3.2
_TINTS = (0.88, 1.06)
_ACCENTS = (
    (176, 62, 56), (44, 104, 128), (222, 170, 66), (62, 122, 88), (58, 70, 112), (216, 124, 72),
    (232, 228, 216), (126, 84, 124),
)  # fmt: skip
_FACADES = ((176, 112, 90), (216, 200, 172), (150, 160, 168), (198, 166, 128), (226, 220, 208))
_WOOD, _GLASS, _METAL = (150, 108, 72), (92, 122, 142), (70, 74, 82)


@dataclass(frozen=True, slots=True)
class Setting:
    floor: Colour
    tile_m: float
    wall: Colour
    bay: Callable[[Generator, float], Iterator[Face]]
    """What stands against the wall from a given x."""


def paint_backdrop(name: str, camera: Camera, light: float, rng: Generator) -> Canvas:
    setting = SETTINGS[name]
    tint = rng.uniform(*_TINTS)
    canvas = Canvas(np.empty((camera.height, camera.width, 3), np.uint8))
    cv2.rectangle(
        canvas.image, (0, 0), (camera.width, camera.height), shaded(setting.wall, tint), -1
    )
    Prop(WALL_Z, _faces(setting, tint, camera, rng)).painter(camera)(canvas)
    return Canvas(_weathered(canvas.image, light, rng))


def backdrop_faces(name: str, camera: Camera, rng: Generator) -> list[Face]:
    """From the back to the front: what `paint_backdrop` paints from the same `rng`."""
    setting = SETTINGS[name]
    wall = panel((-60, 60), (0, 60), WALL_Z, setting.wall)
    return [wall, *_faces(setting, rng.uniform(*_TINTS), camera, rng)]


def _faces(setting: Setting, tint: float, camera: Camera, rng: Generator) -> list[Face]:
    picture = Box(0, 0, camera.width, camera.height)
    faces = list(_floor(setting, tint))
    lefts = np.arange(-12, 12) * _BAY_M + rng.uniform(0, _BAY_M)
    for left in sorted(lefts.tolist(), key=lambda x: -abs(x - camera.position[0])):
        outline = camera.outline(
            panel((left - 1, left + _BAY_M + 1), (-1, 9), WALL_Z, _WOOD).corners
        )
        if len(outline) and Box.around(outline).intersection(picture).area:
            faces += setting.bay(rng, left)
    return faces


def _weathered(image: Image, light: float, rng: Generator) -> Image:
    """Uneven light and a little texture, without which a codec would have nothing to do."""
    rows, columns = image.shape[:2]
    small = (columns // 3 + 1, rows // 3 + 1)
    patches = cv2.resize(rng.uniform(116, 134, (4, 6)), small, interpolation=cv2.INTER_CUBIC)
    patches = cv2.convertScaleAbs(patches + rng.uniform(-2.5, 2.5, small[::-1]))
    gain = cv2.cvtColor(cv2.resize(patches, (columns, rows)), cv2.COLOR_GRAY2RGB)
    return cast(Image, cv2.multiply(cv2.GaussianBlur(image, (3, 3), 0), gain, scale=light / 128))


def _floor(setting: Setting, tint: float) -> Iterator[Face]:
    across, deep, joint = (-60.0, 60.0), (WALL_Z, 60.0), shaded(setting.floor, tint * 0.87)
    yield slab(across, 0, deep, shaded(setting.floor, tint))
    for offset in np.arange(0, 24, setting.tile_m).tolist():
        yield slab((offset - 12, offset - 11.99), 0, (WALL_Z, 20), joint)
        yield slab((-20, 20), 0, (WALL_Z + offset, WALL_Z + offset + 0.01), joint)
    yield slab(across, 0, (WALL_Z, WALL_Z + 0.12), shaded(setting.floor, tint * 0.75))


def _any(rng: Generator, colours: tuple[Colour, ...] = _ACCENTS) -> Colour:
    return any_shade(rng, colours, (0.9, 1.08))


def _window(x: float, y: float, width: float, height: float, frame: Colour) -> Iterator[Face]:
    yield panel((x - 0.06, x + width + 0.06), (y - 0.06, y + height + 0.06), WALL_Z, frame)
    yield panel((x, x + width), (y, y + height), WALL_Z, _GLASS)
    glint = [(0.15, 0.0), (0.4, 0.0), (0.8, 1.0), (0.55, 1.0)]
    yield upright([(x + u * width, y + v * height) for u, v in glint], WALL_Z, shaded(_GLASS, 1.15))
    yield panel((x + width / 2 - 0.02, x + width / 2 + 0.02), (y, y + height), WALL_Z, frame)


def _plant(rng: Generator, x: float, height: float) -> Iterator[Face]:
    z = WALL_Z + 0.5
    yield from block((x - 0.22, x + 0.22), (0, 0.42), (z - 0.22, z + 0.22), (112, 108, 104))
    yield panel((x - 0.025, x + 0.025), (0.42, height), z, (84, 62, 44))
    for light in np.linspace(0.65, 1.25, 22).tolist():
        dx, dy = rng.normal(0, 0.11 * height, 2).clip(-0.2 * height, 0.2 * height)
        yield disc(
            x + dx, height + dy, z, height * rng.uniform(0.06, 0.11), shaded((72, 118, 62), light)
        )


def _bench(x: float, colour: Colour) -> Iterator[Face]:
    z = WALL_Z + 0.15
    for leg in (x + 0.1, x + 1.45):
        yield from block((leg, leg + 0.05), (0, 0.42), (z, z + 0.42), _METAL)
    yield panel((x, x + 1.6), (0.55, 0.85), z, colour)
    yield from block((x, x + 1.6), (0.4, 0.46), (z, z + 0.45), colour)


def _poster(rng: Generator, x: float, y: float, width: float, height: float) -> Iterator[Face]:
    yield panel((x - 0.03, x + width + 0.03), (y - 0.03, y + height + 0.03), WALL_Z, _METAL)
    yield panel((x, x + width), (y, y + height), WALL_Z, _any(rng))
    yield disc(
        x + width * rng.uniform(0.35, 0.65),
        y + height * 0.64,
        WALL_Z,
        min(width, height) / 4,
        _any(rng),
    )
    for line in (0.12, 0.24):
        right = x + width * rng.uniform(0.5, 0.9)
        yield panel(
            (x + 0.1 * width, right),
            (y + height * line, y + height * (line + 0.05)),
            WALL_Z,
            (240, 238, 230),
        )


def _street(rng: Generator, x: float) -> Iterator[Face]:
    facade, accent = _any(rng, _FACADES), _any(rng)
    yield panel((x, x + _BAY_M), (0, 12), WALL_Z, facade)
    yield panel((x, x + _BAY_M), (0, 0.4), WALL_Z, shaded(facade, 0.72))
    yield panel((x, x + 0.07), (0, 12), WALL_Z, shaded(facade, 0.6))
    yield from _window(x + 0.3, 0.7, 1.5, 1.45, shaded(accent, 0.7))
    yield from door(x + 2.0, WALL_Z, accent)
    for floor_y in (3.6, 6.2):
        for offset in (0.45, 1.85):
            yield from _window(x + offset, floor_y, 0.9, 1.4, (236, 234, 228))
    for stripe in range(10):
        left, colour = x + 0.15 + 0.29 * stripe, (238, 234, 224) if stripe % 2 else accent
        edge = [(left, 2.85, WALL_Z), (left + 0.29, 2.85, WALL_Z)]
        edge += [(left + 0.29, 2.45, WALL_Z + 0.6), (left, 2.45, WALL_Z + 0.6)]
        yield Face(np.array(edge), colour)
        yield panel((left, left + 0.29), (2.33, 2.45), WALL_Z + 0.6, shaded(colour, 0.85))
    if rng.random() < 0.5:
        yield from _plant(rng, x + rng.uniform(0.6, 1.4), rng.uniform(0.9, 1.5))


def _shop(rng: Generator, x: float) -> Iterator[Face]:
    z = WALL_Z + 0.35
    yield panel((x, x + _BAY_M), (2.3, 2.7), WALL_Z, (52, 116, 96))
    yield from block((x + 0.1, x + _BAY_M - 0.1), (0, 2.05), (WALL_Z, z), (128, 126, 124))
    for y in (0.15, 0.53, 0.91, 1.29, 1.67):
        left = x + 0.16
        while left < x + _BAY_M - 0.6:
            colour, width, height = _any(rng), rng.uniform(0.12, 0.22), rng.uniform(0.16, 0.3)
            for _ in range(2):
                yield panel((left, left + width), (y, y + height), z, colour)
                left += width + 0.025
            label = (y + height * 0.4, y + height * 0.62)
            yield panel((left - 2 * width - 0.03, left - 0.03), label, z, shaded(colour, 1.3))
        yield panel((x + 0.1, x + _BAY_M - 0.1), (y - 0.05, y), z, (236, 236, 232))


def _lobby(rng: Generator, x: float) -> Iterator[Face]:
    yield panel((x, x + _BAY_M), (0, 0.95), WALL_Z, (134, 156, 160))
    yield panel((x, x + _BAY_M), (0.95, 1.0), WALL_Z, (240, 238, 232))
    yield panel((x, x + _BAY_M), (0, 0.1), WALL_Z, _METAL)
    yield panel((x + 0.8, x + 2.4), (2.7, 2.78), WALL_Z, (255, 252, 236))
    yield from door(x + 0.15, WALL_Z, _WOOD)
    yield from _poster(rng, x + 1.7, 1.3, rng.uniform(0.6, 1.1), 0.75)
    if rng.random() < 0.5:
        yield from _bench(x + 1.4, _any(rng))
    else:
        yield from _plant(rng, x + rng.uniform(1.6, 2.6), rng.uniform(0.9, 1.2))


def _station(rng: Generator, x: float) -> Iterator[Face]:
    for y in np.arange(0.3, 4, 0.3).tolist():
        yield panel((x, x + _BAY_M), (y, y + 0.006), WALL_Z, (190, 192, 188))
    yield panel((x, x + _BAY_M), (2.25, 2.55), WALL_Z, (40, 78, 136))
    yield slab((x, x + _BAY_M), 0, (1.6, 1.85), (220, 186, 70))
    for offset in (0.7, 1.9):
        yield from _poster(rng, x + offset, 0.95, 0.85, 1.15)
    yield from block((x, x + 0.36), (0, 12), (WALL_Z, WALL_Z + 0.3), (150, 154, 160))
    if rng.random() < 0.6:
        yield from _bench(x + 0.9, _WOOD)


SETTINGS = {
    "street": Setting((164, 160, 154), 0.8, (200, 194, 184), _street),
    "shop": Setting((206, 202, 192), 0.6, (228, 224, 214), _shop),
    "lobby": Setting((186, 172, 152), 0.9, (224, 218, 204), _lobby),
    "station": Setting((138, 140, 144), 0.7, (218, 220, 214), _station),
}
