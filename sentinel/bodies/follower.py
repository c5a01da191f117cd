"""Keeps every body in one camera's picture whose arms are doing something."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.pose import Needs
from sentinel.bodies.reading import BodyReader, Sight
from sentinel.bodies.search import ArmSearch
from sentinel.bodies.separator import wakes
from sentinel.bodies.trunk import reaches
from sentinel.detection.search import reliable_px
from sentinel.geometry import Box
from sentinel.hands.recent import RecentFrames
from sentinel.inference.work import Admits, Work
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

_REMEMBER_S, _REMEMBER_GESTURED_S = 2.5, 10.0
_SAME_BODY, _DOUBLE = 1.0, 0.35
"""In arm lengths: how near a body may come back, and how near two are one."""
_CLEAR_SCORE = 0.3
_URGENT_BODIES = 3


class BodyFollower:
    def __init__(
        self, reader: BodyReader, needs: Needs, recent: RecentFrames, admits: Admits
    ) -> None:
        self._reader = reader
        self._needs = needs
        self._recent = recent
        self._admits = admits
        self._search = ArmSearch()
        self.bodies: list[FollowedBody] = []
        """Those being followed, and those that were so lately that they may go on."""

    def follow(self, frame: Frame) -> None:
        """Takes every frame, in order."""
        self._reader.watch(frame)
        self.bodies = [body for body in self.bodies if _is_remembered(body, frame.time_s)]
        for rank, body in enumerate(self.followed(frame.time_s)):
            work = _work(rank, has_gestured=body.track is not None)
            if body.is_due(frame.time_s) and self._admits(work):
                body.follow(frame)
        self._drop_doubles(frame.time_s)

    def search(self, frame: Frame, tracks: Sequence[Track], motion: Sequence[Box]) -> None:
        """Looks for raised arms on the tracks just detected, and wherever those show no arms."""
        for sight in filter(None, (Sight.of(frame, track.detection) for track in tracks)):
            self._consider(sight, motion, self._needs)
        # These are few, and known to be moving on the spot, so one raised arm is enough.
        for sight in self._distant(frame, tracks, motion):
            self._consider(sight, motion, replace(self._needs, arms=1))
        for body in self.followed(frame.time_s):
            best = max(tracks, key=lambda it: it.detection.box.iou(body.last.box), default=None)
            body.owner = best.id if best and best.detection.box.iou(body.last.box) > 0.3 else None

    def followed(self, time_s: float) -> list[FollowedBody]:
        """Those that have gestured come first."""
        followed = (body for body in self.bodies if body.is_followed(time_s))
        return sorted(followed, key=lambda body: body.track is None)

    def _distant(
        self, frame: Frame, tracks: Sequence[Track], motion: Sequence[Box]
    ) -> Iterator[Sight]:
        people, clear_px = [track.detection for track in tracks], reliable_px(frame)
        known = [it.box for it in people if it.keypoints is not None and it.box.height >= clear_px]
        largest_px = max([clear_px, *(it.box.height for it in people if it.keypoints is None)])
        known += [body.trunk.square.bounds for body in self.followed(frame.time_s)]
        for square in self._search.plan(frame.time_s, motion, 1.3 * largest_px, known):
            if self._admits(Work.GLANCE):
                sights = self._reader.everyone_in(frame, square, is_guess=True)
                yield from (sight for sight in sights if sight.score >= _CLEAR_SCORE)

    def _consider(self, sight: Sight, motion: Sequence[Box], needs: Needs) -> None:
        work = _work(len(self.followed(sight.frame.time_s)), has_gestured=False)
        if self._is_worth_following(sight, motion, needs) and self._admits(work):
            close = self._reader.find(sight.frame, sight.trunk)
            if close and self._is_worth_following(close, motion, needs):
                self._start(close)

    def _is_worth_following(self, sight: Sight, motion: Sequence[Box], needs: Needs) -> bool:
        """One look may fall between two waves, but the movement since the last shows them."""
        trunk, followed = sight.trunk, self.followed(sight.frame.time_s)
        if any(body.trunk.distance(trunk) < 2 * _DOUBLE for body in followed):
            return False
        return wakes(needs, reaches(sight.keypoints, trunk.arm_px)) or trunk.is_swept(motion)

    def _start(self, sight: Sight) -> None:
        time_s = sight.frame.time_s
        resting = [body for body in self.bodies if not body.is_followed(time_s)]
        body = min(resting, key=lambda it: it.trunk.distance(sight.trunk), default=None)
        if body is None or body.trunk.distance(sight.trunk) > _SAME_BODY:
            self.bodies.append(body := FollowedBody(self._reader, self._needs, sight.trunk))
        body.resume(sight, self._recent)

    def _drop_doubles(self, time_s: float) -> None:
        """Of two that have come to follow one person, the one with a count goes on."""
        kept: list[FollowedBody] = []
        for body in self.followed(time_s):
            if any(other.trunk.distance(body.trunk) < _DOUBLE for other in kept):
                self.bodies.remove(body)
            else:
                kept.append(body)


def _work(rank: int, *, has_gestured: bool) -> Work:
    """A cheering crowd must not take a late camera's time from a hand that signals."""
    if rank >= _URGENT_BODIES:
        return Work.GLANCE
    return Work.GESTURE if has_gestured else Work.RAISED


def _is_remembered(body: FollowedBody, time_s: float) -> bool:
    return time_s - body.last.time_s < (_REMEMBER_S if body.track is None else _REMEMBER_GESTURED_S)
