"""Decides whose count a hand's gestures add to, while tracks come, go and change their numbers."""

from collections.abc import Iterator, Sequence

from sentinel.events import TrackId
from sentinel.hands.hand import Hand
from sentinel.tracking.track import Track

_MISSES = 2
"""Someone missed by no more searches than this is still there, and keeps their count."""


class Credit:
    """A hand's first gesture fixes the track that it counts for, so that later ones add up."""

    def __init__(self, ids: Iterator[TrackId]) -> None:
        self._ids = ids
        self._counts_as: dict[TrackId | None, TrackId] = {}

    def update(self, hands: Sequence[Hand], tracks: Sequence[Track]) -> None:
        self._counts_as = {track.id: self.counts_as(track.id) for track in tracks}
        in_sight = {self._counts_as[track.id] for track in tracks if track.misses == 0}
        nearby = {self._counts_as[track.id] for track in tracks if track.misses <= _MISSES}
        for hand in hands:
            owners = self._counts_as.get(hand.owner.track)
            if hand.track is None or owners in (None, hand.track):
                continue
            if hand.track in in_sight:
                # Someone else's hand has taken a lost one's place. An unbroken trail is trusted.
                hand.track = None if hand.has_returned else hand.track
            elif hand.track not in nearby and all(other.track != owners for other in hands):
                # Its owner has come into sight, or has a new number.
                self._counts_as[hand.owner.track] = hand.track

    def counts_as(self, track: TrackId) -> TrackId:
        return self._counts_as.get(track, track)

    def settle(self, hand: Hand) -> TrackId:
        """For a gesture. A hand with no owner in sight gets a track of its own."""
        if hand.track is None:
            owner = hand.owner.track
            hand.track = next(self._ids) if owner is None else self.counts_as(owner)
        hand.gestured_at, hand.has_returned = hand.last.centre, False
        return hand.track
