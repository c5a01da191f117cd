"""One body that is being followed, and its recent poses."""

import math
from collections import deque
from itertools import islice

from sentinel.bodies.gloves import Colour
from sentinel.bodies.pose import Activity, BodyPose, Needs
from sentinel.bodies.reading import BodyReader, Sight
from sentinel.bodies.separator import Separator, wakes
from sentinel.bodies.trunk import Trunk, reaches
from sentinel.events import TrackId
from sentinel.hands.recent import RecentFrames
from sentinel.video.frame import Frame

STEP_S = 0.099
"""Frames of any rate from 5 a second then give 5 to 10 poses a second."""

_IDLE_STEP_S, _RESTING_STEP_S = 0.39, 0.19
_RESTING_POSES = 3
_HISTORY_S = 4.5
_LOST_S = 1.0
_LINGER_S, _LINGER_GESTURED_S = 1.2, 3.0
"""How long it is followed after its arms have dropped."""
_SIZE_WEIGHT = 0.2


class FollowedBody:
    def __init__(self, reader: BodyReader, needs: Needs, trunk: Trunk) -> None:
        self._reader = reader
        self._needs = needs
        self._separator = Separator()
        self._tried_s = self._awake_s = -math.inf
        self.trunk = trunk
        self.poses: deque[BodyPose] = deque()
        self.owner: TrackId | None = None
        """The track that it was last seen on."""
        self.track: TrackId | None = None
        """The one that it counts for, which its first gesture fixes."""
        self.gloves: Colour | None = None
        """What its hands are known to wear, which shows when a wrist has been misplaced."""
        self.spared: set[Activity] = set()
        """While its arms do one of these, whoever reads it can make do with fewer poses."""

    @property
    def last(self) -> BodyPose:
        return self.poses[-1]

    def is_followed(self, time_s: float) -> bool:
        linger_s = _LINGER_S if self.track is None else _LINGER_GESTURED_S
        return time_s - self._awake_s <= linger_s + self._step_s and (
            time_s - self.last.time_s <= _LOST_S
        )

    def is_due(self, time_s: float) -> bool:
        return time_s - self._tried_s >= self._step_s

    def follow(self, frame: Frame) -> None:
        self._tried_s = frame.time_s
        if sight := self._reader.find(frame, self.trunk):
            self._add(sight)

    def resume(self, sight: Sight, recent: RecentFrames) -> None:
        """Takes it up at `sight`, after following it back through the frames that it missed."""
        sights, tried_s, awake_s = [sight], sight.frame.time_s, sight.frame.time_s
        since_s = self.last.time_s + STEP_S / 2 if self.poses else -math.inf
        for frame in reversed(recent.between(since_s, tried_s)):
            if awake_s - frame.time_s > _LINGER_S:
                break
            if tried_s - frame.time_s >= STEP_S:
                tried_s = frame.time_s
                if found := self._reader.find(frame, self._moved_to(sights[-1])):
                    sights.append(found)
                    awake_s = frame.time_s if self._wakes(found) else awake_s
        for each in reversed(sights):
            self._add(each)
        self._tried_s = self._awake_s = sight.frame.time_s

    @property
    def _step_s(self) -> float:
        """A pose that is held is only checked on, unless a recogniser reads such poses."""
        is_unread = Activity.STATIC in self.spared or Activity.STATIC not in self._needs.activities
        if self.last.activity is Activity.STATIC and is_unread:
            return _IDLE_STEP_S
        lately = {pose.activity for pose in islice(reversed(self.poses), _RESTING_POSES)}
        is_resting = lately == {Activity.NEUTRAL} and Activity.NEUTRAL in self.spared
        return _RESTING_STEP_S if is_resting else STEP_S

    def _moved_to(self, sight: Sight) -> Trunk:
        """Its size changes slowly, or one misread arm would make the next look miss it."""
        arm_px = self.trunk.arm_px
        return Trunk(sight.trunk.neck, arm_px + _SIZE_WEIGHT * (sight.trunk.arm_px - arm_px))

    def _wakes(self, sight: Sight) -> bool:
        return wakes(self._needs, reaches(sight.keypoints, self.trunk.arm_px))

    def _add(self, sight: Sight) -> None:
        if self.gloves:
            sight = self._reader.checked(sight, self.trunk, self.gloves)
        time_s, self.trunk = sight.frame.time_s, self._moved_to(sight)
        activity = self._separator.classify(time_s, sight.keypoints, self.trunk.arm_px)
        before = self.last if self.poses else None
        self.poses.append(self._reader.describe(sight, self.trunk, activity, before))
        while time_s - self.poses[0].time_s > _HISTORY_S:
            self.poses.popleft()
        if self._wakes(sight):
            self._awake_s = time_s
