"""An uncooled thermal camera. People are painted as ever, in greys that stand for warmth."""

from dataclasses import replace
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator

from sentinel.simulation.appearance import Appearance, Gear
from sentinel.simulation.backdrops import paint_backdrop
from sentinel.simulation.canvas import Canvas, Colour
from sentinel.simulation.imaging.depth_map import Map
from sentinel.simulation.scene import Scene

_ZERO_CELSIUS_K = 273.15
_AIR_C, _SKIN_C = (20.0, 28.0), 34.5
# The greys of air and of skin. Shading then cools a limb's edges, as a slanting view does.
_AIR_LEVEL, _SKIN_LEVEL = 50, 240
_NOISE_K, _COLUMN_NOISE_K, _BLUR_PX = 0.07, 0.03, 0.8
_SHARE_OF_VISIBLE_EXTINCTION = 0.04
_LEAST_SPAN_K = 8.0


class ThermalCamera:
    """16 bits are hundredths of a kelvin. 8 bits are stretched to each frame's range."""

    def __init__(
        self, scene: Scene, bits: Literal[8, 16] = 16, hot: Literal["white", "black"] = "white"
    ) -> None:
        rng = np.random.default_rng([scene.seed, 8])
        self._bits, self._hot = bits, hot
        self._air_c = rng.uniform(*_AIR_C)
        self._backdrop = _backdrop(scene, rng)
        self._columns_k = rng.normal(0, _COLUMN_NOISE_K, scene.width).astype(np.float32)
        actors = (replace(one, appearance=_warm(one.appearance, rng)) for one in scene.actors)
        props = (
            replace(prop, faces=[replace(face, colour=_grey(0.0)) for face in prop.faces])
            for prop in scene.props
        )
        self._scene = replace(scene, actors=tuple(actors), props=tuple(props))

    def celsius(self, time_s: float) -> Map:
        scene, canvas = self._scene, Canvas(self._backdrop.copy())
        scene.paint_people(time_s, canvas)
        levels = cv2.GaussianBlur(canvas.image[..., 0].astype(np.float32), (0, 0), _BLUR_PX)
        warmth_k = (levels - _AIR_LEVEL) * ((_SKIN_C - self._air_c) / (_SKIN_LEVEL - _AIR_LEVEL))
        if scene.smoke:
            thickness = scene.smoke.thickness(scene.depths_m(time_s), time_s)
            warmth_k *= np.exp(-_SHARE_OF_VISIBLE_EXTINCTION * thickness)
        rng = np.random.default_rng([scene.seed, abs(round(time_s * 1000))])
        noise_k = _NOISE_K * rng.standard_normal(levels.shape, np.float32) + self._columns_k
        celsius: Map = self._air_c + warmth_k + noise_k
        return celsius

    def render(self, time_s: float) -> Map:
        celsius = self.celsius(time_s)
        if self._bits == 16:
            picture = np.rint((celsius + _ZERO_CELSIUS_K) * 100).astype(np.uint16)
        else:
            coldest, span_k = celsius.min(), max(np.ptp(celsius), _LEAST_SPAN_K)
            picture = np.rint((celsius - coldest) * (255 / span_k)).astype(np.uint8)
        shown: Map = picture if self._hot == "white" else ~picture
        return shown


def _grey(warmth: float) -> Colour:
    """From 0, as warm as the air, to 1, as warm as a face."""
    level = _AIR_LEVEL + warmth * (_SKIN_LEVEL - _AIR_LEVEL)
    return level, level, level


def _warm(look: Appearance, rng: Generator) -> Appearance:
    """Clothes let about half of the body's warmth show, and protective gear far less."""
    skin, hair, top, trousers, shoes = map(
        _grey, rng.uniform([0.9, 0.4, 0.45, 0.4, 0.25], [1.0, 0.7, 0.75, 0.65, 0.45])
    )
    gloves, helmet, suit, mask = map(
        _grey, rng.uniform([0.25, 0.12, 0.22, 0.25], [0.5, 0.3, 0.42, 0.4])
    )
    worn = look.gear
    gear = Gear(
        worn.gloves and gloves,
        worn.helmet and helmet,
        worn.suit and suit,
        worn.mask and mask,
        stripes=_grey(0.2),
        visor=_grey(0.2),
    )
    return replace(
        look,
        skin=skin,
        palm=skin,
        hair=hair,
        top=gear.suit or top,
        shirt=look.shirt and _grey(0.8),
        trousers=gear.suit or trousers,
        shoes=shoes,
        gear=gear,
    )


def _backdrop(scene: Scene, rng: Generator) -> Map:
    """Materials differ a little, and draughts and heating leave warm and cool patches."""
    colours = paint_backdrop(scene.setting, scene.camera, 1.0, np.random.default_rng(scene.seed))
    grey = cv2.cvtColor(colours.image, cv2.COLOR_RGB2GRAY)
    materials = np.interp(grey, np.linspace(0, 255, 7), rng.normal(0, 12, 7))
    patches = cv2.resize(rng.normal(0, 6, (4, 5)), grey.shape[::-1], interpolation=cv2.INTER_CUBIC)
    levels = (_AIR_LEVEL + materials + patches).clip(0, 255).astype(np.uint8)
    return cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB)
