"""Reads the gestures of all the bodies in a picture, and says whose they are."""

import math
from collections.abc import Iterator, Sequence

from sentinel.bodies.body import FollowedBody
from sentinel.bodies.pose import BodyPose
from sentinel.config.recognition import Recognition
from sentinel.events import Gesture, TrackId
from sentinel.gestures.early import Decision, EarlyDetector, Pace
from sentinel.gestures.recogniser import BodyRecogniser

_T_LATE = 0.7
"""Arms pass through other gestures' poses on their way, so a doubtful one is never decided."""
_LONGEST_STEP_S = 0.2
_GONE_S = 1.5


class BodySpotter:
    """Watches one body for one recogniser's gestures. The separator's verdict is its gate."""

    def __init__(self, recogniser: BodyRecogniser, settings: Recognition) -> None:
        self.recogniser = recogniser
        pace = Pace(recogniser.needs.mean_s, _LONGEST_STEP_S, is_chained=True)
        self._early = EarlyDetector(len(recogniser.classes), settings.t_early, _T_LATE, pace)
        self._read_s = self._ran_s = -math.inf

    def read(
        self, poses: Sequence[BodyPose], now_s: float = -math.inf
    ) -> Iterator[tuple[Decision, BodyPose]]:
        """The gestures that end in those of `poses` that it has not read before."""
        for count, pose in enumerate(poses, 1):
            if pose.time_s > self._read_s:
                self._read_s = pose.time_s
                if decision := self._decide(list(poses)[:count]):
                    yield decision, pose
        if now_s - self._read_s > _GONE_S and (decision := self._early.end()):
            yield decision, poses[-1]

    def _decide(self, poses: Sequence[BodyPose]) -> Decision | None:
        needs, time_s = self.recogniser.needs, poses[-1].time_s
        if poses[-1].activity not in needs.activities:
            return self._early.end() if time_s - self._ran_s > needs.pause_s else None
        self._ran_s = time_s
        return self._early.update(time_s, self.recogniser.probabilities(poses, ()))


class BodyGestureReader:
    def __init__(
        self, recognisers: Sequence[BodyRecogniser], settings: Recognition, ids: Iterator[TrackId]
    ) -> None:
        self._recognisers = recognisers
        self._settings = settings
        self._ids = ids
        self._spotters: dict[FollowedBody, list[BodySpotter]] = {}

    def read(self, bodies: Sequence[FollowedBody], now_s: float) -> list[Gesture]:
        self._spotters = {it: self._spotters.get(it) or self._new_spotters() for it in bodies}
        return [gesture for body in bodies for gesture in self._read(body, now_s)]

    def _read(self, body: FollowedBody, now_s: float) -> Iterator[Gesture]:
        for spotter in self._spotters[body]:
            for made, pose in spotter.read(body.poses, now_s):
                body.track = body.track or body.owner or next(self._ids)
                name = spotter.recogniser.classes[made.index]
                yield Gesture(name, body.track, made.time_s, pose.box, made.confidence)

    def _new_spotters(self) -> list[BodySpotter]:
        return [BodySpotter(recogniser, self._settings) for recogniser in self._recognisers]
