"""Seeded scenes. The same arguments always give the same pictures."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sentinel.errors import SentinelError
from sentinel.geometry import Floats
from sentinel.simulation import staging
from sentinel.simulation.actor import RAISE_S, SIDES, Actor, Route, Side
from sentinel.simulation.appearance import Appearance
from sentinel.simulation.camera import Camera
from sentinel.simulation.choreography import Movement
from sentinel.simulation.hand import MIDDLE_KNUCKLE
from sentinel.simulation.movements import look_alike, signal
from sentinel.simulation.props import doorway
from sentinel.simulation.scene import Scene
from sentinel.simulation.sensor import Sensor
from sentinel.simulation.staging import LANES_Z, SIZE

Arrangement = Callable[[Generator, Scene], Scene]
"""Adds to a scene that so far holds only the signaller."""

_TYPICAL_HAND_M = 0.186
_AFTER_LAST_FOLD_S = 1.3
_ATTEMPTS = 200
_CLEAN = Sensor()
_ROW_PEOPLE, _ABREAST_M, _BETWEEN_ROWS_M = 10, 0.8, 0.55


def signalling(
    seed: int,
    *,
    hand_px: float = 64,
    movement: Movement | None = None,
    side: Side | None = None,
    hold: str | None = None,
    skin_tone: float | None = None,
    elevation_deg: float | None = None,
    turn_deg: float | None = None,
    speed: float = 0.0,
    seated: bool = False,
    start_s: float = RAISE_S + 0.2,
    bystanders: int = 0,
    setting: str | None = None,
    sensor: Sensor = _CLEAN,
    size: tuple[int, int] = SIZE,
    arrange: Arrangement | None = None,
) -> Scene:
    """Actor 0 makes `movement`, by default three folds. What is not given is drawn at random.

    The hand is `hand_px` long at the first fold, and in plain view through every fold. The camera
    is `elevation_deg` above it and the person is turned `turn_deg` from the camera. With a
    `speed` in metres a second, they walk the way they face. `hold` is a key of `staging.HOLDS`.
    """
    rng = np.random.default_rng([seed, 1])
    movement = movement or signal(rng)
    look = Appearance.random(rng, skin_tone)
    side = side or staging.any_side(rng)
    setting = setting or staging.any_setting(rng)
    folds = movement.folds
    first_s = start_s + (folds[0].start_s if folds else 0)
    last_s = start_s + (folds[-1].closed_s if folds else movement.duration_s)
    px_per_m = hand_px / look.hand_m
    path_m = speed * (last_s - first_s)
    highest_deg = min(20, _steepest_deg(path_m * px_per_m, 0.35 * size[1]))
    widest_deg = min(
        50 if speed or seated else 15, _steepest_deg(path_m * px_per_m, 0.55 * size[0])
    )

    for _ in range(_ATTEMPTS):
        azimuth = rng.uniform(-0.35, 0.35)
        above_deg = highest_deg * rng.uniform(0.15, 1) if elevation_deg is None else elevation_deg
        elevation = math.radians(above_deg)
        turn = math.radians(rng.uniform(-widest_deg, widest_deg) if turn_deg is None else turn_deg)
        facing = azimuth + turn
        route = Route(0, 0, facing, (speed * math.sin(facing), speed * math.cos(facing)), first_s)
        # Someone who walks or sits keeps their heading, and turns the palm to the camera.
        palm_yaw = -0.7 * turn if turn_deg is None else 0.0
        act = staging.perform(rng, movement, start_s, side, hold, palm_yaw)
        actor = Actor(look, route, (act,), seated)

        hand = hand_position(actor, first_s)
        # From far enough that a walker's hand grows by half at most.
        distance_m = max(staging.usual_distance_m(rng, px_per_m, size[0]), 3 * path_m)
        at = _framing(rng, hand[1], px_per_m / size[1])
        camera = staging.view(
            hand,
            px_per_m,
            distance_m=distance_m,
            elevation=elevation,
            azimuth=azimuth,
            at=at,
            size=size,
        )
        scene = Scene(seed, last_s + _AFTER_LAST_FOLD_S, camera, setting, (actor,), (), sensor)
        scene = arrange(rng, scene) if arrange else scene
        scene = joined(scene, *_bystanders(rng, scene, bystanders))
        if _folds_are_in_view(scene):
            return scene
    raise SentinelError(
        f"A hand of {hand_px:g} px cannot be kept in view in a {size[0]}x{size[1]} scene like "
        "this. Use a smaller hand or a larger picture."
    )


def hand_past_door(seed: int, hand_px: float = 96) -> Scene:
    """Only a hand and some forearm show: the rest of the person is behind a door."""

    def hide(rng: Generator, scene: Scene) -> Scene:
        actor, z = scene.actors[0], 0.45
        inwards = 1 if actor.performances[0].side == "right" else -1
        hand = hand_position(actor, actor.performances[0].start_s)
        edge_x = staging.x_in_line(scene.camera, hand, z) + inwards * rng.uniform(0.1, 0.14)
        return replace(scene, props=(doorway(edge_x, inwards, z, (206, 202, 190), (128, 92, 66)),))

    return signalling(seed, hand_px=hand_px, hold="aside", setting="lobby", arrange=hide)


def look_alikes(
    seed: int,
    duration_s: float = 20,
    *,
    hand_px: float | None = None,
    people: int = 2,
    kind: str | None = None,
    setting: str | None = None,
    sensor: Sensor = _CLEAN,
) -> Scene:
    """People side by side who keep making look-alikes, of one `kind` or of all. Nobody signals."""
    rng = np.random.default_rng([seed, 2])
    hand_px = hand_px or math.exp(rng.uniform(math.log(32), math.log(96)))
    camera = _overview(rng, hand_px)
    room_m = 0.8 * camera.width * _TYPICAL_HAND_M / hand_px / people
    places = (np.arange(people) - (people - 1) / 2) * min(room_m, 1.8)
    actors = tuple(
        staging.bystander(rng, x, rng.uniform(-0.4, 0.1), camera, duration_s, kind)
        for x in places.tolist()
    )
    return Scene(seed, duration_s, camera, setting or staging.any_setting(rng), actors, (), sensor)


def passers_by(
    seed: int,
    duration_s: float = 14,
    *,
    hand_px: float = 40,
    people: int = 4,
    setting: str | None = None,
    sensor: Sensor = _CLEAN,
) -> Scene:
    """People who walk through the picture with their arms down."""
    rng = np.random.default_rng([seed, 3])
    camera = _overview(rng, hand_px)
    lanes = (0.0, *LANES_Z)
    actors = tuple(
        staging.walker(rng, 0, lanes[index % len(lanes)], duration_s * rng.uniform(0.25, 0.75))
        for index in range(people)
    )
    return Scene(seed, duration_s, camera, setting or staging.any_setting(rng), actors, (), sensor)


def crowd(
    seed: int,
    duration_s: float = 10,
    *,
    people: int = 10,
    raised: int = 10,
    signallers: int = 3,
    sensor: Sensor = _CLEAN,
    size: tuple[int, int] = SIZE,
) -> Scene:
    """Up to seventy people in rows of ten, facing a camera that is the same for any number.

    The first `raised` hold a hand up. The first `signallers` of those signal with it, and the
    others make look-alikes.
    """
    px_per_m = size[0] / ((_ROW_PEOPLE + 1) * _ABREAST_M)
    camera = staging.view(
        np.array([0, 1.45, 0]),
        px_per_m,
        distance_m=12,
        elevation=math.radians(20),
        azimuth=0,
        at=(0.5, 0.5),
        size=size,
    )
    actors = []
    for index in range(people):
        rng = np.random.default_rng([seed, 4, index])
        row, place = divmod(index, _ROW_PEOPLE)
        # Three is coprime to ten, so the first few stand apart.
        x = ((3 * place + 4) % _ROW_PEOPLE - (_ROW_PEOPLE - 1 - row % 2) / 2) * _ABREAST_M
        start_s = RAISE_S + rng.uniform(0.2, 1.5)
        movement = (
            signal(rng, fold_s=rng.uniform(0.2, 0.4), pause_s=rng.uniform(0.3, 0.5))
            if index < signallers
            else look_alike(rng, duration_s - start_s)
        )
        acts = (staging.perform(rng, movement, start_s, "right", "shoulder"),)
        route = Route(x, -row * _BETWEEN_ROWS_M, math.atan2(-x, camera.position[2]))
        actors.append(Actor(Appearance.random(rng), route, acts if index < raised else ()))
    return Scene(seed, duration_s, camera, "lobby", tuple(actors), (), sensor)


def joined(scene: Scene, *actors: Actor) -> Scene:
    return replace(scene, actors=scene.actors + actors)


def hand_position(actor: Actor, time_s: float) -> Floats:
    """Where the hand of the actor's first performance is."""
    side = SIDES.index(actor.performances[0].side)
    knuckle: Floats = actor.posture(time_s).hands[side, MIDDLE_KNUCKLE]
    return knuckle


def _steepest_deg(path_px: float, room_px: float) -> float:
    """How far a walk can be from the camera's line of sight and still stay in the picture."""
    return math.degrees(math.asin(room_px / max(path_px, room_px)))


def _framing(rng: Generator, hand_y: float, frames_per_m: float) -> tuple[float, float]:
    """Where to put a hand so that the head shows, and the feet too if there is room."""
    highest = min(0.06 + max(1.9 - hand_y, 0.2) * frames_per_m, 0.75)
    lowest = max(0.92 - hand_y * frames_per_m, highest + 0.05)
    return rng.uniform(0.25, 0.75), rng.uniform(highest, lowest)


def _overview(rng: Generator, hand_px: float) -> Camera:
    px_per_m = hand_px / _TYPICAL_HAND_M
    return staging.view(
        np.array([0, 1.45, 0]),
        px_per_m,
        distance_m=staging.usual_distance_m(rng, px_per_m),
        elevation=math.radians(rng.uniform(4, 25)),
        azimuth=rng.uniform(-0.3, 0.3),
        at=(0.5, _framing(rng, 1.45, px_per_m / SIZE[1])[1]),
    )


def _bystanders(rng: Generator, scene: Scene, count: int) -> list[Actor]:
    """On alternate sides of the signaller, starting with the side that has more of the picture."""
    side = 1 if scene.camera.project(np.array([0.0, 1, 0]))[0] < scene.width / 2 else -1
    people = []
    for index in range(count):
        x = side * (-1) ** index * (rng.uniform(0.85, 1.4) + index // 2)
        z = rng.uniform(-0.8, -0.4) - 1.2 * scene.actors[0].seated
        x += staging.x_in_line(scene.camera, np.zeros(3), z)
        people.append(staging.bystander(rng, x, z, scene.camera, scene.duration_s + RAISE_S))
    return people


def _folds_are_in_view(scene: Scene) -> bool:
    """From just before each fold, when the thumb is tucked, until just after it."""
    return all(
        scene.visibility(time_s, made.actor, made.side) == 1
        for made in scene.signals
        for fold in made.folds
        for time_s in np.linspace(
            fold.start_s - 0.1, fold.closed_s + 0.1, 3 + int((fold.closed_s - fold.start_s) / 0.2)
        ).tolist()
    )
