"""Seeded scenes of people who wave both arms, or only seem to, at any range."""

import math

import numpy as np
from numpy.random import Generator

from sentinel.simulation import staging
from sentinel.simulation.actor import Actor, Route
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.arms.everyday import everyday
from sentinel.simulation.arms.script import ArmMovement
from sentinel.simulation.arms.waves import two_arm_wave
from sentinel.simulation.scene import Scene
from sentinel.simulation.sensor import Sensor

FULL_HD = (1920, 1080)

_CLEAN = Sensor()
_AFTER_S = 0.8
# In heights of the person, from their middle: how far raised arms and feet reach.
_REACH_ASIDE, _REACH_UP, _REACH_DOWN = 0.6, 0.8, 0.55


def waving(
    seed: int,
    height_px: float = 240,
    *,
    waves: int = 3,
    style: str | None = None,
    period_s: float | None = None,
    start_s: float = 1.5,
    turn_deg: float | None = None,
    elevation_deg: float | None = None,
    passers_by: int = 0,
    sensor: Sensor = _CLEAN,
    size: tuple[int, int] = FULL_HD,
) -> Scene:
    """Actor 0 waves both arms, and `scene.waves` says when. What is not given is drawn at random.

    They are `height_px` from head to foot in the picture, and turned `turn_deg` from a camera that
    is `elevation_deg` above them. `style` is a key of `waves.STYLES`.
    """
    rng = np.random.default_rng([seed, 5])
    arms = two_arm_wave(rng, waves=waves, style=style, period_s=period_s, start_s=start_s)
    duration_s = arms.duration_s + _AFTER_S
    return _staged(
        seed, rng, arms, duration_s, height_px, turn_deg, elevation_deg, passers_by, sensor, size
    )


def arm_look_alikes(
    seed: int,
    height_px: float = 240,
    *,
    duration_s: float = 15,
    kind: str | None = None,
    passers_by: int = 0,
    sensor: Sensor = _CLEAN,
    size: tuple[int, int] = FULL_HD,
) -> Scene:
    """Actor 0 keeps making movements from `everyday.EVERYDAY`, of one `kind` or of all."""
    rng = np.random.default_rng([seed, 6])
    arms = everyday(rng, duration_s, [kind] if kind else [])
    return _staged(seed, rng, arms, duration_s, height_px, None, None, passers_by, sensor, size)


def _staged(
    seed: int,
    rng: Generator,
    arms: ArmMovement,
    duration_s: float,
    height_px: float,
    turn_deg: float | None,
    elevation_deg: float | None,
    passers_by: int,
    sensor: Sensor,
    size: tuple[int, int],
) -> Scene:
    look = Appearance.random(rng)
    elevation = math.radians(rng.uniform(4, 25) if elevation_deg is None else elevation_deg)
    turn = math.radians(rng.uniform(-40, 40) if turn_deg is None else turn_deg)
    azimuth = rng.uniform(-0.35, 0.35)
    px_per_m = height_px / look.height_m / math.cos(elevation)
    aside, above = min(_REACH_ASIDE * height_px / size[0], 0.4), _REACH_UP * height_px / size[1]
    below = _REACH_DOWN * height_px / size[1]
    at = (
        rng.uniform(0.1 + aside, 0.9 - aside),
        above + rng.uniform(0.3, 0.9) * max(1 - above - below, 0),
    )
    camera = staging.view(
        np.array([0, look.height_m / 2, 0]),
        px_per_m,
        distance_m=staging.usual_distance_m(rng, px_per_m, size[0]),
        elevation=elevation,
        azimuth=azimuth,
        at=at,
        size=size,
    )
    lanes = (*staging.LANES_Z, 1.2)
    walkers = (
        staging.walker(rng, 0, lanes[rng.integers(len(lanes))], duration_s * rng.random())
        for _ in range(passers_by)
    )
    actors = (Actor(look, Route(0, 0, azimuth + turn), arms=arms), *walkers)
    return Scene(seed, duration_s, camera, staging.any_setting(rng), actors, (), sensor)
