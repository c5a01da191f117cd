"""The cameras of the demo. Each scene starts and ends with arms down, so that it loops."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sentinel.simulation import staging
from sentinel.simulation.movements import signal
from sentinel.simulation.scene import Scene
from sentinel.simulation.scenes import joined, look_alikes, passers_by, signalling

_LOOP_S = 14.0


class DemoScene(NamedTuple):
    camera_id: str
    name: str
    location: str
    scene: Callable[[], Scene]


def _with_walker(scene: Scene, speed: float) -> Scene:
    rng = np.random.default_rng(scene.seed)
    z = staging.LANES_Z[1]
    x = staging.x_in_line(scene.camera, np.zeros(3), z)
    return joined(scene, staging.walker(rng, x, z, _LOOP_S / 2, speed))


def _shop() -> Scene:
    movement = signal(np.random.default_rng(1), fold_s=0.35, pause_s=0.38, reopens=True, lead_s=0.6)
    scene = signalling(
        8,
        hand_px=80,
        movement=movement,
        side="right",
        hold="shoulder",
        elevation_deg=8,
        turn_deg=5,
        setting="shop",
    )
    return replace(scene, duration_s=_LOOP_S)


def _lobby() -> Scene:
    return _with_walker(
        look_alikes(1, _LOOP_S, hand_px=52, people=1, kind="wave", setting="lobby"), 1.3
    )


def _street() -> Scene:
    return passers_by(1, _LOOP_S, hand_px=34, people=3, setting="street")


def _platform() -> Scene:
    return _with_walker(
        look_alikes(2, _LOOP_S, hand_px=44, kind="explain", setting="station"), -1.4
    )


DEMO_SCENES = (
    DemoScene("shop", "Shop", "Ground floor, by the shelves", _shop),
    DemoScene("lobby", "Lobby", "Main entrance", _lobby),
    DemoScene("street", "Street", "North pavement", _street),
    DemoScene("platform", "Platform", "Platform 2", _platform),
)
