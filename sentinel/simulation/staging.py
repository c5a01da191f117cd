"""Places the camera and the cast. The main actor is near the origin and the camera towards +z."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from sentinel.geometry import Floats
from sentinel.simulation.actor import RAISE_S, SIDES, Actor, Performance, Route, Side
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.backdrops import SETTINGS
from sentinel.simulation.camera import Camera
from sentinel.simulation.choreography import Movement, Triple
from sentinel.simulation.movements import look_alike

SIZE = (1280, 720)
LANES_Z = (-1.3, -2.1, -2.9, -3.5)


@dataclass(frozen=True, slots=True)
class Hold:
    """The bounds of a right wrist's place in the body's frame, and of its turn in degrees."""

    wrist: tuple[Triple, Triple]
    turn: tuple[Triple, Triple]


HOLDS = {
    "shoulder": Hold(((-0.38, 1.3, 0.17), (-0.22, 1.52, 0.3)), ((-8, -12, -12), (10, 12, 16))),
    "chest": Hold(((-0.24, 1.16, 0.24), (-0.06, 1.3, 0.33)), ((-5, -12, -25), (12, 12, 8))),
    "high": Hold(((-0.42, 1.55, 0.08), (-0.26, 1.74, 0.24)), ((-5, -12, -12), (12, 12, 16))),
    "waist": Hold(((-0.3, 0.95, 0.2), (-0.1, 1.06, 0.28)), ((5, -12, -55), (28, 12, 45))),
    "aside": Hold(((-0.56, 1.3, 0.08), (-0.5, 1.48, 0.16)), ((-5, -10, 10), (8, 10, 32))),
    "window": Hold(((-0.33, 1.42, 0.22), (-0.22, 1.48, 0.3)), ((-5, -10, -12), (8, 10, 12))),
}
_USUAL_HOLDS = ("shoulder", "shoulder", "shoulder", "chest", "high")


def any_setting(rng: Generator) -> str:
    return list(SETTINGS)[rng.integers(len(SETTINGS))]


def any_side(rng: Generator) -> Side:
    return SIDES[rng.integers(2)]


def perform(
    rng: Generator,
    movement: Movement,
    start_s: float,
    side: Side,
    hold: str | None = None,
    palm_yaw: float = 0.0,
) -> Performance:
    """`palm_yaw` turns the palm from the way the body faces, in radians."""
    bounds = HOLDS[hold or _USUAL_HOLDS[rng.integers(len(_USUAL_HOLDS))]]
    x, y, z = rng.uniform(*bounds.wrist).tolist()
    pitch, yaw, roll = np.radians(rng.uniform(*bounds.turn)).tolist()
    yaw += palm_yaw if side == "right" else -palm_yaw
    return Performance(movement, side, start_s, (x, y, z), (pitch, yaw, roll))


def look_alike_acts(
    rng: Generator, from_s: float, until_s: float, kind: str | None = None
) -> tuple[Performance, ...]:
    """One movement after another, with the arm down at both ends of the period."""
    acts = []
    start_s = from_s + RAISE_S + rng.uniform(0, 0.8)
    while (left_s := until_s - RAISE_S - start_s) > 1:
        movement = look_alike(rng, min(rng.uniform(3, 10), left_s), kind)
        hold = "waist" if rng.random() < 0.12 else None
        acts.append(perform(rng, movement, start_s, any_side(rng), hold))
        start_s = acts[-1].end_s + 2 * RAISE_S + rng.uniform(0, 1)
    return tuple(acts)


def bystander(
    rng: Generator, x: float, z: float, camera: Camera, duration_s: float, kind: str | None = None
) -> Actor:
    """Stands more or less facing the camera and makes look-alikes."""
    facing = math.atan2(camera.position[0] - x, camera.position[2] - z) + rng.uniform(-0.6, 0.6)
    acts = look_alike_acts(rng, 0, duration_s, kind)
    return Actor(Appearance.random(rng), Route(x, z, facing), acts)


def walker(rng: Generator, x: float, z: float, at_s: float, speed: float | None = None) -> Actor:
    """Walks along the wall, either way unless `speed` says, and passes (x, z) at `at_s`."""
    if speed is None:
        speed = rng.uniform(1.0, 1.6) * (1 if rng.random() < 0.5 else -1)
    route = Route(x, z, math.copysign(math.pi / 2, speed), (speed, 0.0), at_s)
    return Actor(Appearance.random(rng), route)


def x_in_line(camera: Camera, point: Floats, z: float) -> float:
    """Where something at `z` stands to be in line with `point`, seen from the camera."""
    x0, _, z0 = camera.position
    return float(x0 + (point[0] - x0) * (z - z0) / (point[2] - z0))


def view(
    target: Floats,
    px_per_m: float,
    *,
    distance_m: float,
    elevation: float,
    azimuth: float,
    at: tuple[float, float],
    size: tuple[int, int] = SIZE,
) -> Camera:
    """A camera whose lens gives `px_per_m` at `target`. Angles are radians, seen from there."""
    level = math.cos(elevation)
    away = np.array([level * math.sin(azimuth), math.sin(elevation), level * math.cos(azimuth)])
    position = target + away * distance_m
    camera = Camera.aimed(position, target, px_per_m * distance_m, size, at)
    # Away from the picture's centre, depth is less than distance.
    for _ in range(2):
        camera = Camera.aimed(position, target, px_per_m * camera.project(target)[2], size, at)
    return replace(camera, focal_px=px_per_m * camera.project(target)[2])


def usual_distance_m(rng: Generator, px_per_m: float, width: int = SIZE[0]) -> float:
    """For a lens of 40 to 70 degrees, or a longer one where that would be within 2.5 m."""
    focal_px = width / 2 / math.tan(math.radians(rng.uniform(40, 70)) / 2)
    return max(focal_px / px_per_m, 2.5)
