"""The exam that recognition is scored on: in every scene, actor 0 folds three times.

The ranges here are requirements. Easing one to suit a model makes the figures meaningless.
"""

import math
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from sentinel.simulation import staging
from sentinel.simulation.actor import Actor, Route
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.canvas import any_shade
from sentinel.simulation.choreography import Fold, Movement
from sentinel.simulation.movements import signal
from sentinel.simulation.props import car, doorway
from sentinel.simulation.scene import Scene
from sentinel.simulation.scenes import hand_position, joined, signalling
from sentinel.simulation.sensor import Sensor

Options = Callable[[Generator, float], dict[str, Any]]
"""From a generator and the hand's length in pixels, the arguments that `signalling` is given."""

_CAR_PAINTS = ((170, 44, 44), (44, 66, 116), (206, 208, 212), (52, 54, 58), (72, 110, 96))


def _scene(name: str, options: Options, seed: int, hand_px: float) -> Scene:
    # The name is part of the seed, so that conditions do not share their people.
    rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
    while True:
        usual = {
            "movement": signal(rng, fold_s=rng.uniform(0.2, 0.7)),
            "sensor": _sensor(rng),
            "bystanders": int(rng.choice(3, p=[0.5, 0.4, 0.1])),
        }
        arguments: dict[str, Any] = usual | options(rng, hand_px)
        scene = signalling(int(rng.integers(2**31)), hand_px=hand_px, **arguments)
        times = scene.frame_times()
        if all(_is_on_film(fold, times) for fold in scene.signals[0].folds):
            return scene


def _is_on_film(fold: Fold, times: list[float]) -> bool:
    """Nobody can see a fold whose tucked or folded pose falls between two frames."""
    slack_s = 0.25 * (fold.closed_s - fold.start_s)
    poses = (
        (fold.start_s - 0.15, fold.start_s + slack_s),
        (fold.closed_s - slack_s, fold.released_s),
    )
    return all(any(first <= time_s <= last for time_s in times) for first, last in poses)


def _sensor(rng: Generator, **settings: Any) -> Sensor:
    return replace(Sensor(crf=int(rng.integers(21, 28))), **settings)


def _quick_signal(rng: Generator, slowest_s: float, lead_s: float | None = None) -> Movement:
    fold_s, pause_s = rng.uniform(0.1, slowest_s), rng.uniform(0.12, 0.25)
    return signal(rng, fold_s=fold_s, pause_s=pause_s, lead_s=lead_s)


def _either_way(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


def _crossing(rng: Generator, scene: Scene) -> Scene:
    """One person passes in front between two folds, and two pass behind at any time."""
    folds = scene.signals[0].folds
    gap = rng.integers(2)
    passes = [(rng.uniform(0.7, 1.0), (folds[gap].closed_s + folds[gap + 1].start_s) / 2)]
    passes += [(z, rng.uniform(folds[0].start_s, folds[2].closed_s)) for z in staging.LANES_Z[:2]]
    hand = hand_position(scene.actors[0], folds[0].start_s)
    walkers = (
        staging.walker(rng, staging.x_in_line(scene.camera, hand, z), z, at_s) for z, at_s in passes
    )
    return joined(scene, *walkers)


def _in_a_car(rng: Generator, scene: Scene) -> Scene:
    paint = any_shade(rng, _CAR_PAINTS)
    return replace(scene, props=car(paint, glass_opacity=rng.uniform(0.1, 0.3)))


def _behind_someone(rng: Generator, scene: Scene) -> Scene:
    z = rng.uniform(0.55, 0.85)
    x = staging.x_in_line(scene.camera, np.zeros(3), z) + rng.uniform(-0.18, 0.18)
    return joined(scene, Actor(Appearance.random(rng), Route(x, z, rng.uniform(-0.5, 0.5))))


def _stepping_out(rng: Generator, scene: Scene) -> Scene:
    """From behind a door, and still coming to a stop when the first fold starts."""
    actor, z, towards = scene.actors[0], 0.45, _either_way(rng)
    stops_s = scene.signals[0].folds[0].start_s + 0.25
    velocity = (-towards * rng.uniform(1.2, 1.6), 0.0)
    route = replace(actor.route, velocity=velocity, at_s=stops_s - 0.25, stops_s=stops_s)
    edge_x = staging.x_in_line(scene.camera, np.zeros(3), z) + towards * rng.uniform(0.35, 0.6)
    wall = doorway(edge_x, towards, z, (206, 202, 190), (128, 92, 66))
    return replace(scene, actors=(replace(actor, route=route),), props=(wall,))


_OPTIONS: dict[str, Options] = {
    "plain": lambda rng, _: {"side": "right"},
    "left_hand": lambda rng, _: {"side": "left"},
    "camera_above": lambda rng, _: {"elevation_deg": rng.uniform(20, 45)},
    "camera_aside": lambda rng, _: {"turn_deg": rng.uniform(20, 45) * _either_way(rng)},
    "walking": lambda rng, _: {"speed": rng.uniform(0.8, 1.4)},
    "fast_folds": lambda rng, _: {"movement": _quick_signal(rng, 0.2)},
    "slow_folds": lambda rng, _: {"movement": signal(rng, fold_s=rng.uniform(1.0, 2.0))},
    "8_fps": lambda rng, _: {"sensor": _sensor(rng, fps=8)},
    "30_fps": lambda rng, _: {"sensor": _sensor(rng, fps=30)},
    "dropped_frames": lambda rng, _: {"sensor": _sensor(rng, dropped_share=rng.uniform(0.1, 0.3))},
    "infrared": lambda rng, _: {
        "sensor": _sensor(rng, infrared=True, blur_px=0.6, noise=rng.uniform(2, 5))
    },
    "low_light": lambda rng, _: {
        "sensor": _sensor(rng, exposure=rng.uniform(0.15, 0.35), noise=rng.uniform(2, 4))
    },
    "blur": lambda rng, hand_px: {
        "sensor": _sensor(rng, blur_px=rng.uniform(0.9, 1.5) * math.sqrt(hand_px / 32))
    },
    "heavy_compression": lambda rng, _: {"sensor": _sensor(rng, crf=int(rng.integers(35, 41)))},
    "dark_skin": lambda rng, _: {"skin_tone": rng.uniform(0.8, 1.0)},
    "light_skin": lambda rng, _: {"skin_tone": rng.uniform(0.0, 0.2)},
    "people_crossing": lambda rng, _: {
        "movement": signal(rng, fold_s=rng.uniform(0.3, 0.7), pause_s=rng.uniform(0.4, 0.7)),
        "arrange": _crossing,
    },
    "waist_height": lambda rng, _: {"hold": "waist"},
    "car_window": lambda rng, _: {
        "hold": "window",
        "seated": True,
        "setting": "street",
        "elevation_deg": rng.uniform(2, 14),
        "arrange": _in_a_car,
    },
    "behind_someone": lambda rng, _: {"hold": "aside", "arrange": _behind_someone},
    "just_appeared": lambda rng, _: {
        "movement": _quick_signal(rng, 0.3, lead_s=0.1),
        "start_s": 1.3,
        "arrange": _stepping_out,
    },
}

CONDITIONS: dict[str, Callable[[int, float], Scene]] = {
    name: partial(_scene, name, options) for name, options in _OPTIONS.items()
}
"""Each takes a seed and the hand's length in pixels."""
