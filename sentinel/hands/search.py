"""Chooses where to look for hands that are not being followed yet."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sentinel.events import TrackId
from sentinel.geometry import Box, Floats, Region, angle_of, pointing
from sentinel.hands.body import Body
from sentinel.hands.palms import Palm
from sentinel.hands.pose import WRIST, HandPose
from sentinel.inference.work import Work

MIN_HAND_PX = 16
_RAISED, _LEVEL = 0.2, -0.8
"""An arm's `lift` from which its hand is looked at first, and from which at all."""
_GLANCES_PER_ROUND = 2
_STIRRING_EVERY_S = 1.2
_FOREARM = 4.0
"""With its hand, in hand lengths."""
_MEMORY_S = 3.0


@dataclass(frozen=True, slots=True, eq=False)
class Look:
    key: Hashable
    square: Region
    work: Work
    interest: float = 1.0
    """How many times as often it deserves a glance as a place of little promise."""
    guesses: tuple[Palm, ...] = ()
    """Where the arms say that hands are, for when the palm detector sees none."""
    hand_px: float | None = None
    """How long a hand there should be."""


class HandSearch:
    """Every raised hand gets a look each round, and everyone who stands and stirs every other.

    Other places take turns at a few glances.
    """

    def __init__(self) -> None:
        self._looked_s: dict[Hashable, float] = {}

    def plan(
        self,
        time_s: float,
        picture: Box,
        bodies: Mapping[TrackId, Body],
        motion: Sequence[Box],
        followed: Sequence[HandPose],
    ) -> list[Look]:
        self._looked_s = {key: at for key, at in self._looked_s.items() if time_s - at < _MEMORY_S}
        at_bodies = {track: list(_at_body(track, body, followed)) for track, body in bodies.items()}
        looks = [
            *itertools.chain(*at_bodies.values()),
            *(look for patch in motion for look in _at_motion(patch, picture, bodies, followed)),
        ]

        def waited_s(look: Look) -> float:
            return time_s - self._looked_s.get(look.key, time_s - _MEMORY_S)

        def urgency(look: Look) -> float:
            return look.interest * waited_s(look)

        chosen = [look for look in looks if look.work is Work.RAISED]
        limit = len(chosen) + _GLANCES_PER_ROUND
        for look in sorted(looks, key=urgency, reverse=True):
            is_due = look.work is Work.GLANCE and urgency(look) >= 1.2
            if is_due and len(chosen) < limit and not any(_repeats(look, it) for it in chosen):
                chosen.append(look)
        for track, own in at_bodies.items():
            for look in own[:1]:
                is_due = look not in chosen and waited_s(look) >= _STIRRING_EVERY_S
                if is_due and _stirs(bodies[track], motion, followed):
                    chosen.append(look)
        self._looked_s |= {look.key: time_s for look in chosen}
        return chosen


def _stirs(body: Body, motion: Sequence[Box], followed: Sequence[HandPose]) -> bool:
    """Nothing larger than a forearm has moved on them, and it is no hand that is known."""
    sizes = [max(patch.width, patch.height) for patch in motion if _is_on(patch, body)]
    is_known = any(body.box.contains(*pose.centre) for pose in followed)
    return 0 < max(sizes, default=0) <= _FOREARM * body.hand_px and not is_known


def _is_on(patch: Box, body: Body) -> bool:
    return body.has_shoulders and patch.share_with(body.box) > 0.3


def _repeats(look: Look, other: Look) -> bool:
    return look.square.bounds.iou(other.square.bounds) > 0.6


def _square(box: Box, min_side: float = 0.0) -> Region:
    side = max(box.width, box.height, min_side)
    return Region(*box.centre, side, side)


def _at_body(track: TrackId, body: Body, followed: Sequence[HandPose]) -> Iterator[Look]:
    if body.hand_px < MIN_HAND_PX:
        return
    lifted = [
        (_palm_beyond(arm.wrist, arm.forearm, body.hand_px), arm.lift)
        for arm in body.arms
        if arm.wrist is not None
        and arm.lift > _LEVEL
        and all(math.dist(pose.points[WRIST], arm.wrist) > body.hand_px for pose in followed)
    ]
    if lifted and body.has_shoulders:
        around = Box.around(np.array([palm.centre for palm, _ in lifted]))
        square = _square(around.padded(1.5 * body.hand_px), 4.5 * body.hand_px)
        work = Work.RAISED if any(lift > _RAISED for _, lift in lifted) else Work.GLANCE
        guesses = tuple(palm for palm, lift in lifted if lift > _RAISED)
        yield Look((track, "wrists"), square, work, 4, guesses, body.hand_px)
    # Detectors often put a wrist where it usually hangs, whatever the arm is doing.
    knows_wrists = body.has_shoulders and all(arm.wrist is not None for arm in body.arms)
    yield Look(track, _square(body.reach), Work.GLANCE, 1 if knows_wrists else 3, (), body.hand_px)


def _palm_beyond(wrist: Floats, forearm: Floats, hand_px: float) -> Palm:
    """A hand that signals bends upwards from the line of its forearm."""
    angle = angle_of(forearm - (0, 1.2))
    return Palm(wrist + 0.3 * hand_px * pointing(angle), hand_px, angle)


def _at_motion(
    patch: Box, picture: Box, bodies: Mapping[TrackId, Body], followed: Sequence[HandPose]
) -> Iterator[Look]:
    """A small movement may be a hand whose owner stands still, is hidden or is out of frame."""
    size = max(patch.width, patch.height)
    guesses: tuple[Palm, ...] = ()
    for body in bodies.values():
        if _is_on(patch, body):
            if size > 3 * body.hand_px:
                return
            # The palm detector expects a low hand to hang from its arm, and misjudges one that
            # points up. What moves is the fingers, above the palm.
            guesses = (Palm(np.add(patch.centre, (0, 0.2 * body.hand_px)), body.hand_px, 0.0),)
    if size < MIN_HAND_PX or any(pose.box.iou(patch) > 0.15 for pose in followed):
        return
    side = min(max(3 * size, 200), max(picture.width, picture.height))
    place = tuple(round(3 * at / side) for at in patch.centre)
    yield Look(
        (*place, round(math.log2(side))), Region(*patch.centre, side, side), Work.GLANCE, 3, guesses
    )
