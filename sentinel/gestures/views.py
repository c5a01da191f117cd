"""Who is in a picture, as the dashboard draws them."""

from collections.abc import Callable, Sequence

from sentinel.bodies.body import FollowedBody
from sentinel.events import TrackId, TrackView
from sentinel.hands.body import measure
from sentinel.hands.credit import Credit
from sentinel.hands.follower import HandFollower
from sentinel.tracking.track import Track


def views_of(
    time_s: float,
    tracks: Sequence[Track],
    follower: HandFollower,
    bodies: Sequence[FollowedBody],
    credit: Credit,
    progress: Callable[[TrackId], tuple[int, int] | None],
) -> list[TrackView]:
    """The people in sight, and the hands and distant bodies on tracks of their own."""
    hands = [hand for hand in follower.hands if not hand.trail.has_ended]
    views = []
    for track in tracks:
        if track.misses <= 1:
            boxes = tuple(hand.last.box for hand in hands if hand.owner.track == track.id)
            counts_as, box = credit.counts_as(track.id), track.box_at(time_s)
            hand_px = measure(track.detection).hand_px
            views.append(TrackView(counts_as, box, boxes, progress(counts_as), hand_px))
    loose = [(hand.track, hand.last.box, None) for hand in hands] + [
        (body.track, body.last.box, body.trunk.hand_px) for body in bodies
    ]
    shown = {view.track for view in views}
    return views + [
        TrackView(track, box, (), progress(track), hand_px)
        for track, box, hand_px in loose
        if track and track not in shown
    ]
