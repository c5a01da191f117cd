"""One person a few metres from a robot's camera, in a clear room or a harsh one."""

import math
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sentinel.errors import SentinelError
from sentinel.events import TWO_ARM_WAVE
from sentinel.geometry import Floats
from sentinel.simulation import staging
from sentinel.simulation.actor import Actor, Route
from sentinel.simulation.appearance import Appearance, Gear
from sentinel.simulation.arms.everyday import EVERYDAY, everyday
from sentinel.simulation.arms.firefighter import FIREFIGHTER
from sentinel.simulation.arms.fr_gesture import FR_GESTURE
from sentinel.simulation.arms.script import ArmMovement, ArmScript
from sentinel.simulation.arms.waves import two_arm_wave
from sentinel.simulation.backdrops import WALL_Z
from sentinel.simulation.camera import Camera
from sentinel.simulation.imaging.smoke import Smoke
from sentinel.simulation.scene import Scene
from sentinel.simulation.sensor import Sensor

GESTURES = FIREFIGHTER | FR_GESTURE
WALKING, STANDING, NO_PERSON = "walking", "standing", "no_person"
ACTIONS = (*GESTURES, WALKING, STANDING, NO_PERSON, TWO_ARM_WAVE, *EVERYDAY)


@dataclass(frozen=True, slots=True)
class Condition:
    gear: bool = False
    smoke: bool = False
    dark: bool = False


HARSH = {
    "clear": Condition(),
    "gear": Condition(gear=True),
    "smoke": Condition(smoke=True),
    "smoke_and_gear": Condition(gear=True, smoke=True),
    "dark": Condition(dark=True),
    "dark_and_gear": Condition(gear=True, dark=True),
}


@dataclass(frozen=True, slots=True)
class Lens:
    size: tuple[int, int]
    across_deg: float

    @property
    def focal_px(self) -> float:
        return self.size[0] / 2 / math.tan(math.radians(self.across_deg) / 2)


LENSES = {
    "rgb": Lens((640, 360), 69),
    "thermal": Lens((384, 288), 55),
    "depth": Lens((480, 270), 69),
}

_EXTINCTION_PER_M, _SMOKE_GREY = (0.3, 0.55), (140, 200)
_EXPOSURE, _DARK_EXPOSURE, _NOISE, _DARK_NOISE = (0.65, 1.05), (0.08, 0.2), (1, 2.5), (3, 5)
_WIDEST_TURN = math.radians(25)
_UNDER_WAY_S = (1.0, 4.0)


def operator(
    person: int,
    action: str,
    condition: str = "clear",
    *,
    take: int = 0,
    duration_s: float = 4.0,
    start_s: float | None = None,
    distance_m: tuple[float, float] = (1.5, 5.0),
    lens: Lens = LENSES["rgb"],
    fps: float = 7.0,
) -> Scene:
    """`person` seeds the looks. Each action and `take` has its own place, distance and manner.

    The action is under way from the first frame to the last, unless it begins at `start_s`: then it
    goes on for `duration_s`, the arms drop, and the scene ends a second later. Conditions and
    lenses change nothing else, so they can be compared on the same movement.
    """
    for name, known in ((action, ACTIONS), (condition, HARSH)):
        if name not in known:
            raise SentinelError(f'The simulator has no "{name}". Use one of: {", ".join(known)}.')
    harsh, person_rng = HARSH[condition], np.random.default_rng([person, 10])
    look = Appearance.random(person_rng)
    if harsh.gear:
        look = look.wearing(Gear.firefighter(person_rng))
    rng = np.random.default_rng([person, 11, take, zlib.crc32(action.encode())])
    seed, setting = int(rng.integers(2**31)), staging.any_setting(rng)
    camera, route = _placed(rng, look, lens, distance_m, duration_s * (action == WALKING))

    ahead_s = rng.uniform(*_UNDER_WAY_S) if start_s is None else 0.0
    arms = _movement(rng, action, ahead_s + duration_s)
    arms = arms and arms.after(-ahead_s if start_s is None else start_s)
    if arms and start_s is not None:
        duration_s = arms.duration_s + 1
    actors = () if action == NO_PERSON else (Actor(look, route, arms=arms),)

    exposure = rng.uniform(*_DARK_EXPOSURE if harsh.dark else _EXPOSURE)
    sensor = Sensor(
        fps, exposure=exposure, noise=rng.uniform(*_DARK_NOISE if harsh.dark else _NOISE)
    )
    smoke = Smoke(seed, rng.uniform(*_EXTINCTION_PER_M), rng.uniform(*_SMOKE_GREY))
    return Scene(
        seed, duration_s, camera, setting, actors, (), sensor, smoke if harsh.smoke else None
    )


def _movement(rng: Generator, action: str, duration_s: float) -> ArmMovement | None:
    if action in EVERYDAY:
        return everyday(rng, duration_s, [action], start_s=0.1)
    if action == TWO_ARM_WAVE:
        return two_arm_wave(rng, waves=math.ceil(duration_s / 1.5), start_s=0.1)
    if action not in GESTURES:
        return None
    script = ArmScript(rng)
    GESTURES[action](script, duration_s)
    return script.finish_as_one_bout(action)


def _placed(
    rng: Generator, look: Appearance, lens: Lens, distance_m: tuple[float, float], walk_s: float
) -> tuple[Camera, Route]:
    """The camera is aimed so that raised hands show, and the feet too if there is room."""
    azimuth, away_m = rng.uniform(-0.3, 0.3), rng.uniform(*distance_m)
    spot = np.array([0, 0, WALL_Z + rng.uniform(0.9, 4)])
    route = Route(0, spot[2], azimuth + rng.uniform(-_WIDEST_TURN, _WIDEST_TURN))
    if walk_s:
        away_m = distance_m[1]
    position = spot + np.array([math.sin(azimuth), 0, math.cos(azimuth)]) * away_m
    if walk_s:
        route = _walk(rng, position, azimuth, distance_m, walk_s)
        away_m = math.dist(route.position(walk_s / 2), position)
    position[1] = rng.uniform(1.0, 1.9)
    highest = spot + np.array([0, 1.3 * look.height_m, 0])
    at = (
        0.5 if walk_s else 0.5 + rng.uniform(-0.04, 0.04) * away_m,
        rng.uniform(0, 0.025) * away_m,
    )
    return Camera.aimed(position, highest, lens.focal_px, lens.size, at), route


def _walk(
    rng: Generator, camera: Floats, azimuth: float, distance_m: tuple[float, float], walk_s: float
) -> Route:
    """Towards the camera, away from it or across, between two places that are in its view."""
    nearest_m, furthest_m = distance_m
    first_m = rng.uniform(0.8, 1) * furthest_m
    bearings = azimuth + rng.choice([-1, 1]) * np.array([1, -1]) * rng.uniform(0.15, 0.36, 2)
    ranges_m = np.array([first_m, rng.uniform(nearest_m + 0.5, first_m)])
    places = camera[::2] - ranges_m[:, None] * np.column_stack([np.sin(bearings), np.cos(bearings)])
    start, end = rng.permutation(places)
    along_x, along_z = ((end - start) / walk_s).tolist()
    return Route(start[0], start[1], math.atan2(along_x, along_z), (along_x, along_z))
