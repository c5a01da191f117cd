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


def _with_walkers(scene: Scene, *passes: tuple[float, float, float]) -> Scene:
    """Each is a lane's z, the time of passing the picture's middle, and a speed."""
    rng = np.random.default_rng(scene.seed)
    walkers = (
        staging.walker(rng, staging.x_in_line(scene.camera, np.zeros(3), z), z, at_s, speed)
        for z, at_s, speed in passes
    )
    return joined(scene, *walkers)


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
    scene = look_alikes(1, _LOOP_S, hand_px=52, people=1, kind="wave", setting="lobby")
    return _with_walkers(scene, (-2.1, 7, 1.3))


def _street() -> Scene:
    scene = passers_by(1, _LOOP_S, hand_px=36, people=0, setting="street")
    return _with_walkers(scene, (0, 3.6, 1.4), (-2.1, 7, -1.2), (-0.8, 10, 1.4))


def _platform() -> Scene:
    scene = look_alikes(2, _LOOP_S, hand_px=44, kind="explain", setting="station")
    return _with_walkers(scene, (-2.1, 7, -1.4))


DEMO_SCENES = (
    DemoScene("shop", "Shop", "Ground floor, by the shelves", _shop),
    DemoScene("lobby", "Lobby", "Main entrance", _lobby),
    DemoScene("street", "Street", "North pavement", _street),
    DemoScene("platform", "Platform", "Platform 2", _platform),
)
