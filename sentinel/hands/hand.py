"""One hand: whose it is, and what it has been doing."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from sentinel.events import TrackId
from sentinel.hands.pose import HandPose
from sentinel.hands.trail import Trail

HISTORY_S = 8.0


class Owner(NamedTuple):
    track: TrackId | None
    """None for someone who is hidden or out of frame."""
    side: Literal["left", "right"] | None = None


NOBODY = Owner(None)


class Hand:
    def __init__(self, trail: Trail) -> None:
        self.trail = trail
        self.poses: deque[HandPose] = deque()
        """Oldest first."""
        self.owner = NOBODY
        self.evidence: dict[Owner, float] = {}
        self.track: TrackId | None = None
        """Whom its gestures count for. It is set by the first, so that later ones add up."""
        self.sought_s = trail.last.time_s
        """When it was last looked for while lost."""

    @property
    def last(self) -> HandPose:
        return self.trail.last

    @property
    def in_sight(self) -> bool:
        """One unreadable frame does not lose it."""
        return self.trail.lost_for_s < 0.1

    def extend(self, poses: Iterable[HandPose]) -> None:
        self.poses.extend(poses)
        while self.poses and self.poses[-1].time_s - self.poses[0].time_s > HISTORY_S:
            self.poses.popleft()

    def settle(self, ids: Iterator[TrackId]) -> TrackId:
        """Its owner's track from now on, or a track of its own if it has no owner in sight."""
        if self.track is None:
            self.track = next(ids) if self.owner.track is None else self.owner.track
        return self.track
