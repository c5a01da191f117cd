"""Keeps every hand in one camera's picture: starts them, follows them, finds them again."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from sentinel.events import TrackId
from sentinel.geometry import Box, Floats, Region
from sentinel.hands import doubt, ownership
from sentinel.hands.body import Body, measure
from sentinel.hands.hand import Hand
from sentinel.hands.landmarks import LandmarkReader
from sentinel.hands.palms import Palm, PalmDetector
from sentinel.hands.pose import HandPose
from sentinel.hands.recent import RecentFrames
from sentinel.hands.search import MIN_HAND_PX, HandSearch, Look
from sentinel.hands.trail import SURE_PRESENCE, UPRIGHT, Trail
from sentinel.inference.work import Admits, Work
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

_HANGING = math.radians(125)
_CERTAIN_PRESENCE, _SURE_PALM = 0.9, 0.5
_SEEK_EVERY_S = 0.25
_SEEK_FOR_S = 1.2
_SAME_FOR_S = 1.0
_REMEMBER_S = 2.0
_REMEMBER_SIGNALLER_S = 6.0


class HandFollower:
    def __init__(
        self,
        palms: PalmDetector,
        landmarks: LandmarkReader,
        recent: RecentFrames,
        admits: Admits,
        *,
        folds_only: bool,
    ) -> None:
        self._folds_only = folds_only
        self._palms = palms
        self._landmarks = landmarks
        self._admits = admits
        self._search = HandSearch()
        self._numbers = itertools.count(1)
        self._recent = recent
        self.hands: list[Hand] = []
        """Those being followed, and those lost so lately that they may return."""

    def follow(self, frame: Frame) -> None:
        """Takes every frame, in order."""
        self.hands = [hand for hand in self.hands if _is_remembered(hand, frame.time_s)]
        for hand in self.hands:
            hand.trail.folds_only = self._spares(hand)
            if not hand.trail.has_ended and self._admits(hand.work):
                hand.extend(hand.trail.follow(self._recent.between(hand.trail.tried_s, math.inf)))
        self._drop_doubles()
        for hand in list(self.hands):
            if _is_worth_seeking(hand, frame.time_s) and self._admits(hand.work):
                hand.sought_s, side = frame.time_s, 4 * hand.trail.length_px
                x, y = hand.trail.expected_at(frame.time_s)
                square = Region(x, y, side, side)
                self._look(frame, Look(hand, square, hand.work, hand_px=hand.trail.length_px), [])

    def search(self, frame: Frame, tracks: Sequence[Track], motion: Sequence[Box]) -> None:
        """Looks for new hands on the tracks just detected and wherever something moved."""
        bodies: Mapping[TrackId, Body] = {track.id: measure(track.detection) for track in tracks}
        followed = [hand.last for hand in self._in_sight()]
        for look in self._search.plan(frame.time_s, frame.box, bodies, motion, followed):
            if self._admits(look.work):
                self._look(frame, look, tracks)
        ownership.assign(self._in_sight(), bodies)
        for hand in self._in_sight():
            hand.is_disputed = hand.is_disputed or self._is_doubtful(hand, frame, bodies)

    def _is_doubtful(self, hand: Hand, frame: Frame, bodies: Mapping[TrackId, Body]) -> bool:
        hands = self._in_sight()
        if doubt.meets_a_stranger(hand, hands) or doubt.shares_an_arm(hand, hands):
            return True
        body = bodies.get(hand.owner.track or 0)
        # This look costs an inference, so only a hand that has gestured gets it.
        if body is None or hand.track is None or not self._admits(Work.RAISED):
            return False
        return doubt.is_third_hand(hand, body, frame, self._palms)

    def _spares(self, hand: Hand | None) -> bool:
        """No reading is spared on a hand that has gestured."""
        return self._folds_only and (hand is None or hand.track is None)

    def _in_sight(self) -> list[Hand]:
        return [hand for hand in self.hands if hand.in_sight]

    def _look(self, frame: Frame, look: Look, tracks: Sequence[Track]) -> None:
        for palm in (*self._palms.find(frame, look.square, look.hand_px)[:3], *look.guesses):
            # Most of these are bags, sleeves and faces.
            if look.work is Work.GLANCE and abs(palm.angle) > UPRIGHT and palm.score < _SURE_PALM:
                continue
            if self._is_new(frame, palm.centre) and (pose := self._confirm(frame, palm)):
                self._start(frame, pose, _velocity_at(pose.centre, tracks))

    def _is_new(self, frame: Frame, centre: Floats) -> bool:
        return all(
            math.dist(hand.trail.expected_at(frame.time_s), centre) > hand.trail.length_px / 2
            for hand in self._in_sight()
        )

    def _confirm(self, frame: Frame, palm: Palm) -> HandPose | None:
        if palm.length_px < MIN_HAND_PX or abs(palm.angle) > _HANGING:
            return None
        read = partial(self._landmarks.read, frame)
        pose = read(palm.centre, palm.length_px, palm.angle)
        if pose.presence < (0.02 if pose.is_closed else 0.1) or abs(pose.angle) > _HANGING:
            return None
        if (
            pose.presence < _CERTAIN_PRESENCE
            or math.dist(pose.centre, palm.centre) > pose.length_px / 4
        ):
            pose = read(pose.centre, pose.length_px, pose.angle, closed=pose.is_closed)
        is_hand = pose.presence >= SURE_PRESENCE and pose.length_px >= MIN_HAND_PX
        return pose if is_hand and self._is_new(frame, pose.centre) else None

    def _start(self, frame: Frame, pose: HandPose, velocity: Floats) -> None:
        hand = self._returned(pose)
        since_s = hand.last.time_s if hand else -math.inf
        start_trail = partial(Trail, self._landmarks, frame, pose, folds_only=self._spares(hand))
        backwards = start_trail(hand.trail.velocity if hand else velocity)
        earlier = backwards.follow(self._recent.between(since_s, pose.time_s)[::-1])
        trail = start_trail(_velocity_between(pose, earlier, velocity))
        trail.inherit(backwards)
        if hand is None:
            self.hands.append(hand := Hand(next(self._numbers), trail))
        elif pose.time_s - since_s > _SAME_FOR_S:
            hand.has_returned, hand.evidence = True, {}
        trail.inherit(hand.trail)
        hand.trail = trail
        hand.extend([*reversed(earlier), pose])

    def _returned(self, pose: HandPose) -> Hand | None:
        """The lost hand that `pose` continues."""

        def distance(hand: Hand) -> float:
            places = [hand.last.centre, hand.trail.expected_at(pose.time_s)]
            if hand.gestured is not None:
                places.append(hand.gestured.centre)  # It may be withdrawn between folds.
            return min(math.dist(place, pose.centre) for place in places) / hand.trail.length_px

        candidates = [
            hand
            for hand in self.hands
            if not hand.in_sight
            and distance(hand) < 1.5
            and 0.55 < pose.length_px / hand.trail.length_px < 1.8
        ]
        return min(candidates, key=distance, default=None)

    def _drop_doubles(self) -> None:
        """Of two trails on one hand, the surer goes on, with the elder's history and count."""
        kept: list[Hand] = []
        followed = [hand for hand in self.hands if not hand.trail.has_ended]
        for hand in sorted(followed, key=lambda hand: hand.track is None):
            elder = next((other for other in kept if hand.last.distance(other.last) < 0.3), None)
            if elder is None:
                kept.append(hand)
                continue
            self.hands.remove(hand)
            is_surer = hand.last.presence > elder.last.presence or not elder.in_sight
            if is_surer and hand.last.time_s >= elder.last.time_s:
                elder.trail = hand.trail


def _is_remembered(hand: Hand, time_s: float) -> bool:
    unseen_s = time_s - hand.last.time_s
    if hand.track is not None:
        return unseen_s < _REMEMBER_SIGNALLER_S
    is_hanging = all(abs(pose.angle) > _HANGING for pose in list(hand.poses)[-3:])
    return unseen_s < _REMEMBER_S and not is_hanging


def _is_worth_seeking(hand: Hand, time_s: float) -> bool:
    if hand.in_sight or time_s - hand.sought_s < _SEEK_EVERY_S:
        return False
    is_fresh = hand.trail.is_promising and time_s - hand.last.time_s < _SEEK_FOR_S
    return hand.track is not None or is_fresh


def _velocity_at(point: Floats, tracks: Sequence[Track]) -> Floats:
    holders = (track for track in tracks if track.detection.box.contains(*point))
    return np.array(next((track.velocity for track in holders), (0.0, 0.0)))


def _velocity_between(pose: HandPose, earlier: Sequence[HandPose], default: Floats) -> Floats:
    if not earlier:
        return default
    other = earlier[:2][-1]
    return (pose.centre - other.centre) / (pose.time_s - other.time_s)
