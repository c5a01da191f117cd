"""One hand: whose it is, and what it has been doing."""

from collections import deque
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sentinel.events import TrackId
from sentinel.hands.pose import HandPose
from sentinel.hands.trail import Trail
from sentinel.inference.work import Work

HISTORY_S = 8.0


class Owner(NamedTuple):
    track: TrackId | None
    """None for someone who is hidden or out of frame."""
    side: Literal["left", "right"] | None = None


NOBODY = Owner(None)


class Hand:
    def __init__(self, number: int, trail: Trail) -> None:
        self.number = number
        self.trail = trail
        self.poses: deque[HandPose] = deque()
        """Oldest first."""
        self.owner = NOBODY
        self.evidence: dict[Owner, float] = {}
        self.is_disputed = False
        """There has been a sign that `owner` may be wrong."""
        self.track: TrackId | None = None
        """Whom its gestures count for. `Credit` sets it."""
        self.gestured: HandPose | None = None
        """Its pose at its last gesture."""
        self.has_returned = False
        """It has been out of sight since its last gesture, so it may be another hand."""
        self.sought_s = trail.last.time_s
        """When it was last looked for while lost."""

    @property
    def last(self) -> HandPose:
        return self.trail.latest

    @property
    def in_sight(self) -> bool:
        """One unreadable frame does not lose it."""
        return self.trail.failures <= 1 and not self.trail.has_ended

    @property
    def work(self) -> Work:
        return Work.GESTURE if self.track is not None or self.trail.is_promising else Work.RAISED

    def extend(self, poses: Iterable[HandPose]) -> None:
        self.poses.extend(poses)
        while self.poses and self.poses[-1].time_s - self.poses[0].time_s > HISTORY_S:
            self.poses.popleft()
