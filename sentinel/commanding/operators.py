"""Who may command: the one person in a pair of the right gloves."""

import math
from collections.abc import Sequence
from typing import Literal

from sentinel.bodies.gloves import Colour, glove_at, is_in_glove
from sentinel.bodies.pose import BodyPose
from sentinel.bodies.reading import BodyReader, Sight
from sentinel.bodies.separator import raised_sides
from sentinel.bodies.trunk import SURE, WRISTS, Trunk
from sentinel.events import TrackId
from sentinel.geometry import Floats, Region
from sentinel.tracking.track import Track
from sentinel.video.frame import Frame

Attendance = Literal["no_operator", "two_operators", "ready"]

_LOST_S = 1.8
"""Longer than two searches for people, since one may miss."""
_BARE_S = 4.0
"""For how long an operator may have both hands out of sight."""
_CLEAR_SCORE = 0.4
_SAME_NECK = 0.2
"""In arm lengths."""


class Operators:
    """Without a `colour`, everyone counts as wearing gloves."""

    def __init__(self, colour: Colour | None, reader: BodyReader) -> None:
        self._colour = colour
        self._reader = reader
        self._gloved_s: dict[TrackId, float] = {}
        self._seen_s = self._rivalled_s = -math.inf
        self.track: TrackId | None = None
        """The operator's, when they were last seen."""
        self.lowered_s = -math.inf
        """When a search last found both their arms down."""

    def attendance(self, time_s: float) -> Attendance:
        if time_s - self._rivalled_s <= _LOST_S:
            return "two_operators"
        return "ready" if time_s - self._seen_s <= _LOST_S else "no_operator"

    def carry_over(self, frame: Frame, tracks: Sequence[Track], owner: TrackId | None) -> None:
        """`owner` is the track that the operator's followed body is on now.

        One outstretched arm can give a person two boxes, and the new one may outlive the old.
        """
        pair = [it for it in tracks if it.id in (self.track, owner)]
        if owner is None or len(pair) < 2 or self.track is None:
            return
        first, second = (Sight.of(frame, it.detection) for it in pair)
        if first and second and first.trunk.distance(second.trunk) < _SAME_NECK:
            self._gloved_s[owner] = self._gloved_s.pop(self.track, -math.inf)
            self.track = owner

    def count(self, frame: Frame, tracks: Sequence[Track]) -> None:
        """Takes the tracks of each search for people."""
        time_s = frame.time_s
        self._gloved_s = {it: at for it, at in self._gloved_s.items() if time_s - at <= _BARE_S}
        wearers = self._wearers(frame, tracks)
        if len(wearers) > 1:
            self._rivalled_s = time_s
        if known := wearers or [it.id for it in tracks if it.id == self.track in self._gloved_s]:
            self.track, self._seen_s = known[0], time_s
            if self._is_at_rest(frame, next(it for it in tracks if it.id == self.track)):
                self.lowered_s = time_s

    def vouch(self, frame: Frame, pose: BodyPose, trunk: Trunk) -> bool | None:
        """Whether every raised hand is gloved, or None if none is seen.

        Tracks and arms get mixed up where people meet, so being on the operator's is not enough.
        """
        colour, sides = self._colour, raised_sides(pose.keypoints, trunk.arm_px)
        if not sides:
            return None if colour else True
        for side in sides:
            if colour and not is_in_glove(frame, pose.keypoints, side, trunk.hand_px, colour):
                return False
        if self.track:
            self._seen_s = self._gloved_s[self.track] = frame.time_s
        return True

    def _is_at_rest(self, frame: Frame, track: Track) -> bool:
        sight = self._sight(frame, track)
        if sight is None or sight.keypoints[WRISTS, 2].min() < SURE:
            return False
        return not raised_sides(sight.keypoints, sight.trunk.arm_px)

    def _wearers(self, frame: Frame, tracks: Sequence[Track]) -> list[TrackId]:
        if self._colour is None:
            return [track.id for track in tracks if track.detection.score >= _CLEAR_SCORE]
        wearers, taken = [], list[Floats]()
        for track in sorted(tracks, key=lambda it: (it.id != self.track, -it.detection.score)):
            gloves = self._gloves(frame, track, self._colour, taken)
            if len(gloves) >= (1 if track.id in self._gloved_s else 2):
                self._gloved_s[track.id] = frame.time_s
                wearers.append(track.id)
                taken += gloves
        return wearers

    def _gloves(
        self, frame: Frame, track: Track, colour: Colour, taken: Sequence[Floats]
    ) -> list[Floats]:
        """Those that are neither someone else's nor one glove seen twice."""
        if (sight := self._sight(frame, track)) is None:
            return []
        hand_px, gloves = sight.trunk.hand_px, list[Floats]()
        for side in (0, 1):
            glove = glove_at(frame, sight.keypoints, side, hand_px, colour)
            if glove is not None and all(
                math.dist(glove, other) > hand_px / 3 for other in (*taken, *gloves)
            ):
                gloves.append(glove)
        return gloves

    def _sight(self, frame: Frame, track: Track) -> Sight | None:
        box = track.detection.box
        if track.detection.keypoints is not None:
            return Sight.of(frame, track.detection)
        side = 1.3 * max(box.width, box.height)
        sights = self._reader.everyone_in(frame, Region(*box.centre, side, side))
        return max(sights, key=lambda it: it.box.iou(box), default=None)
